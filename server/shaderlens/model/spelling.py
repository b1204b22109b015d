"""Declarations as a user would write them."""

from __future__ import annotations

from shaderlens.model.symbols import PRECISION_NAMES, Function, Qualifiers, Scalar, Value
from shaderlens.model.types import Numeric, Type

_UNWRITTEN_STORAGE = ("local", "global", "parameter")
_FLAG_ORDER = ("precise", "invariant", "flat", "smooth", "noperspective", "const")


def declaration(name: str, type: Type, qualifiers: Qualifiers) -> str:
    storage, precision, flags, layout = qualifiers
    layout = {key: value for key, value in layout.items() if value != "column_major"}
    items = [
        value if isinstance(value, str) else f"{key} = {getattr(value, 'label', value)}"
        for key, value in layout.items()
    ]
    others = sorted(flags - {*_FLAG_ORDER, "in", "out"})
    words = [
        f"layout({', '.join(items)})" if items else "",
        *(flag for flag in _FLAG_ORDER if flag in flags),
        *others,
        "inout" if flags >= {"in", "out"} else "out" if "out" in flags else "",
        "" if storage in _UNWRITTEN_STORAGE else storage,
        PRECISION_NAMES[precision],
        type.name,
        name,
    ]
    return " ".join(filter(None, words))


def prototype(function: Function) -> str:
    parameters = (
        declaration(name, type, qualifiers._replace(precision=0))
        for name, type, qualifiers in function.parameters
    )
    return f"{function.result.name} {function.name}({', '.join(parameters)})"


def constant(type: Numeric, value: Value) -> str:
    scalars = ", ".join(_scalar(scalar) + "u" * (type.kind.category == "uint") for scalar in value)
    return scalars if type.is_scalar else f"{type.name}({scalars})"


def _scalar(scalar: Scalar) -> str:
    return repr(float(f"{scalar:.9g}")) if isinstance(scalar, float) else str(scalar).lower()

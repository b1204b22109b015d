"""Declarations as a user would write them."""

from __future__ import annotations

from shaderlens.model.symbols import PRECISION_NAMES, Function, Qualifiers, Scalar, Value
from shaderlens.model.types import Numeric, Type

_UNWRITTEN_STORAGE = ("local", "global", "parameter")
_FLAG_ORDER = ("precise", "invariant", "flat", "smooth", "noperspective", "const")


class Spelling:
    """GLSL's, which is also that of the model."""

    writes_precision = True

    def declaration(self, name: str, type: Type, qualifiers: Qualifiers) -> str:
        storage, precision, flags, layout = qualifiers
        layout = {key: value for key, value in layout.items() if value != "column_major"}
        items = [
            value if isinstance(value, str) else f"{key} = {getattr(value, 'label', value)}"
            for key, value in layout.items()
        ]
        words = [
            f"layout({', '.join(items)})" if items else "",
            *self._flags(flags),
            "" if storage in _UNWRITTEN_STORAGE else storage,
            PRECISION_NAMES[precision],
            type.name,
            name,
        ]
        return " ".join(filter(None, words))

    def parameters(self, function: Function) -> list[str]:
        return [
            self.declaration(each.name, each.type, each.qualifiers._replace(precision=0))
            for each in function.parameters
            if each.name != "this"
        ]

    def prototype(self, function: Function) -> str:
        return f"{function.result.name} {function.name}({', '.join(self.parameters(function))})"

    def constant(self, type: Numeric, value: Value) -> str:
        scalars = ", ".join(_scalar(each) + "u" * (type.kind.category == "uint") for each in value)
        return scalars if type.is_scalar else f"{type.name}({scalars})"

    def _flags(self, flags: frozenset[str]) -> list[str]:
        direction = "inout" if flags >= {"in", "out"} else "out" if "out" in flags else ""
        others = sorted(flags - {*_FLAG_ORDER, "in", "out"})
        return [*(flag for flag in _FLAG_ORDER if flag in flags), *others, direction]


def _scalar(scalar: Scalar) -> str:
    return repr(float(f"{scalar:.9g}")) if isinstance(scalar, float) else str(scalar).lower()

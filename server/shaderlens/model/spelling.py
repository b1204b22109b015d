"""Declarations as a user would write them."""

from __future__ import annotations

from shaderlens.model.symbols import PRECISION_NAMES, Function, Qualifiers
from shaderlens.model.types import Type

_UNWRITTEN_STORAGE = ("local", "global", "parameter")
_FLAG_ORDER = ("precise", "invariant", "flat", "smooth", "noperspective", "const")


def declaration(name: str, type: Type, qualifiers: Qualifiers) -> str:
    storage, precision, flags, layout = qualifiers
    items = [value if isinstance(value, str) else f"{key} = {value}" for key, value in layout.items()]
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


def prototype(function: Function, with_precision: bool = False) -> str:
    def shown(qualifiers: Qualifiers) -> Qualifiers:
        return qualifiers if with_precision else qualifiers._replace(precision=0)

    parameters = ", ".join(declaration(name, type, shown(each)) for name, type, each in function.parameters)
    head = declaration(function.name, function.result, shown(Qualifiers("global", function.precision)))
    return f"{head}({parameters})"

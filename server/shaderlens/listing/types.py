"""Types and constants as glslang's tree prints them."""

from __future__ import annotations

import math
from collections.abc import Iterator

from shaderlens.model.symbols import PRECISION_NAMES, Qualifiers, Scalar, Variable
from shaderlens.model.types import Array, Kind, Numeric, Opaque, Struct, Type, parts

TEMPORARY = Qualifiers("local")

_STORAGE = {"local": "temp"}
_FLAGS = {
    "invariant": "invariant",
    "precise": "noContraction",
    **{each: each for each in ["centroid", "smooth", "flat", "noperspective", "patch", "sample"]},
    **{each: each for each in ["coherent", "volatile", "restrict", "readonly", "writeonly"]},
    "specialized": "specialization-constant",
}
_LAYOUT_ORDER = [
    "location",
    "component",
    "index",
    "set",
    "binding",
    "stream",
    "matrix",
    "packing",
    "offset",
    "align",
    "format",
    "xfb_buffer",
    "xfb_offset",
    "xfb_stride",
    "input_attachment_index",
    "constant_id",
    "push_constant",
]


def describe(type: Type, qualifiers: Qualifiers, shows_precision: bool, semantic: str = "") -> str:
    storage, precision, flags, layout = qualifiers
    items = [_layout_item(key, layout[key]) for key in _LAYOUT_ORDER if key in layout]
    words = [f"layout( {' '.join(items)})" if items else ""]
    words += [word for flag, word in _FLAGS.items() if flag in flags]
    words.append(_storage(storage, flags))
    while isinstance(type, Array):
        words.append(f"{type.length}-element array of" if type.length else "runtime-sized array of")
        type = type.element
    if precision and shows_precision:
        words.append(PRECISION_NAMES[precision])
    return " ".join([*words, _shape(type, shows_precision), *filter(None, [semantic])])


def describe_variable(variable: Variable, shows_precision: bool) -> str:
    return describe(variable.type, variable.qualifiers, shows_precision, variable.semantic)


def _layout_item(key: str, value: object) -> str:
    return value if isinstance(value, str) else f"{key}={value}"


def _storage(storage: str, flags: frozenset[str]) -> str:
    if "const" in flags:
        return "const (read only)"
    if storage == "parameter":
        return "".join(direction for direction in ("in", "out") if direction in flags)
    return _STORAGE.get(storage, storage)


def _shape(type: Type, shows_precision: bool) -> str:
    if isinstance(type, Struct):
        members = (
            f"{describe_variable(each, shows_precision)} {each.name}" for each in type.members
        )
        return f"{'block' if type.is_block else 'structure'}{{{', '.join(members)}}}"
    if isinstance(type, Numeric) and type.is_matrix:
        return f"{type.columns}X{type.rows} matrix of {type.kind.name}"
    if isinstance(type, Numeric) and type.is_vector:
        return f"{type.rows}-component vector of {type.kind.name}"
    return type.name


def mangled(type: Type) -> str:
    if isinstance(type, Array):
        return mangled(type.base) + type.name.removeprefix(type.base.name)
    if isinstance(type, Struct):
        return "-".join(["struct", type.name, *(mangled(each.type) for each in type.members)]) + "1"
    if isinstance(type, Numeric):
        shape, size = (
            ("m", f"{type.columns}{type.rows}")
            if type.is_matrix
            else ("v" * type.is_vector, type.rows)
        )
        return f"{shape}{type.kind.prefix or 'f'}{size}"
    if isinstance(type, Opaque) and type.family != "counter":
        family = {"sampler": "s", "image": "I", "filter": "p"}.get(type.family, "t")
        traits = (
            "A" * type.is_arrayed
            + "S" * type.is_shadow
            + type.dimension[0]
            + "M" * type.is_multisample
        )
        return f"{type.texel.prefix}{family}{traits}1"
    return "au1"


def scalar_kinds(type: Type) -> Iterator[Kind]:
    if isinstance(type, Numeric):
        yield from [type.kind] * type.size
    else:
        for part in parts(type):
            yield from scalar_kinds(part)


def constant(scalar: Scalar, kind: Kind) -> str:
    if not kind.is_float:
        return f"{str(scalar).lower()} (const {kind.name})"
    if not math.isfinite(scalar):
        return "1.#IND" if math.isnan(scalar) else f"{'+' if scalar > 0 else '-'}1.#INF"
    return f"{scalar:f}" if not scalar or 1e-5 <= abs(scalar) <= 1e12 else f"{scalar:.13e}"

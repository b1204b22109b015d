"""Mangled types and constants, as glslang's tree prints them."""

from __future__ import annotations

import math

from shaderlens.model.symbols import Scalar
from shaderlens.model.types import Array, Kind, Numeric, Opaque, Struct, Type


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
    return {"atomic_uint": "au1", "rayQueryEXT": "rq1"}.get(type.name, "1")


def constant(scalar: Scalar, kind: Kind) -> str:
    if not kind.is_float:
        return f"{str(scalar).lower()} (const {kind.name})"
    if not math.isfinite(scalar):
        return "1.#IND" if math.isnan(scalar) else f"{'+' if scalar > 0 else '-'}1.#INF"
    return f"{scalar:f}" if not scalar or 1e-5 <= abs(scalar) <= 1e12 else f"{scalar:.13e}"

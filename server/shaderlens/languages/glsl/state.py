"""What one declaration leaves for later ones, besides names."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from shaderlens.builtins.variables import limit
from shaderlens.check.context import Context
from shaderlens.model.symbols import Signature, Variable
from shaderlens.target.stage import Stage

MODE = "#layout "
FRAGMENT_OUTPUTS = "#outputs"
PUSH_CONSTANTS = "#push constants"
HAS_VERSION = "#version"
INCOMPLETE = "#incomplete"
"""Text that we could not read may have declared anything."""

PRIMITIVE_SIZES = {
    "points": 1,
    "lines": 2,
    "lines_adjacency": 4,
    "triangles": 3,
    "triangles_adjacency": 6,
}


def mode(ctx: Context, storage: str, name: str) -> Any:
    return ctx.env.get(f"{MODE}{storage} {name}")


def set_mode(ctx: Context, storage: str, name: str, value: object) -> None:
    ctx.env.set(f"{MODE}{storage} {name}", value)


def modes_of(values: Mapping[str, Any]) -> dict[str, Any]:
    return {key.removeprefix(MODE): value for key, value in values.items() if key.startswith(MODE)}


def vertex_count(
    stage: Stage | None, storage: str, primitive: str | None, vertices: int | None
) -> int:
    """How long per-vertex arrays are, or 0 if no declaration has said yet."""
    if stage is Stage.GEOMETRY:
        return PRIMITIVE_SIZES.get(primitive or "", 0)
    return limit("gl_MaxPatchVertices") if storage == "in" else vertices or 0


def current_vertex_count(ctx: Context, storage: str) -> int:
    primitive, vertices = mode(ctx, "in", "primitive"), mode(ctx, "out", "vertices")
    return vertex_count(ctx.dialect.stage, storage, primitive, vertices)


def mark_used(ctx: Context, variable: Variable) -> None:
    ctx.env.set(used_key(variable.name), True)


def is_used(ctx: Context, name: str) -> bool:
    return bool(ctx.env.get(used_key(name)))


def used_key(name: str) -> str:
    return f"#used {name}"


def body_key(signature: Signature) -> str:
    return f"#body {signature}"


def excuse(ctx: Context, name: str) -> None:
    """A name in a statement with a syntax error may have been declared there."""
    ctx.env.set(f"?{name}", True)


def is_excused(ctx: Context, name: str) -> bool:
    return not name or bool(ctx.env.get(f"?{name}") or ctx.env.get(INCOMPLETE))


def remember(ctx: Context, key: str, item: object) -> None:
    ctx.env.set(key, (*recalled(ctx, key), item))


def recalled(ctx: Context, key: str) -> tuple[Any, ...]:
    return ctx.env.get(key) or ()

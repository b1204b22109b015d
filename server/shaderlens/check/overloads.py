"""Help for a call that fits no overload, or several."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from shaderlens.check.context import Context
from shaderlens.model.symbols import Function
from shaderlens.model.types import Type

_CANDIDATES_SHOWN = 4


def mismatch_help(
    ctx: Context,
    types: Sequence[Type],
    candidates: list[Function],
    mismatch: Callable[[Any, Function, Sequence[Type]], int | None],
) -> str:
    """`mismatch` gives the position of the first argument that does not fit."""
    if not candidates:
        return ""
    candidates = sorted(candidates, key=partial(_distance, types))
    nearest = candidates[0]
    wanted, position = nearest.types, mismatch(ctx, nearest, types)
    unwritten = len(wanted) - len(ctx.language.spelling.parameters(nearest))
    if position is None or len(wanted) != len(types):
        cause = (
            f"{len(types) - unwritten} given, and the nearest takes {len(wanted) - unwritten}"
            " arguments"
        )
    else:
        cause = (
            f"argument {position + 1 - unwritten} is `{types[position]}`, not `{wanted[position]}`"
        )
    return f"{cause}; {candidates_help(ctx, candidates)}"


def _distance(types: Sequence[Type], function: Function) -> tuple[int, int]:
    fitting = sum(given == wanted for given, wanted in zip(types, function.types))
    return abs(len(function.types) - len(types)), -fitting


def candidates_help(ctx: Context, functions: list[Function]) -> str:
    spell = ctx.language.spelling.prototype
    shown = ", ".join(f"`{spell(function)}`" for function in functions[:_CANDIDATES_SHOWN])
    hidden = len(functions) - _CANDIDATES_SHOWN
    return f"candidates: {shown}" + (f" and {hidden} more" if hidden > 0 else "")

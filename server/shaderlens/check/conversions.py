"""Implicit conversions. The language says which exist."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from shaderlens.check.context import Context
from shaderlens.diagnostics.codes import Code
from shaderlens.model.nodes import Expression, Invalid
from shaderlens.model.types import ERROR, Type
from shaderlens.source.text import Located


def convert(ctx: Context, node: Expression, target: Type) -> Expression | None:
    """None means that there is no conversion. After an error, there always is."""
    if node.type == target or ERROR in target.leaves or ERROR in node.type.leaves:
        return node
    return ctx.language.coerce(ctx, node, target)


def convert_or_report(
    ctx: Context,
    node: Expression,
    target: Type,
    at: Located,
    token: str,
    describe: Callable[[], str],
) -> Expression:
    converted = convert(ctx, node, target)
    if converted is None:
        report_mismatch(ctx, at, token, node, target, describe())
    return converted or Invalid(node, (node,))


def report_mismatch(
    ctx: Context, at: Located, token: str, node: Expression, target: Type, described: str
) -> None:
    logged = f"cannot convert from '{ctx.describe(node)}' to '{described}'"
    reason = f"cannot convert from '{node.type}' to '{target}'"
    ctx.error(Code.TYPE_MISMATCH, at, token, reason, logged=logged)


def any_invalid(operands: Sequence[Expression]) -> bool:
    return any(operand.type.base is ERROR for operand in operands)

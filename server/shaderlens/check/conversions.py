"""Implicit conversions. The language says between which kinds they exist."""

from __future__ import annotations

from collections.abc import Callable

from shaderlens.check import precision
from shaderlens.check.context import Context
from shaderlens.diagnostics.codes import Code
from shaderlens.model.arithmetic import cast_all
from shaderlens.model.nodes import Convert, Expression, Invalid
from shaderlens.model.types import ERROR, Kind, Numeric, Type
from shaderlens.source.text import Located


def is_convertible(ctx: Context, source: Type, target: Type) -> bool:
    return source == target or (
        isinstance(source, Numeric)
        and isinstance(target, Numeric)
        and source.of_kind(target.kind) is target
        and ctx.language.converts(source.kind, target.kind, ctx.dialect)
    )


def common_kind(ctx: Context, left: Kind, right: Kind) -> Kind | None:
    if left is right or ctx.language.converts(right, left, ctx.dialect):
        return left
    return right if ctx.language.converts(left, right, ctx.dialect) else None


def to_kind(node: Expression, kind: Kind) -> Expression:
    source = node.type
    if not isinstance(source, Numeric) or source.kind is kind:
        return node
    converted = Convert(node, source.of_kind(kind), (node,))
    precision.join(converted, (node,))
    if node.value and (not node.specialized or specializes(source.kind, kind)):
        converted.value = cast_all(node.value, kind)
        converted.specialized = node.specialized
    return converted


def specializes(source: Kind, target: Kind) -> bool:
    """Whether SPIR-V can convert a specialization constant."""
    return source.is_float == target.is_float


def convert(ctx: Context, node: Expression, target: Type) -> Expression | None:
    """None means that there is no conversion. After an error, there always is."""
    if node.type == target or ERROR in target.leaves or ERROR in node.type.leaves:
        return node
    if isinstance(target, Numeric) and is_convertible(ctx, node.type, target):
        return to_kind(node, target.kind)
    return None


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


def any_invalid(operands: list[Expression] | tuple[Expression, ...]) -> bool:
    return any(operand.type.base is ERROR for operand in operands)

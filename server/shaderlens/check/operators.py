"""What operators have in common between the languages."""

from __future__ import annotations

from shaderlens.check.context import Context
from shaderlens.check.conversions import any_invalid, convert
from shaderlens.diagnostics.codes import Code
from shaderlens.model import nodes
from shaderlens.model.nodes import Expression, Invalid
from shaderlens.source.text import Located
from shaderlens.syntax import nodes as syntax


def comma(ctx: Context, node: syntax.Comma) -> Expression:
    operands = [ctx.check(item) for item in node.items]
    result = nodes.Comma(node, operands[-1].type, operands)
    result.precision = operands[-1].precision
    return result


def stray_list(ctx: Context, node: syntax.InitializerList) -> Expression:
    return ctx.reject(Code.INITIALIZER, node, "", "a list cannot stand here")


def condition(ctx: Context, node: syntax.Node) -> Expression:
    return as_condition(ctx, ctx.operand(node))


def as_condition(ctx: Context, test: Expression) -> Expression:
    converted = convert(ctx, test, ctx.language.boolean)
    return converted or ctx.reject(
        Code.TYPE_MISMATCH, test, "", "boolean expression expected", (test,)
    )


def as_written(node: Expression) -> Expression:
    return node.operands[0] if isinstance(node, nodes.Convert) else node


def wrong_operands(ctx: Context, at: Located, symbol: str, *operands: Expression) -> Invalid:
    if any_invalid(operands):
        return Invalid(at, operands)
    pattern = (
        "wrong operand type no operation '{}' exists that takes an operand of type {}"
        if len(operands) == 1
        else "wrong operand types: no operation '{}' exists that takes a left-hand operand"
        " of type '{}' and a right operand of type '{}'"
    )
    written = [as_written(each) for each in operands]
    reason = pattern.format(symbol, *(each.type for each in written))
    logged = (
        pattern.format(symbol, *map(ctx.describe, written))
        + " (or there is no acceptable conversion)"
    )
    return ctx.reject(Code.OPERANDS, at, symbol, reason, operands, logged)

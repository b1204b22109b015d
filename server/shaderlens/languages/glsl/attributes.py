"""`[[…]]` on statements and functions."""

from __future__ import annotations

from shaderlens.check.context import Context
from shaderlens.diagnostics.codes import Code
from shaderlens.languages.glsl import features, state
from shaderlens.model import nodes
from shaderlens.syntax import nodes as syntax

_POSITIVE = ("dependency_length", "iteration_multiple")
_ENTRY_POINT_MODES = ("subgroup_uniform_control_flow", "maximally_reconverges")


def attributed(ctx: Context, node: syntax.Attributed) -> nodes.Node:
    attributes = _read(ctx, node.attributes)
    statement: nodes.Node = ctx.check(node.statement)
    if isinstance(statement, nodes.Statement):
        statement.attributes = attributes
    return statement


def function_attributes(ctx: Context, node: syntax.Function) -> dict[str, int | None]:
    attributes = _read(ctx, node.attributes) if node.attributes else {}
    for name in _ENTRY_POINT_MODES:
        if name in attributes:
            state.set_mode(ctx, "in", name, name)
    return attributes


def _read(ctx: Context, written: list[syntax.Node]) -> dict[str, int | None]:
    ctx.require(features.ATTRIBUTES, written[0])
    attributes: dict[str, int | None] = {}
    for each in written:
        name, arguments = (
            (each.callee, each.arguments) if isinstance(each, syntax.Call) else (each, [])
        )
        if not isinstance(name, syntax.Word):
            ctx.error(Code.SYNTAX, each, "[[", "expected the name of an attribute")
            continue
        value = ctx.operand(arguments[0]).fixed_value if arguments else None
        attributes[name.text] = value[0] if value and type(value[0]) is int else None
        if name.text in _POSITIVE and arguments and (attributes[name.text] or 0) < 1:
            ctx.error(Code.ARGUMENT, each, name.text, "must be positive")
    return attributes

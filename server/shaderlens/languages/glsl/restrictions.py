"""Expressions and statements that are well typed, but that GLSL does not allow."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shaderlens.check.context import Context
from shaderlens.check.lvalues import access_path
from shaderlens.diagnostics.codes import Code
from shaderlens.languages.glsl import features, state
from shaderlens.languages.glsl.arguments import check_arguments
from shaderlens.languages.glsl.redeclarations import check_builtin_size
from shaderlens.model import nodes
from shaderlens.model.nodes import Expression
from shaderlens.model.program import is_per_vertex, is_runtime_sized
from shaderlens.model.types import Array, Opaque, is_block, is_unsized
from shaderlens.target.stage import Stage


def _operation(ctx: Context, node: nodes.Operation) -> None:
    symbol, left = node.operator, node.operands[0]
    if symbol in features.INTEGER_OPERATORS:
        ctx.require(features.INTEGER_OPERATORS[symbol], node.mark or node)
    elif left.type.has_opaque or left.type.has_array:
        _whole_object(ctx, node, left, symbol or "=")


def _whole_object(ctx: Context, node: Expression, operand: Expression, symbol: str) -> None:
    type = operand.type
    if type.has_opaque:
        reason = "can't use with samplers or structs containing samplers"
        ctx.error(Code.OPERANDS, node, symbol, reason)
    elif is_unsized(type):
        ctx.error(Code.OPERANDS, node, symbol, "can't use with an array that has no size")
    elif type.has_array:
        ctx.require(features.ARRAY_OBJECTS._replace(name=f"'{symbol}' on arrays"), node)


def _assignment(ctx: Context, node: nodes.Assign) -> None:
    _operation(ctx, node)
    _write(ctx, node)


def _write(ctx: Context, node: Expression) -> None:
    target = node.operands[0]
    root = target.root
    if root is None or root.qualifiers.storage != "out":
        return
    if (
        root.semantic == "FragDepth"
        and ctx.dialect.is_es
        and state.mode(ctx, "in", "early_fragment_tests")
    ):
        reason = "l-value required (can't modify gl_FragDepth if using early_fragment_tests)"
        ctx.error(Code.NOT_WRITABLE, target, root.name, reason)
    if is_per_vertex(root, ctx.dialect.stage):
        _, *steps = access_path(target)
        vertex = steps[0].operands[-1] if steps else target
        if not isinstance(vertex, nodes.Reference) or vertex.root.semantic != "InvocationId":
            reason = (
                "tessellation-control per-vertex output l-value must be indexed with"
                " gl_InvocationID"
            )
            ctx.error(Code.NOT_WRITABLE, vertex, "[]", reason)


def _conditional(ctx: Context, node: nodes.Conditional) -> None:
    _whole_object(ctx, node, node, "?:")


def _index(ctx: Context, node: nodes.Index) -> None:
    base, position = node.operands
    if not isinstance(base.type, Array) or base.root is None:
        return
    if position.value:
        if not base.type.length:
            name = base.member.name if isinstance(base, nodes.Field) else base.root.name
            check_builtin_size(ctx, name, position.value[0] + 1, position)
        return
    dialect, storage = ctx.dialect, base.root.qualifiers.storage
    if not base.type.length and not is_runtime_sized(base) and dialect.stage:
        reason = "array must be redeclared with a size before being indexed with a variable"
        ctx.error(Code.INDEX, position, "[", reason)
    if isinstance(base.type.base, Opaque) and dialect.version >= 130:
        ctx.require(features.DYNAMIC_SAMPLER_INDEX, position)
    elif is_block(base.type) and storage == "uniform":
        ctx.require(features.DYNAMIC_UNIFORM_BLOCK_INDEX, position)
    elif is_block(base.type) and storage == "buffer":
        ctx.require(features.DYNAMIC_BUFFER_BLOCK_INDEX, position)
    elif (dialect.stage, storage) == (Stage.FRAGMENT, "out") and base.root.semantic != "SampleMask":
        ctx.require(features.DYNAMIC_OUTPUT_INDEX, position)


def _swizzle(ctx: Context, node: nodes.Swizzle) -> None:
    if node.operands[0].type.is_scalar:
        ctx.require(features.SCALAR_SWIZZLE, node.mark or node)


def _jump(ctx: Context, node: nodes.Jump) -> None:
    if node.keyword == "discard":
        ctx.require(features.DISCARD, node)


def _switch(ctx: Context, node: nodes.Switch) -> None:
    last = node.statements[-1] if node.statements else None
    if isinstance(last, nodes.Label):
        report = ctx.warn if features.EMPTY_LAST_CASE.is_in(ctx.dialect) else ctx.error
        report(Code.SWITCH, last, "switch", "last case/default label not followed by statements")
    ctx.require(features.SWITCH, node.selector)


RESTRICTIONS: dict[type, Callable[[Context, Any], None]] = {
    nodes.Unary: _operation,
    nodes.Binary: _operation,
    nodes.Assign: _assignment,
    nodes.Increment: _write,
    nodes.Conditional: _conditional,
    nodes.Index: _index,
    nodes.Swizzle: _swizzle,
    nodes.Call: check_arguments,
    nodes.Jump: _jump,
    nodes.Switch: _switch,
}

"""Statements."""

from __future__ import annotations

from shaderlens.languages.hlsl.lower import make
from shaderlens.languages.hlsl.lower.access import local
from shaderlens.languages.hlsl.lower.globals import declare_global
from shaderlens.languages.hlsl.lower.make import UNPLACED
from shaderlens.languages.hlsl.lower.stages import discard
from shaderlens.languages.hlsl.lower.state import Lowering
from shaderlens.languages.hlsl.objects import Handle
from shaderlens.model import nodes
from shaderlens.model.nodes import Node
from shaderlens.model.symbols import Qualifiers, Variable
from shaderlens.model.types import BOOL_TYPE


def _like(source: nodes.Statement, result: nodes.Statement) -> Node:
    result.attributes = source.attributes
    return result


def block(low: Lowering, node: nodes.Block) -> Node:
    return type(node)(node, [low.statement(each) for each in node.statements])


def declare(low: Lowering, node: nodes.Declare) -> Node:
    source = node.variable
    if source.value or (
        isinstance(source.type.base, Handle) and source.type.base.family == "state"
    ):
        return nodes.Block(node, [])
    if source.qualifiers.storage == "local":
        return nodes.Declare(local(low, source), node.initializer and low.value(node.initializer))
    if node.initializer is None or node.initializer.value:
        declare_global(low, node)
        return nodes.Block(node, [])
    declare_global(low, nodes.Declare(source))
    is_set = make.reference(
        low.declare_global(Variable("isSet", BOOL_TYPE, Qualifiers("global")), make.zero(BOOL_TYPE))
    )
    steps: list[Node] = [
        make.assign(make.reference(local(low, source)), low.value(node.initializer)),
        make.assign(is_set, make.filled(BOOL_TYPE, 1)),
    ]
    return nodes.If(UNPLACED, make.unary("!", is_set), [nodes.Block(UNPLACED, steps)])


def branch(low: Lowering, node: nodes.If) -> Node:
    return _like(
        node,
        nodes.If(node, low.value(node.condition), [low.statement(each) for each in node.branches]),
    )


def loop(low: Lowering, node: nodes.Loop) -> Node:
    result = nodes.Loop(node)
    result.tests_first = node.tests_first
    result.initializer = node.initializer and low.statement(node.initializer)
    result.declaration = node.declaration and low.statement(node.declaration)
    result.condition = node.condition and low.value(node.condition)
    result.step = node.step and low.value(node.step)
    result.body = low.statement(node.body)
    return _like(node, result)


def switch(low: Lowering, node: nodes.Switch) -> Node:
    result = nodes.Switch(node, [low.statement(each) for each in node.statements])
    result.selector = low.value(node.selector)
    return _like(node, result)


def jump(low: Lowering, node: nodes.Jump) -> Node:
    if node.keyword == "discard":
        return discard(low)
    return type(node)(node, node.keyword, node.value and low.value(node.value))

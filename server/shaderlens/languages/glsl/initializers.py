"""Initializers, with and without braces."""

from __future__ import annotations

from shaderlens.check import precision
from shaderlens.check.context import Context
from shaderlens.check.conversions import convert_or_report
from shaderlens.diagnostics.codes import Code
from shaderlens.languages.glsl import features
from shaderlens.languages.glsl.constructors import aggregate
from shaderlens.model.nodes import Expression, Invalid
from shaderlens.model.symbols import Variable
from shaderlens.model.types import ERROR, Array, Struct, Type, is_unsized, parts, sized_like
from shaderlens.syntax import nodes as syntax


def initialize(ctx: Context, variable: Variable, node: syntax.Node) -> Expression:
    """Completes a variable that is not yet in scope: its size and value may come from here."""
    if isinstance(node, syntax.InitializerList):
        ctx.require(features.INITIALIZER_LISTS, node)
    if variable.type.has_array:
        ctx.require(features.ARRAY_OBJECTS._replace(name="array initializer"), node)
    value = _value(ctx, variable.type, node, "=")
    if _has_open_size(variable.type):
        variable.type = value.type
    precision.settle(value, variable.qualifiers.precision)
    if value.type is ERROR and variable.qualifiers.storage == "const":
        variable.type = ERROR
    elif value.type is not ERROR:
        _check_storage(ctx, variable, value)
    return value


def _check_storage(ctx: Context, variable: Variable, value: Expression) -> None:
    storage, _, flags, layout = qualifiers = variable.qualifiers
    variable.initializer = value
    if storage == "const" and value.value:
        variable.value = value.value
        variable.specialized = value.specialized or "constant_id" in layout
        if value.specialized and "constant_id" in layout:
            ctx.error(
                Code.NOT_CONSTANT, value, "constant_id", "the default must not be specialized"
            )
    elif storage == "const" and ctx.is_global:
        ctx.error(Code.NOT_CONSTANT, value, "=", "global const initializers must be constant")
        variable.type = ERROR
    elif storage == "const":
        ctx.require(features.VARIABLE_CONST, value)
        variable.qualifiers = qualifiers._replace(storage="local", flags=flags | {"const"})
    elif storage == "uniform" and features.UNIFORM_INITIALIZER.is_in(ctx.dialect):
        if not value.fixed_value:
            ctx.error(Code.NOT_CONSTANT, value, "=", "uniform initializers must be constant")
    elif storage not in ("global", "local"):
        ctx.error(Code.INITIALIZER, value, storage, "cannot initialize this type of qualifier")
    elif storage == "global" and not value.value:
        ctx.require(features.VARIABLE_GLOBAL_INITIALIZER, value)


def _value(ctx: Context, type: Type, node: syntax.Node, token: str) -> Expression:
    if isinstance(node, syntax.InitializerList):
        return _list(ctx, type, node)
    value = ctx.operand(node)
    if is_unsized(value.type):
        return ctx.reject(
            Code.INITIALIZER, value, "[]", "array initializer must be sized", (value,)
        )
    if type.has_specialized_size and type != value.type:
        reason = "can't use with types containing arrays sized with a specialization constant"
        return ctx.reject(Code.INITIALIZER, value, "initializer", reason, (value,))
    return convert_or_report(ctx, value, sized_like(type, value.type), value, token)


def _list(ctx: Context, type: Type, node: syntax.InitializerList) -> Expression:
    count = len(node.items)
    wanted = (
        count
        if is_unsized(type)
        else len(type.members)
        if isinstance(type, Struct)
        else type.length
    )
    if count != wanted or not count:
        if type.base is not ERROR:
            reason = f"wrong number of {_part_name(type)}: `{type}` takes {wanted or 'none'}"
            ctx.error(Code.INITIALIZER, node, "initializer list", reason)
        return Invalid(node)
    if isinstance(type, Array):
        first = _value(ctx, type.element, node.items[0], "constructor")
        element = first.type if _has_open_size(type.element) else type.element
        values = [first, *(_value(ctx, element, item, "constructor") for item in node.items[1:])]
        return aggregate(node, Array(element, count, type.extent), values, None)
    items = zip(parts(type), node.items, strict=True)
    return aggregate(node, type, [_value(ctx, *each, "constructor") for each in items], None)


def _part_name(type: Type) -> str:
    if isinstance(type, Struct):
        return "structure members"
    return "matrix columns" if type.is_matrix else "components" if type.is_vector else "elements"


def _has_open_size(type: Type) -> bool:
    return isinstance(type, Array) and (not type.length or _has_open_size(type.element))

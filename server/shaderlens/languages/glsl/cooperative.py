"""Cooperative matrices."""

from __future__ import annotations

from shaderlens.check.context import Context
from shaderlens.check.conversions import any_invalid, to_kind
from shaderlens.check.lvalues import require_writable
from shaderlens.diagnostics.codes import Code
from shaderlens.languages.glsl import names
from shaderlens.model import nodes
from shaderlens.model.nodes import Expression
from shaderlens.model.types import BOOL, ERROR, Array, Cooperative, Numeric, Type, is_integer_scalar
from shaderlens.syntax import nodes as syntax

_ROWS, _COLUMNS, _USE = 1, 2, 3


def matrix_type(ctx: Context, node: syntax.Template) -> Type:
    first, *rest = node.arguments
    component = names.find_type(ctx, first) if isinstance(first, syntax.Word) else None
    parameters = [ctx.operand(each) for each in rest]
    ctx.result.asides += parameters
    if not (isinstance(component, Numeric) and component.is_scalar and component.kind is not BOOL):
        reason = "coopmat invalid basic type"
        ctx.error(Code.TYPE, first, component.name if component else "", reason)
    elif len(parameters) != 4:
        ctx.error(Code.TYPE, node, "", "coopmat incorrect number of type parameters")
    elif wrong := [
        each for each in parameters if not each.value or not is_integer_scalar(each.type)
    ]:
        if not any_invalid(wrong):
            reason = "type parameter must be a constant integer expression"
            ctx.error(Code.NOT_CONSTANT, wrong[0], "", reason)
    elif parameters[_USE].value not in ((0,), (1,), (2,)):
        ctx.error(Code.TYPE, parameters[_USE], "", "coopmat invalid matrix Use")
    else:
        return Cooperative(component, parameters)
    return ERROR


def stray_template(ctx: Context, node: syntax.Template) -> Expression:
    return ctx.reject(Code.MISUSED_NAME, node, "coopmat", "variable name expected")


def construct_matrix(
    ctx: Context, node: syntax.Call, type: Cooperative, arguments: list[Expression]
) -> Expression:
    source = arguments[0].type if len(arguments) == 1 else None
    if isinstance(source, Cooperative) and not all(
        map(_may_be_equal, source.parameters, type.parameters)
    ):
        fault = "Cooperative matrix type parameters mismatch"
    elif source and (source.is_scalar or isinstance(source, Cooperative)):
        result = nodes.Construct(node, type, [to_kind(arguments[0], type.kind)], node.callee)
        result.value = result.operands[0].fixed_value if source.is_scalar else None
        return result
    else:
        fault = "Cooperative matrix constructor argument must be scalar or cooperative matrix"
    return ctx.reject(Code.CONSTRUCTOR, node, "constructor", fault, arguments)


def _may_be_equal(one: Expression, other: Expression) -> bool:
    return one.specialized or other.specialized or one.value == other.value


def other_operation(
    ctx: Context, node: syntax.Binary, left: Expression, right: Expression
) -> Expression | None:
    """What an operator means for cooperative matrices, if it has one as an operand."""
    is_assignment = isinstance(node, syntax.Assignment)
    symbol = node.operator.text.removesuffix("=") if is_assignment else node.operator.text
    matrix, other = (
        (left, right) if isinstance(left.type, Cooperative) or is_assignment else (right, left)
    )
    if not isinstance(matrix.type, Cooperative) or symbol not in ("+", "-", "*", "/"):
        return None
    if other.type != matrix.type and (symbol != "*" or other.type is not matrix.type.element):
        return None
    if is_assignment:
        require_writable(ctx, left, node.operator.text)
    result = (nodes.Assign if is_assignment else nodes.Binary)(
        node, matrix.type, (left, right), node.operator
    )
    result.operator = symbol
    return result


def check_matrix(ctx: Context, call: nodes.Call, argument: Expression) -> None:
    if not isinstance(argument.type, Cooperative):
        reason = "argument must be a cooperative matrix"
        ctx.error(Code.ARGUMENT, argument, call.function.name, reason)


def check_buffer(ctx: Context, call: nodes.Call, buffer: Expression) -> None:
    is_numbers = isinstance(buffer.type, Array) and isinstance(buffer.type.element, Numeric)
    if (
        not is_numbers
        or not buffer.root
        or buffer.root.qualifiers.storage not in ("buffer", "shared")
    ):
        reason = (
            "Only l-values corresponding to storage block or shared variables can be used"
            " with cooperative matrix load/store functions."
        )
        ctx.error(Code.ARGUMENT, buffer, call.function.name, reason)


def check_product(ctx: Context, call: nodes.Call, _: Expression) -> None:
    factors = [each.type for each in call.operands[:3] if isinstance(each.type, Cooperative)]
    if len(factors) < 3 or [each.parameters[_USE].value for each in factors] != [(0,), (1,), (2,)]:
        reason = "the operands must be cooperative matrices of use A, B and accumulator"
        ctx.error(Code.ARGUMENT, call, call.function.name, reason)
        return
    a, b, c = (each.parameters for each in factors)
    sides = (a[_COLUMNS], b[_ROWS]), (a[_ROWS], c[_ROWS]), (b[_COLUMNS], c[_COLUMNS])
    if not all(_may_be_equal(*pair) for pair in sides):
        reason = "cannot multiply coop matrices with incompatible sizes"
        ctx.error(Code.ARGUMENT, call, call.function.name, reason)

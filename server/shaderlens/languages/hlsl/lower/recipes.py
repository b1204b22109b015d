"""The recipes of `intrinsics.txt` that are expressions."""

from __future__ import annotations

import operator
import re
from collections.abc import Mapping
from functools import cache, lru_cache, partial, reduce

from shaderlens.builtins.functions import overloads_anywhere
from shaderlens.builtins.keywords import builtin_type
from shaderlens.languages.hlsl.lower import make
from shaderlens.languages.hlsl.lower.conversions import by_parts
from shaderlens.languages.hlsl.lower.stages import require_derivatives
from shaderlens.languages.hlsl.lower.state import Lowering
from shaderlens.model.nodes import Expression
from shaderlens.model.symbols import Function
from shaderlens.model.types import BOOL_TYPE, FLOAT_TYPE, Numeric, Struct, Type
from shaderlens.syntax import nodes as syntax
from shaderlens.syntax.hlsl import GRAMMAR
from shaderlens.target.gate import gate

_NAMED = {"Candidate": False, "Committed": True}
_DERIVING = ("dFd", "fwidth")


@cache
def _parsed(recipe: str) -> syntax.Node:
    text = f"void f() {{ {recipe}; }}"
    (function,) = GRAMMAR.read(GRAMMAR.tree(text), text, [])
    expression: syntax.Node = function.body.items[0]
    return expression


@lru_cache(maxsize=1024)
def _overload(name: str, types: tuple[Type, ...]) -> Function | None:
    """The one that takes these types or, failing that, these sizes."""
    sizes = [each.size for each in types]
    candidates = [
        each for each in overloads_anywhere(name) if [type.size for type in each.types] == sizes
    ]
    return min(candidates, key=lambda each: sum(map(operator.ne, each.types, types)), default=None)


def glsl(low: Lowering, name: str, *arguments: Expression) -> Expression:
    function = _overload(name, tuple(each.type for each in arguments))
    if function is None or not function.builtin:
        low.refuse(f"{name} of {', '.join(each.type.name for each in arguments)}")
    if name.startswith(_DERIVING):
        require_derivatives(low, name)
    for extension in (
        gate(function.builtin.where).extensions[:1]
        if name.startswith(("subgroup", "rayQuery"))
        else ()
    ):
        low.require(extension)
    pairs = zip(arguments, function.types, strict=True)
    return make.call(
        function,
        [
            make.convert(each, type.kind) if isinstance(type, Numeric) else each
            for each, type in pairs
        ],
    )


def dot(low: Lowering, left: Expression, right: Expression) -> Expression:
    if make.kind(left).is_float:
        return glsl(low, "dot", left, right)
    return reduce(partial(make.binary, "+"), make.scalars(low.saved(make.binary("*", left, right))))


class _Evaluation:
    def __init__(self, low: Lowering, values: Mapping[str, Expression], result: Type) -> None:
        self._low = low
        self._values = values
        numbers = [each.type for each in values.values() if isinstance(each.type, Numeric)]
        self._types = {"R": result, "T": next(iter(numbers), result)}

    def value(self, node: syntax.Node) -> Expression:
        result: Expression = getattr(self, f"_{type(node).__name__.lower()}")(node)
        return result

    def _word(self, node: syntax.Word) -> Expression:
        if node.text in _NAMED:
            return make.constant(BOOL_TYPE, (_NAMED[node.text],))
        return self._values.get(node.text) or glsl(self._low, node.text, *self._values.values())

    def _number(self, node: syntax.Number) -> Expression:
        return (
            make.filled(FLOAT_TYPE, float(node.text))
            if "." in node.text
            else make.integer(int(node.text, 0))
        )

    def _boolean(self, node: syntax.Boolean) -> Expression:
        return make.constant(BOOL_TYPE, (node.text == "true",))

    def _call(self, node: syntax.Call) -> Expression:
        assert isinstance(node.callee, syntax.Word)
        name, arguments = node.callee.text, [self.value(each) for each in node.arguments]
        if type := self._types.get(name) or builtin_type(name):
            return make.construct(type, arguments)
        return dot(self._low, *arguments) if name == "dot" else glsl(self._low, name, *arguments)

    def _member(self, node: syntax.Member) -> Expression:
        whole, name = self.value(node.base), node.name.text
        if isinstance(whole.type, Struct):
            return make.member(whole, name)
        return make.swizzle(whole, ["xyzw".index(each) for each in name])

    def _unary(self, node: syntax.Unary) -> Expression:
        return make.unary(node.operator.text, self.value(node.operand))

    def _binary(self, node: syntax.Binary) -> Expression:
        return make.binary(node.operator.text, self.value(node.left), self.value(node.right))

    def _conditional(self, node: syntax.Conditional) -> Expression:
        return make.select(*map(self.value, node.operands))

    def _assignment(self, node: syntax.Assignment) -> Expression:
        return make.assign(self.value(node.left), self.value(node.right))

    def _comma(self, node: syntax.Comma) -> Expression:
        return make.sequence(*map(self.value, node.items))


def evaluate(
    low: Lowering, recipe: str, arguments: Mapping[str, Expression], result: Type
) -> Expression:
    text = recipe.removeprefix("each ")
    names = re.findall(r"\w+", text)
    is_conditional = "||" in text or "&&" in text  # Their operands must not be skipped.
    values = [
        low.saved(each) if is_conditional or names.count(name) > 1 else each
        for name, each in arguments.items()
    ]

    def compute(type: Type, *parts: Expression) -> Expression:
        value = _Evaluation(low, dict(zip(arguments, parts, strict=True)), type).value(
            _parsed(text)
        )
        return make.convert(value, type.kind) if isinstance(type, Numeric) else value

    return by_parts(low, result, values, compute, to_scalars=text != recipe)

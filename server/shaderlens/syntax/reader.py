"""Turns a tree-sitter tree that has no errors into our own nodes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tree_sitter import Node

from shaderlens.diagnostics.codes import Code
from shaderlens.diagnostics.diagnostic import ProblemError
from shaderlens.syntax import nodes
from shaderlens.syntax.grammar import LANGUAGE

MAX_DEPTH = 5_000


class Reader:
    """Each public method reads the grammar rule of its name.

    The text that was parsed holds no comment or directive, so children sit at fixed places.
    `locate` gives a node's range in `text`, which is the chunk as it was before any repair.
    """

    def __init__(self, text: str, locate: Callable[[Node], nodes.Range]) -> None:
        self._text = text
        self._at = locate
        self._depth = 0

    def read(self, node: Node) -> Any:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            start = self._at(node)[0]
            reason = f"nested more than {MAX_DEPTH:,} deep"
            raise ProblemError(Code.LIMIT, start, start + 1, "", reason)
        result = _RULES[node.kind_id](self, node)
        self._depth -= 1
        return result

    def _parts(self, node: Node) -> list[Any]:
        return [self.read(child) for child in node.named_children]

    def _optional(self, node: Node | None) -> Any:
        return self.read(node) if node else None

    def _qualified(self, node: Node) -> tuple[list[nodes.Word], list[Any]]:
        parts = self._parts(node)
        return (parts[0], parts[1:]) if isinstance(parts[0], list) else ([], parts)

    source_file = qualifiers = members = parameters = attributes = _parts

    # Expressions

    def identifier(self, node: Node) -> nodes.Word:
        start, end = at = self._at(node)
        return nodes.Word(at, self._text[start:end])

    qualifier = identifier

    def _token(self, node: Node) -> nodes.Word:
        return nodes.Word(self._at(node), node.type)

    def number(self, node: Node) -> nodes.Number:
        start, end = at = self._at(node)
        return nodes.Number(at, self._text[start:end])

    def boolean(self, node: Node) -> nodes.Boolean:
        return nodes.Boolean(self._at(node), self.identifier(node).text)

    def string(self, node: Node) -> nodes.String:
        return nodes.String(self._at(node), self.identifier(node).text)

    def parenthesized_expression(self, node: Node) -> Any:
        return self.read(node.named_children[0])

    expression_statement = parenthesized_expression

    def call_expression(self, node: Node) -> nodes.Call:
        callee, *arguments = self._parts(node)
        return nodes.Call(self._at(node), callee, arguments)

    qualified_expression = call_expression

    def template(self, node: Node) -> nodes.Template:
        return nodes.Template(self._at(node), self._token(node.children[0]), self._parts(node))

    def cast_expression(self, node: Node) -> nodes.Cast:
        name, operand = self._parts(node)
        return nodes.Cast(self._at(node), name, [operand])

    def index_expression(self, node: Node) -> nodes.Index:
        base, *index = self._parts(node)
        return nodes.Index(self._at(node), base, index[0] if index else None)

    def member_expression(self, node: Node) -> nodes.Member:
        base, name = node.named_children
        return nodes.Member(self._at(node), self.read(base), self.identifier(name))

    def unary_expression(self, node: Node) -> nodes.Unary:
        operator, operand = node.children
        return nodes.Unary(self._at(node), self._token(operator), self.read(operand))

    def postfix_expression(self, node: Node) -> nodes.Unary:
        operand, operator = node.children
        return nodes.Unary(self._at(node), self._token(operator), self.read(operand))

    def binary_expression(self, node: Node, make: type[nodes.Binary] = nodes.Binary) -> nodes.Node:
        left, operator, right = node.children
        return make(self._at(node), self.read(left), self._token(operator), self.read(right))

    def assignment_expression(self, node: Node) -> nodes.Node:
        return self.binary_expression(node, nodes.Assignment)

    def conditional_expression(self, node: Node) -> nodes.Conditional:
        return nodes.Conditional(self._at(node), self._token(node.children[1]), self._parts(node))

    def comma_expression(self, node: Node) -> nodes.Comma:
        return nodes.Comma(self._at(node), self._parts(node))

    def initializer_list(self, node: Node) -> nodes.InitializerList:
        return nodes.InitializerList(self._at(node), self._parts(node))

    # Statements

    def compound_statement(self, node: Node) -> nodes.Compound:
        return nodes.Compound(self._at(node), self._parts(node))

    def empty_statement(self, node: Node) -> nodes.Empty:
        return nodes.Empty(self._at(node))

    def if_statement(self, node: Node) -> nodes.If:
        condition, *branches = self._parts(node)
        return nodes.If(self._at(node), condition, branches)

    def switch_statement(self, node: Node) -> nodes.Switch:
        selector, body = self._parts(node)
        return nodes.Switch(self._at(node), self._token(node.children[0]), selector, body.items)

    def jump_statement(self, node: Node, make: type[nodes.Jump] = nodes.Jump) -> nodes.Jump:
        value = self._parts(node)
        return make(self._at(node), self._token(node.children[0]), value[0] if value else None)

    return_statement = jump_statement

    def case_label(self, node: Node) -> nodes.Jump:
        return self.jump_statement(node, nodes.Label)

    def for_statement(self, node: Node) -> nodes.Loop:
        fields = ("body", "condition", "initializer", "step")
        parts = [self._optional(node.child_by_field_name(field)) for field in fields]
        return nodes.Loop(self._at(node), "for", *parts)

    def while_statement(self, node: Node) -> nodes.Loop:
        condition, body = self._parts(node)
        return nodes.Loop(self._at(node), "while", body, condition)

    def do_statement(self, node: Node) -> nodes.Loop:
        return nodes.Loop(self._at(node), "do", *self._parts(node))

    def attributed_statement(self, node: Node) -> nodes.Attributed:
        return nodes.Attributed(self._at(node), *self._parts(node))

    # Declarations

    def variable_declaration(self, node: Node) -> nodes.Variables:
        qualifiers, (type_name, *declarators) = self._qualified(node)
        return nodes.Variables(self._at(node), qualifiers, type_name, declarators)

    parameter = condition_declaration = bare_type = variable_declaration

    def struct_declaration(self, node: Node) -> nodes.Variables:
        qualifiers, (struct,) = self._qualified(node)
        type_name = nodes.TypeName((struct.start, struct.end), struct, [])
        return nodes.Variables(self._at(node), qualifiers, type_name, [])

    def block_declaration(self, node: Node) -> nodes.Block:
        qualifiers, name, members, *instance = self._parts(node)
        declarator = instance[0] if instance else None
        return nodes.Block(self._at(node), qualifiers, name, members, declarator)

    def member_block(self, node: Node) -> nodes.Variables:
        at, (qualifiers, members, declarator) = self._at(node), self._parts(node)
        name = nodes.Word((declarator.start, declarator.end), f"{declarator.name.text}@{at[0]}")
        block = nodes.Block(at, qualifiers, name, members, None)
        return nodes.Variables(at, [], nodes.TypeName(at, block, []), [declarator])

    def qualifier_declaration(self, node: Node) -> nodes.Qualification:
        return nodes.Qualification(self._at(node), *self._qualified(node))

    def precision_declaration(self, node: Node) -> nodes.DefaultPrecision:
        return nodes.DefaultPrecision(self._at(node), *self._parts(node))

    def declarator(self, node: Node) -> nodes.Declarator:
        name, *sizes = self._parts(node)
        value = sizes.pop() if sizes and not isinstance(sizes[-1], nodes.ArraySize) else None
        return nodes.Declarator(self._at(node), name, sizes, value)

    def array_size(self, node: Node) -> nodes.ArraySize:
        return nodes.ArraySize(self._at(node), next(iter(self._parts(node)), None))

    def struct(self, node: Node) -> nodes.Struct:
        *name, members = self._parts(node)
        return nodes.Struct(self._at(node), name[0] if name else None, members)

    def layout(self, node: Node) -> nodes.Layout:
        return nodes.Layout(self._at(node), self._parts(node))

    def layout_item(self, node: Node) -> tuple[nodes.Word, nodes.Node | None]:
        name, *value = self._parts(node)
        return name, value[0] if value else None

    def subroutine(self, node: Node) -> nodes.Word:
        return self._token(node.children[0])

    def intrinsic(self, node: Node) -> nodes.Intrinsic:
        return nodes.Intrinsic(self._token(node.children[0]), self._parts(node))

    def requirement(self, node: Node) -> nodes.Assignment:
        at, (name, *items) = self._at(node), self._parts(node)
        return nodes.Assignment(
            at, name, self._token(node.children[1]), nodes.InitializerList(at, items)
        )

    def prototype(self, node: Node) -> nodes.Function:
        qualifiers, (type_name, name, parameters, *attributes) = self._qualified(node)
        result = nodes.Variables((self._at(node)[0], type_name.end), qualifiers, type_name, [])
        return nodes.Function(
            self._at(node), result, name, parameters, attributes[0] if attributes else []
        )

    def function_declaration(self, node: Node) -> Any:
        *attributes, function = self._parts(node)
        function.attributes += attributes[0] if attributes else []
        return function

    def function_definition(self, node: Node) -> Any:
        *attributes, function, function.body = self._parts(node)
        function.attributes += attributes[0] if attributes else []
        return function

    def type(self, node: Node) -> nodes.TypeName:
        base, *sizes = self._parts(node)
        return nodes.TypeName(self._at(node), base, sizes)


_RULES: list[Any] = [
    getattr(Reader, LANGUAGE.node_kind_for_id(kind) or "", None)
    for kind in range(LANGUAGE.node_kind_count)
]

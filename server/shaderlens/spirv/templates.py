"""Built-in functions that are one instruction, with the operands that their row gives."""

from __future__ import annotations

from shaderlens.model.nodes import Call, Expression
from shaderlens.model.types import VOID, Opaque, Type
from shaderlens.spirv.builder import Builder
from shaderlens.spirv.conversions import repeated
from shaderlens.spirv.memory_model import scope
from shaderlens.spirv.module import Enum, Id, Operand
from shaderlens.spirv.places import invert_y, place_of, pointer
from shaderlens.target.stage import Stage


def instruction(
    b: Builder, node: Call, name: str, operands: list[Operand], type: Type | None = None
) -> Id:
    if name in ("OpEmitVertex", "OpEmitStreamVertex"):
        invert_y(b, Stage.GEOMETRY)
    if (type or node.type) is VOID:
        b.do(name, *operands)
        return Id(0)
    return b.instruction(
        name, type or node.type, *operands, precision=node.operation or node.precision
    )


def templated(b: Builder, node: Call, words: list[str]) -> Id:
    name, *template = words
    return instruction(b, node, name, operands_for(b, node, template))


def operands_for(
    b: Builder, node: Call, template: list[str], count: int | None = None
) -> list[Operand]:
    arguments = node.operands[:count]
    for word in template:
        if word[0] == "+":
            b.module.require(word[1:])
    template = [word for word in template if word[0] != "+"]
    if not template:
        rows = (
            node.type.length
            if len(arguments) > 1 and node.type.is_vector and not arguments[0].type.has_opaque
            else 1
        )
        return [repeated(b, _argument(b, each), each.type, rows) for each in arguments]
    ids = [_argument(b, each) for each in arguments]
    return [operand for word in template for operand in _operands(b, node, word, ids)]


def _argument(b: Builder, argument: Expression) -> Id:
    if isinstance(argument.type, Opaque) and argument.type.family == "query":
        return pointer(b, place_of(b, argument))
    return b.value(argument)


def _operands(b: Builder, node: Call, word: str, ids: list[Id]) -> list[Operand]:
    if word == "*":
        return [*ids]
    if word.isdigit():
        return [ids[int(word)]]
    if word[0] == "#":
        return [b.types.uint(int(word[1:]))]
    if word[0] == "^":
        storage = "callableData" if "Callable" in node.function.name else "rayPayload"
        return [_located(b, storage, node.operands[int(word[1:])])]
    kind, name = word.split(".")
    return [scope(b, name) if kind == "Scope" else Enum(kind, name)]


def _located(b: Builder, storage: str, location: Expression) -> Id:
    variables = (
        each for each in b.program.variables.values() if each.qualifiers.storage.startswith(storage)
    )
    found = next(
        each for each in variables if (each.qualifiers.layout.get("location"),) == location.value
    )
    return b.places[found.key].base

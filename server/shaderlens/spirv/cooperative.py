"""Cooperative matrices."""

from __future__ import annotations

from shaderlens.model.nodes import Call
from shaderlens.model.types import Cooperative
from shaderlens.spirv.builder import Builder
from shaderlens.spirv.memory_model import memory_operands
from shaderlens.spirv.module import Enum, Id
from shaderlens.spirv.places import element_place, place_of, pointer, store

_SIGNED = ("MatrixASigned", "MatrixBSigned", "MatrixCSigned", "MatrixResultSigned")


def transfer(b: Builder, node: Call, words: list[str]) -> Id:
    matrix, buffer, element, stride, order = node.operands
    is_store = "Store" in words[0]
    place = element_place(b, place_of(b, buffer), b.value(element))
    rest = (
        b.value(order),
        b.value(stride),
        *(memory_operands(b, place, is_store) or [Enum("MemoryAccess", "None")]),
    )
    if is_store:
        b.do(words[0], pointer(b, place), b.value(matrix), *rest)
    else:
        store(b, place_of(b, matrix), b.op(words[0], matrix.type, pointer(b, place), *rest))
    return Id(0)


def multiply_add(b: Builder, node: Call, _: list[str]) -> Id:
    factors, options = node.operands[:3], node.operands[3:]
    types = [each.type for each in (*factors, node)]
    names = [
        f"{name}ComponentsKHR"
        for name, type in zip(_SIGNED, types, strict=True)
        if isinstance(type, Cooperative) and type.kind.category == "int"
    ]
    names += ["SaturatingAccumulationKHR"] * any(each.value != (0,) for each in options)
    mask = [Enum("CooperativeMatrixOperands", "|".join(names))] if names else []
    return b.op("OpCooperativeMatrixMulAddKHR", node.type, *map(b.value, factors), *mask)

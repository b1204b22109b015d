"""Atomics and barriers."""

from __future__ import annotations

from shaderlens.model.nodes import Call
from shaderlens.model.types import Opaque
from shaderlens.spirv.builder import Builder
from shaderlens.spirv.grammar import entry
from shaderlens.spirv.module import Id
from shaderlens.spirv.places import place_of, pointer
from shaderlens.target.stage import Stage


def scope(b: Builder, name: str) -> Id:
    return b.types.uint(entry("Scope", name).number)


def semantics(b: Builder, memories: list[str]) -> Id:
    """Orders all accesses to these kinds of memory."""
    names = [
        f"{each}Memory" for each in memories if each != "AtomicCounter" or not b.target.is_vulkan
    ]
    return b.types.uint(
        sum(entry("MemorySemantics", each).number for each in names and [*names, "AcquireRelease"])
    )


def atomic(b: Builder, node: Call, words: list[str]) -> Id:
    target, *rest = node.operands
    address, values = pointer(b, place_of(b, target)), [b.value(each) for each in rest]
    if isinstance(target.type, Opaque) and target.type.family == "image":
        coordinate = values.pop(0)
        sample = values.pop(0) if target.type.is_multisample else b.types.uint(0)
        address = b.op(
            "OpImageTexelPointer", b.types.pointer("Image", node.type), address, coordinate, sample
        )
    relaxed = [semantics(b, [])] * (2 if words[0] == "OpAtomicCompareExchange" else 1)
    result = b.op(words[0], node.type, address, scope(b, "Device"), *relaxed, *values[::-1])
    if words[0] == "OpAtomicIDecrement":  # GLSL gives the value after, and SPIR-V the value before.
        return b.op("OpISub", node.type, result, b.types.uint(1))
    return result


def barrier(b: Builder, _: Call, __: list[str]) -> Id:
    is_patch = b.program.dialect.stage is Stage.TESSELLATION_CONTROL
    reach, memories = ("Invocation", []) if is_patch else ("Workgroup", ["Workgroup"])
    b.do("OpControlBarrier", scope(b, "Workgroup"), scope(b, reach), semantics(b, memories))
    return Id(0)


def fence(b: Builder, _: Call, words: list[str]) -> Id:
    b.do("OpMemoryBarrier", scope(b, words[0]), semantics(b, words[1:]))
    return Id(0)

"""The types of a module: how LLVM spells them, and how they lie in memory."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from shaderlens.spirv.module import Operand

HANDLE = "<2 x i32>"
DESCRIPTOR_TYPE = "{ ptr, i64 }"
DESCRIPTOR_BYTES = 16
_FLOATS = {16: "half", 32: "float", 64: "double"}


class MatrixLayout(NamedTuple):
    stride: int = 0
    is_row_major: bool = False


class Member(NamedTuple):
    name: str
    type: Ty
    offset: int
    matrix: MatrixLayout
    decorations: Mapping[str, Sequence[Operand]]


class Ty:
    """`sort` is `void`, `bool`, `int`, `uint`, `float`, `encoded`, `vector`, `matrix`,
    `array`, `struct`, `pointer` or `handle`. Only decorations add padding."""

    count = 0
    stride = 0
    members: Sequence[Member] = ()
    operands: tuple[Operand, ...] = ()
    """Of the instruction that declares a handle, or of the image that it samples."""
    storage = ""

    def __init__(self, sort: str, llvm: str, size: int, name: str) -> None:
        self.sort = sort
        self.llvm = llvm
        self.size = size
        self.name = name
        self.element = self

    @property
    def scalar(self) -> Ty:
        return self.element.element if self.sort in ("vector", "matrix") else self

    @property
    def bits(self) -> int:
        spelled = self.scalar.llvm
        return (
            int(spelled[1:])
            if spelled[0] == "i"
            else {name: bits for bits, name in _FLOATS.items()}[spelled]
        )

    @property
    def suffix(self) -> str:
        """As in the name of an overloaded intrinsic."""
        if self.sort == "encoded":
            return self.name
        if self.sort == "vector" or self.llvm == HANDLE:
            return f"v{self.count or 2}{self.element.suffix if self.count else 'i32'}"
        return (
            f"f{self.bits}" if self.sort == "float" else re.sub(r"\W+", "_", self.llvm).strip("_")
        )

    def like(self, scalar: Ty) -> Ty:
        return vector(scalar, self.count) if self.sort == "vector" else scalar

    def parts(self) -> list[Ty]:
        return (
            [each.type for each in self.members]
            if self.sort == "struct"
            else [self.element] * self.count
        )


def number(sort: str, bits: int = 32, is_widened: bool = False) -> Ty:
    """A widened 16-bit float is computed in 32 bits. Equal types are one object."""
    return _number(sort, bits, is_widened and (sort, bits) == ("float", 16))


@cache
def _number(sort: str, bits: int, is_widened: bool) -> Ty:
    llvm = _FLOATS[32 if is_widened else bits] if sort == "float" else f"i{bits}"
    return Ty(sort, llvm, bits // 8, sort + str(bits) * (bits != 32 and sort != "bool"))


@cache
def vector(scalar: Ty, count: int) -> Ty:
    return repeated("vector", scalar, count) if count > 1 else scalar


def repeated(sort: str, element: Ty, count: int, stride: int = 0) -> Ty:
    llvm = f"<{count} x {element.llvm}>" if sort == "vector" else f"[{count} x {element.llvm}]"
    name = (
        f"{element.name}[{count or ''}]"
        if sort == "array"
        else f"{element.name}{'x' * (sort == 'matrix')}{count}"
    )
    result = Ty(sort, llvm, (stride or element.size) * count, name)
    result.element, result.count, result.stride = element, count, stride or element.size
    return result


def structure(name: str, members: Sequence[Member]) -> Ty:
    size = max((each.offset + size_of(each.type, each.matrix) for each in members), default=0)
    result = Ty("struct", "{ " + ", ".join(each.type.llvm for each in members) + " }", size, name)
    result.members = members
    return result


def size_of(type: Ty, matrix: MatrixLayout) -> int:
    if type.sort == "matrix" and matrix.stride:
        return matrix.stride * (type.element.count if matrix.is_row_major else type.count)
    return type.size


def step_of(type: Ty, matrix: MatrixLayout) -> int:
    """Between the elements, columns or components. `matrix` is that of the member it is in."""
    if type.sort == "matrix" and matrix.stride:
        return type.scalar.size if matrix.is_row_major else matrix.stride
    return matrix.stride if type.sort == "vector" and matrix.is_row_major else type.stride


NOTHING = Ty("void", "void", 0, "void")
FLAG = Ty("flag", "i1", 1, "flag")
"""What LLVM's comparisons give. A `bool` is a byte, so that it can be addressed."""
TRUTH, I32, I64, F32 = number("bool", 8), number("int"), number("int", 64), number("float")
UNTYPED = repeated("array", number("uint", 8), 0)
ADDRESS = Ty("address", "ptr", 8, "pointer")

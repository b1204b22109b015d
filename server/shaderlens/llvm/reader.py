"""The declarations of a SPIR-V module."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from shaderlens.llvm.constants import Constant, computed, from_bits, wrapped
from shaderlens.llvm.types import (
    DESCRIPTOR_BYTES,
    DESCRIPTOR_TYPE,
    HANDLE,
    NOTHING,
    TRUTH,
    UNTYPED,
    MatrixLayout,
    Member,
    Ty,
    number,
    repeated,
    structure,
)
from shaderlens.spirv.module import Enum, Id, Instruction, Module, Operand
from shaderlens.spirv.refusal import UnsupportedError

_HANDLES = (
    "Image",
    "Sampler",
    "SampledImage",
    "AccelerationStructureKHR",
    "RayQueryKHR",
    "HitObjectNV",
    "HitObjectEXT",
)
_Decorations = dict[str, Sequence[Operand]]


class Global(NamedTuple):
    id: Id
    name: str
    storage: str
    type: Ty
    initializer: Id | None
    decorations: _Decorations


class Routine(NamedTuple):
    header: Instruction
    parameters: list[Instruction]
    code: list[Instruction]


class Reader:
    def __init__(
        self, module: Module, chosen: Mapping[str, float], widens_halves: bool = False
    ) -> None:
        """`chosen` has values for specialization constants, by name or by id."""
        self.module = module
        self.names = {operands[:-1]: str(operands[-1]) for _, _, _, operands, _ in module.names}
        self.decorations: defaultdict[tuple[Operand, ...], _Decorations] = defaultdict(dict)
        for each in module.decorations:
            cut = 1 + each.name.startswith("OpMember")
            decoration = each.operands[cut]
            assert isinstance(decoration, Enum)
            self.decorations[each.operands[:cut]][decoration.name] = each.operands[cut + 1 :]
        self.types: dict[Operand | None, Ty] = {}
        self.constants: dict[Operand, tuple[Constant, Ty]] = {}
        self.globals: list[Global] = []
        self.specializations: set[str] = set()
        self._chosen = chosen
        self._widens_halves = widens_halves
        for each in module.globals:
            self._read(each)
        self.routines: dict[Operand, Routine] = {}
        for each in module.functions:
            if each.name == "OpFunction":
                routine = self.routines[each.result or 0] = Routine(each, [], [])
            elif each.name not in ("OpLine", "OpFunctionEnd"):
                (routine.parameters if each.name == "OpFunctionParameter" else routine.code).append(
                    each
                )
        self.entry = next(each for each in module.header if each.name == "OpEntryPoint")
        self.modes = {
            each.operands[1].name: each.operands[2:]
            for each in module.header
            if each.name.startswith("OpExecutionMode") and isinstance(each.operands[1], Enum)
        }

    @property
    def workgroup_size(self) -> list[int]:
        named = (
            id
            for (id, *_), marks in self.decorations.items()
            if marks.get("BuiltIn") == (Enum("BuiltIn", "WorkgroupSize"),)
        )
        sizes: Any = next((self.constants[each][0] for each in named), None) or self.modes.get(
            "LocalSize"
        )
        return list(
            sizes
            or [self.constants[each][0] for each in self.modes.get("LocalSizeId", ())]
            or [1, 1, 1]
        )

    def _read(self, instruction: Instruction) -> None:
        name, type, result, _, _ = instruction
        operands: Any = instruction.operands
        if name == "OpTypeForwardPointer":
            self.types[operands[0]] = Ty("pointer", "ptr", 8, "pointer")
        elif result and name.startswith("OpType"):
            self.types[result] = self._type(name[6:], result, operands)
        elif result and name in ("OpVariable", "OpUntypedVariableKHR"):
            pointee = self.types[type].element
            own = self.names.get((result,)) or innermost(pointee).name
            self.globals.append(
                Global(
                    result,
                    own,
                    operands[0].name,
                    pointee,
                    next(iter(operands[1:]), None),
                    self.decorations[result,],
                )
            )
        elif result and "Constant" in name:
            self.constants[result] = (
                self._constant(name, result, self.types[type], operands),
                self.types[type],
            )
        else:
            raise UnsupportedError(name)

    def _type(self, name: str, id: Id, operands: Any) -> Ty:
        if name in ("Void", "Function", "Bool"):
            return TRUTH if name == "Bool" else NOTHING
        if name == "Int":
            return number("int" if operands[1] else "uint", operands[0])
        if name == "Float" and len(operands) == 1:
            return (
                number("float", 16, True)
                if operands[0] == 16 and self._widens_halves
                else number("float", operands[0])
            )
        if name in ("Vector", "Matrix", "Array", "RuntimeArray", "VectorIdEXT"):
            count = (
                operands[1]
                if name in ("Vector", "Matrix")
                else self.constants[operands[1]][0]
                if operands[1:]
                else 0
            )
            if operands[1:] and count < 1:
                raise UnsupportedError(f"an array of {count} elements")
            marks: Any = self.decorations[id,]
            stride = (
                self.constants[marks["ArrayStrideIdEXT"][0]][0]
                if "ArrayStrideIdEXT" in marks
                else marks.get("ArrayStride", [0])[0]
            )
            return repeated(
                "vector" if "Vector" in name else name.removeprefix("Runtime").lower(),
                self.types[operands[0]],
                count,
                stride,
            )
        if name == "Float":  # Only its bits are kept; functions of the host compute with it.
            return Ty("encoded", f"i{operands[0]}", max(operands[0] // 8, 1), operands[1].name)
        if name == "BufferEXT":
            return Ty("handle", DESCRIPTOR_TYPE, DESCRIPTOR_BYTES, name)
        if name == "Struct":
            return self._struct(id, operands)
        if name in ("Pointer", "UntypedPointerKHR") and isinstance(operands[0], Enum):
            result = self.types.get(id) or Ty("pointer", "ptr", 8, "pointer")
            result.storage = operands[0].name
            result.element = self.types[operands[1]] if operands[1:] else UNTYPED
            return result
        if name not in _HANDLES:
            raise UnsupportedError(f"the type {name}")
        result = Ty("handle", HANDLE, 8, name)
        result.operands = self.types[operands[0]].operands if name == "SampledImage" else operands
        return result

    def _struct(self, id: Id, operands: Sequence[Id]) -> Ty:
        members, end = [], 0
        for index, each in enumerate(operands):
            marks: Any = self.decorations[id, index]
            matrix = MatrixLayout(marks.get("MatrixStride", [0])[0], "RowMajor" in marks)
            members.append(
                Member(
                    self.names.get((id, index), str(index)),
                    self.types[each],
                    marks.get("Offset", [end])[0],
                    matrix,
                    marks,
                )
            )
            end += self.types[each].size
        return structure(self.names.get((id,), "struct"), members)

    def _constant(self, name: str, id: Id, type: Ty, operands: Any) -> Constant:
        if number := self.decorations[id,].get("SpecId"):
            keys = self.names.get((id,), ""), str(number[0])
            self.specializations.update(keys)
            if (
                chosen := next((self._chosen[each] for each in keys if each in self._chosen), None)
            ) is not None:
                return wrapped(chosen, type)
        if name == "OpConstantSizeOfEXT":
            return DESCRIPTOR_BYTES
        given = [self.constants[each] for each in operands if isinstance(each, Id)]
        if name.endswith(("True", "False", "Null")):
            return name.endswith("True") or None
        if name == "OpSpecConstantOp":
            return computed(
                operands[0].name,
                type,
                given,
                [each for each in operands[1:] if not isinstance(each, Id)],
            )
        if "Composite" in name:
            return [each for each, _ in given] * (type.count if "Replicate" in name else 1)
        if name not in ("OpConstant", "OpSpecConstant"):
            raise UnsupportedError(name)
        return from_bits(operands[0].bits, type)


def innermost(type: Ty) -> Ty:
    return innermost(type.element) if type.sort == "array" else type


def is_descriptor(variable: Global) -> bool:
    """Whether its global only says where a buffer is."""
    return variable.storage in ("Uniform", "StorageBuffer", "PushConstant", "ShaderRecordBufferKHR")

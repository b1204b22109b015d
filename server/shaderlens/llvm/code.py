"""The text of a function, and values that write their own instructions."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from shaderlens.llvm.constants import Constant, spelled
from shaderlens.llvm.types import FLAG, I32, NOTHING, Ty, number, repeated, vector

_OPERATIONS = {
    "add": "fadd add add",
    "sub": "fsub sub sub",
    "mul": "fmul mul mul",
    "div": "fdiv sdiv udiv",
}
_PREDICATES = {
    "<": "olt slt ult",
    ">": "ogt sgt ugt",
    "<=": "ole sle ule",
    ">=": "oge sge uge",
    "==": "oeq eq eq",
    "!=": "une ne ne",
}


class Line(NamedTuple):
    text: str
    origin: int = -1
    """Its offset in the preprocessed text."""


class Names:
    """Gives each name once."""

    def __init__(self, sigil: str, reserved: str = "") -> None:
        self._sigil = sigil
        self._uses: Counter[str] = Counter(reserved.split())

    def __call__(self, wanted: str) -> str:
        name = re.sub(r"[^\w$]|^(?=\d)", "_", wanted, flags=re.ASCII) or "_"
        self._uses[name] += 1
        return self._sigil + name + (f".{self._uses[name]}" if self._uses[name] > 1 else "")


class Code:
    def __init__(self, declarations: dict[str, str]) -> None:
        self.lines: list[Line] = []
        self.allocations: list[Line] = []
        self.origin = -1
        self.label = "start.0"
        self.name = Names("%", "t b start state")
        self._declarations = declarations

    def do(self, text: str) -> None:
        self.lines.append(Line(f"  {text}", self.origin))

    def emit(self, type: Ty, text: str) -> Val:
        name = self.name("t")
        self.do(f"{name} = {text}")
        return Val(self, name, type)

    def constant(self, value: Constant, type: Ty) -> Val:
        return Val(self, spelled(value, type), type)

    def allocate(self, type: Ty, name: str) -> str:
        name = self.name(name)
        self.allocations.append(Line(f"  {name} = alloca {type.llvm}"))
        return name

    def new_label(self) -> str:
        return self.name("b")[1:]

    def start(self, label: str) -> None:
        self.lines.append(Line(f"{label}:"))
        self.label = label

    def call(self, type: Ty, name: str, *arguments: Val | str) -> Val:
        text = f"call {type.llvm} {name}({', '.join(map(str, arguments))})"
        if type is not NOTHING:
            return self.emit(type, text)
        self.do(text)
        return Val(self, "", type)

    def external(self, type: Ty, name: str, *arguments: Val) -> Val:
        self._declarations.setdefault(
            name, f"declare {type.llvm} @{name}({', '.join(each.type.llvm for each in arguments)})"
        )
        return self.call(type, f"@{name}", *arguments)

    def compose(self, type: Ty, parts: Sequence[Val]) -> Val:
        if type.element is type and type.sort != "struct":
            return parts[0]
        whole = Val(self, "poison" if parts else "zeroinitializer", type)
        for index, part in enumerate(parts):
            whole = self.emit(
                type,
                f"insertelement {whole}, {part}, i32 {index}"
                if type.sort == "vector"
                else f"insertvalue {whole}, {part}, {index}",
            )
        return whole


class Val:
    """Arithmetic is that of its type, and a number or a scalar beside it is widened to fit."""

    def __init__(self, code: Code, text: str, type: Ty) -> None:
        self.code = code
        self.text = text
        self.type = type

    def __str__(self) -> str:
        return f"{self.type.llvm} {self.text}"

    def retyped(self, type: Ty) -> Val:
        return Val(self.code, self.text, type)

    def signed(self, is_signed: bool = True) -> Val:
        return self.retyped(self.type.like(number("int" if is_signed else "uint", self.type.bits)))

    def fitted(self, other: Val | float) -> Val:
        if not isinstance(other, Val):
            return self.code.constant(other, self.type)
        return (
            other.shuffled([0] * self.type.count)
            if self.type.sort == "vector" != other.type.sort
            else other
        )

    def binary(self, instruction: str, other: Val | float) -> Val:
        other = self.fitted(other)
        return self.code.emit(
            other.type if other.type.count > self.type.count else self.type,
            f"{instruction} {other.fitted(self)}, {other.text}",
        )

    def _by_sort(self, choices: str) -> str:
        return choices.split()[{"float": 0, "int": 1}.get(self.type.scalar.sort, 2)]

    def __add__(self, other: Val | float) -> Val:
        return self.binary(self._by_sort(_OPERATIONS["add"]), other)

    def __sub__(self, other: Val | float) -> Val:
        return self.binary(self._by_sort(_OPERATIONS["sub"]), other)

    def __mul__(self, other: Val | float) -> Val:
        return self.binary(self._by_sort(_OPERATIONS["mul"]), other)

    def __truediv__(self, other: Val | float) -> Val:
        return self.binary(self._by_sort(_OPERATIONS["div"]), other)

    def __and__(self, other: Val | float) -> Val:
        return self.binary("and", other)

    def __or__(self, other: Val | float) -> Val:
        return self.binary("or", other)

    def __neg__(self) -> Val:
        return (
            self.code.emit(self.type, f"fneg {self}")
            if self.type.scalar.sort == "float"
            else self.fitted(0) - self
        )

    def __getitem__(self, index: int) -> Val:
        if self.type.sort == "vector":
            return self.code.emit(self.type.element, f"extractelement {self}, i32 {index}")
        part = self.type.members[index].type if self.type.members else self.type.element
        return self if part is self.type else self.code.emit(part, f"extractvalue {self}, {index}")

    def parts(self) -> list[Val]:
        return [self[index] for index in range(self.type.count or len(self.type.members))] or [self]

    def test(self, symbol: str, other: Val | float) -> Val:
        kind = "fcmp" if self.type.scalar.sort == "float" else "icmp"
        return self.binary(f"{kind} {self._by_sort(_PREDICATES[symbol])}", other).retyped(
            self.type.like(FLAG)
        )

    def choose(self, chosen: Val, other: Val | float) -> Val:
        """On a flag."""
        return self.code.emit(chosen.type, f"select {self}, {chosen}, {chosen.fitted(other)}")

    def cast(self, instruction: str, type: Ty) -> Val:
        return (
            self.retyped(type)
            if type.llvm == self.type.llvm
            else self.code.emit(type, f"{instruction} {self} to {type.llvm}")
        )

    def converted(self, scalar: Ty) -> Val:
        own, type = self.type.scalar, self.type.like(scalar)
        if "float" not in (own.sort, scalar.sort):
            return self.cast(
                "trunc" if scalar.bits < own.bits else "sext" if own.sort == "int" else "zext", type
            )
        if own.sort == scalar.sort:
            return self.cast("fptrunc" if scalar.bits < own.bits else "fpext", type)
        if scalar.sort == "float":
            return self.cast("sitofp" if own.sort == "int" else "uitofp", type)
        return self.code.external(
            type,
            f"llvm.fpto{scalar.sort[0].replace('i', 's')}i.sat.{type.suffix}.{self.type.suffix}",
            self,
        )

    def shuffled(self, components: Sequence[int], other: Val | None = None) -> Val:
        """With no `other`, a component past the end is zero."""
        source = (
            self
            if self.type.sort == "vector"
            else self.code.compose(repeated("vector", self.type, 1), [self])
        )
        type, mask = (
            vector(self.type.scalar, len(components)),
            [min(each, 2 * source.type.count - 1) for each in components],
        )
        if len(mask) == 1:
            return source[mask[0]]
        order = self.code.constant(mask, vector(I32, len(mask)))
        return self.code.emit(type, f"shufflevector {source}, {other or source.fitted(0)}, {order}")

    def intrinsic(self, name: str, *others: Val | float) -> Val:
        return self.code.external(
            self.type, f"llvm.{name}.{self.type.suffix}", self, *map(self.fitted, others)
        )

    def least(self, other: Val | float) -> Val:
        return self.intrinsic(self._by_sort("minnum smin umin"), other)

    def most(self, other: Val | float) -> Val:
        return self.intrinsic(self._by_sort("maxnum smax umax"), other)

"""Pointers, loads, stores and atomics. No index can lead outside its variable or buffer."""

from __future__ import annotations

from typing import NamedTuple

from shaderlens.llvm.arithmetic import clamped_index
from shaderlens.llvm.code import Code, Val
from shaderlens.llvm.types import (
    ADDRESS,
    DESCRIPTOR_TYPE,
    I64,
    NOTHING,
    MatrixLayout,
    Ty,
    number,
    step_of,
)
from shaderlens.spirv.refusal import UnsupportedError

DUMMIES = (
    "@shaderlens.zeros = internal constant [256 x i8] zeroinitializer, align 16",
    "@shaderlens.sink = internal global [256 x i8] zeroinitializer, align 16",
)
_MOST_COPIED_PARTS = 65_536
_ATOMICS = {
    "IAdd": "add",
    "ISub": "sub",
    "Exchange": "xchg",
    "SMin": "min",
    "SMax": "max",
    "FAddEXT": "fadd",
    "FMinEXT": "fmin",
    "FMaxEXT": "fmax",
}


class Address(NamedTuple):
    text: str
    type: Ty
    """What is there."""
    form: str = "typed"
    """`typed` as LLVM lays it out, `bytes` as the module does, or `descriptor` for a buffer."""
    matrix: MatrixLayout = MatrixLayout()
    end: str = ""
    """The end of its buffer."""
    is_valid: Val | None = None
    is_reduced: bool = False
    """It is declared with less than full precision."""
    storage: str = "Function"


def opened(code: Code, address: Address) -> Address:
    """Follows a descriptor to its buffer."""
    if address.form != "descriptor" or address.type.sort == "array":
        return address
    pair = code.emit(NOTHING, f"load {DESCRIPTOR_TYPE}, ptr {address.text}").text
    start, size = (
        code.emit(NOTHING, f"extractvalue {DESCRIPTOR_TYPE} {pair}, {at}").text for at in range(2)
    )
    return address._replace(text=start, form="bytes", end=_moved(code, start, size))


def _moved(code: Code, pointer: str, offset: str | int) -> str:
    return (
        code.emit(ADDRESS, f"getelementptr i8, ptr {pointer}, i64 {offset}").text
        if offset
        else pointer
    )


def member_at(code: Code, address: Address, index: int) -> Address:
    member = address.type.members[index]
    if address.form == "typed":
        text = code.emit(
            ADDRESS, f"getelementptr {address.type.llvm}, ptr {address.text}, i32 0, i32 {index}"
        ).text
    else:
        text = _moved(code, address.text, member.offset)
    return address._replace(
        text=text,
        type=member.type,
        matrix=member.matrix,
        is_reduced=address.is_reduced or "RelaxedPrecision" in member.decorations,
    )


def element_at(code: Code, address: Address, index: Val | int) -> Address:
    type, is_valid = address.type, address.is_valid
    if isinstance(index, int) and 0 <= index < type.count:
        position = code.constant(index, I64)
    else:
        given = code.constant(index, I64) if isinstance(index, int) else index
        position = (
            clamped_index(given, type.count) if type.count else given.signed(False)
        ).converted(I64)
        if not type.count and address.end:
            within = position.signed(False).test("<", length_of(code, address))
            is_valid = is_valid & within if is_valid else within
    if address.form == "bytes":
        step = step_of(type, address.matrix)
        text = _moved(
            code,
            address.text,
            index * step
            if position.text == str(index) and isinstance(index, int)
            else (position * step).text,
        )
    else:
        element = DESCRIPTOR_TYPE if address.form == "descriptor" else type.element.llvm
        text = code.emit(ADDRESS, f"getelementptr {element}, ptr {address.text}, {position}").text
    return address._replace(text=text, type=type.element, is_valid=is_valid)


def length_of(code: Code, array: Address) -> Val:
    """Of an array that runs to the end of its buffer."""
    start, end = (
        Val(code, each, ADDRESS).cast("ptrtoint", I64) for each in (array.text, array.end)
    )
    return (end - start).most(0).signed(False) / max(array.type.stride, 1)


def _parts(code: Code, address: Address) -> list[Address] | None:
    """None if it is loaded and stored in one piece."""
    type = address.type
    is_whole = (
        type.element is type
        or type.sort == "pointer"
        or (type.sort == "vector" and not address.matrix.is_row_major and type.size <= 256)
    )
    if address.form == "typed" or (is_whole and type.sort != "struct"):
        return None
    if type.count > _MOST_COPIED_PARTS or (type.sort == "array" and not type.count):
        raise UnsupportedError(f"a copy of {type.name}")
    return [
        member_at(code, address, at) if type.members else element_at(code, address, at)
        for at in range(len(type.parts()))
    ]


def _stored_type(address: Address) -> Ty:
    scalar = address.type.scalar
    return (
        address.type.like(number("float", 16))
        if address.form == "bytes" and scalar.sort == "float" and scalar.size == 2
        else address.type
    )


def _operand(address: Address, dummy: str) -> str:
    """Past a buffer's end, a load gives zero and a store changes nothing."""
    valid = address.is_valid
    text = (
        valid.choose(
            Val(valid.code, address.text, ADDRESS), Val(valid.code, f"@shaderlens.{dummy}", ADDRESS)
        ).text
        if valid
        else address.text
    )
    return f"ptr {text}"


def _alignment(address: Address) -> str:
    is_aligned = address.storage.endswith(("Buffer", "Uniform"))
    return f", align {address.type.scalar.size if is_aligned else 1}" * (address.form == "bytes")


def load(code: Code, address: Address) -> Val:
    address = opened(code, address)
    if (parts := _parts(code, address)) is not None:
        return code.compose(address.type, [load(code, each) for each in parts])
    stored = _stored_type(address)
    value = code.emit(
        stored, f"load {stored.llvm}, {_operand(address, 'zeros')}{_alignment(address)}"
    )
    return value if stored is address.type else value.converted(address.type.scalar)


def store(code: Code, address: Address, value: Val) -> None:
    address = opened(code, address)
    if (parts := _parts(code, address)) is not None:
        for index, part in enumerate(parts):
            store(code, part, value[index])
        return
    stored = _stored_type(address)
    value = value if stored is address.type else value.converted(stored.scalar)
    code.do(f"store {value}, {_operand(address, 'sink')}{_alignment(address)}")


def atomic(code: Code, name: str, address: Address, *given: Val) -> Val | None:
    """`given` are the scope, the semantics and the values. All are sequentially consistent."""
    type, pointer = address.type, _operand(address, "sink")
    if name == "Load":
        return code.emit(type, f"load atomic {type.llvm}, {pointer} seq_cst, align {type.size}")
    if name == "Store":
        code.do(f"store atomic {given[-1]}, {pointer} seq_cst, align {type.size}")
        return None
    if name == "CompareExchange":
        pair = code.emit(type, f"cmpxchg {pointer}, {given[-1]}, {given[-2]} seq_cst seq_cst")
        return code.emit(type, f"extractvalue {{ {type.llvm}, i1 }} {pair.text}, 0")
    step = {"IIncrement": 1, "IDecrement": -1}.get(name)
    operation, value = (
        ("add", code.constant(step, type))
        if step
        else (_ATOMICS.get(name, name.lower()), given[-1])
    )
    return code.emit(type, f"atomicrmw {operation} {pointer}, {value} seq_cst")

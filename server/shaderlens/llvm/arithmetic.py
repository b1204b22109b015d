"""Instructions that only compute. None of them can trap, or give a value that is not defined."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from functools import partial, reduce

from shaderlens.llvm.code import Val
from shaderlens.llvm.types import FLAG, I32, I64, TRUTH, Ty, number, vector
from shaderlens.spirv.refusal import UnsupportedError

Rule = Callable[..., Val]
"""It takes the result's type, then the operands."""
_TESTS = {
    "Equal": "==",
    "NotEqual": "!=",
    "LessThan": "<",
    "GreaterThan": ">",
    "LessThanEqual": "<=",
    "GreaterThanEqual": ">=",
}


def flag(value: Val) -> Val:
    return value.cast("trunc", value.type.like(FLAG))


def truth(value: Val) -> Val:
    return value.cast("zext", value.type.like(TRUTH))


def _plain(instruction: str) -> Rule:
    return lambda _, x, y: x.binary(instruction, y)


def _division(instruction: str) -> Rule:
    def divide(_: Ty, x: Val, y: Val) -> Val:
        is_bad = y.test("==", 0)
        if instruction[0] == "s":
            is_bad |= x.test("==", -(2 ** (x.type.bits - 1))) & y.test("==", -1)
        return x.binary(instruction, is_bad.choose(y.fitted(1), y))

    return divide


def _signed_modulo(type: Ty, x: Val, y: Val) -> Val:
    rest = _division("srem")(type, x, y)
    return (rest.test("!=", 0) & rest.binary("xor", y).signed().test("<", 0)).choose(rest + y, rest)


def shifted(instruction: str, x: Val, count: Val) -> Val:
    return x.binary(
        instruction, x.fitted(count.signed(False).converted(x.type.scalar)) & x.type.bits - 1
    )


def _test(symbol: str, sign: str) -> Rule:
    return lambda _, x, y: truth((x.signed(sign == "S") if sign in "SU" else x).test(symbol, y))


def dot(x: Val, y: Val) -> Val:
    return reduce(operator.add, (x * y).parts())


def _times_vector(matrix: Val, column: Val) -> Val:
    return reduce(Val.__add__, map(Val.__mul__, matrix.parts(), column.parts()))


def _transposed(type: Ty, matrix: Val) -> Val:
    rows = zip(*(each.parts() for each in matrix.parts()), strict=True)
    return matrix.code.compose(type, [matrix.code.compose(type.element, each) for each in rows])


def _constructed(type: Ty, *given: Val) -> Val:
    parts = [part for each in given for part in each.parts()] if type.sort == "vector" else given
    return given[0].code.compose(type, parts)


def _copied(type: Ty, value: Val) -> Val:
    """Types that differ only in their layouts are one type here."""
    return value.retyped(type)


def clamped_index(index: Val, count: int) -> Val:
    return (
        index.signed(False)
        .converted(number("uint", 64) if index.type.bits > 32 else number("uint"))
        .least(count - 1)
    )


def _mask(x: Val, count: Val) -> Val:
    count = x.fitted(count.signed(False).converted(x.type.scalar)).signed(False)
    return count.test(">=", x.type.bits).choose(
        x.fitted(-1), shifted("shl", x.fitted(1), count) - 1
    )


def _signed_field(_: Ty, x: Val, offset: Val, count: Val) -> Val:
    mask = _mask(x, count)
    sign = mask.binary("xor", mask.binary("lshr", 1))
    return (shifted("lshr", x, offset) & mask).binary("xor", sign) - sign


def _inserted(_: Ty, x: Val, new: Val, offset: Val, count: Val) -> Val:
    return x.binary(
        "xor",
        x.binary("xor", shifted("shl", new, offset)) & shifted("shl", _mask(x, count), offset),
    )


def _extended(sort: str) -> Rule:
    def multiply(type: Ty, x: Val, y: Val) -> Val:
        wide, own = number(sort, 2 * x.type.bits), x.type.scalar
        product = x.signed(sort == "int").converted(wide) * y.signed(sort == "int").converted(wide)
        return _constructed(
            type, product.converted(own), product.binary("lshr", own.bits).converted(own)
        )

    return multiply


def _carrying(type: Ty, result: Val, wraps: Val) -> Val:
    return _constructed(type, result, wraps.cast("zext", result.type))


def _bit_cast(type: Ty, x: Val) -> Val:
    if "ptr" in (type.llvm, x.type.llvm) and type.llvm != x.type.llvm:
        return (
            x.cast("ptrtoint", I64).cast("bitcast", type)
            if x.type.llvm == "ptr"
            else x.cast("bitcast", I64).cast("inttoptr", type)
        )
    if any(
        each.scalar.sort == "float" and each.bits != 8 * each.scalar.size for each in (type, x.type)
    ):
        raise UnsupportedError("the bits of a 16-bit float that is computed in 32")
    return x.cast("bitcast", type)


def _conversion(sign: str) -> Rule:
    """The instruction, not the type, says which of them has a sign."""

    def convert(type: Ty, x: Val) -> Val:
        own = x if x.type.scalar.sort == "float" else x.signed(sign == "int")
        return own.converted(
            type.scalar if type.scalar.sort == "float" else number(sign, type.bits)
        )

    return convert


CORE: dict[str, Rule] = {
    **{f"OpF{name}": _plain(f"f{name.lower()}") for name in ("Add", "Sub", "Mul", "Div", "Rem")},
    **{f"OpI{name}": _plain(name.lower()) for name in ("Add", "Sub", "Mul")},
    **{
        f"Op{kind}{name}": _plain(name.lower())
        for kind in ("Bitwise", "Logical")
        for name in ("And", "Or", "Xor")
    },
    **{
        f"Op{name}": _division(name.lower().replace("mod", "rem"))
        for name in ("SDiv", "UDiv", "SRem", "UMod")
    },
    **{
        f"Op{sign}{name}": _test(symbol, sign)
        for name, symbol in _TESTS.items()
        for sign in ("FOrd", "FUnord", "S", "U", "I", "Logical")
    },
    **{
        f"OpShift{name}": partial(
            lambda instruction, _, x, count: shifted(instruction, x, count), instruction
        )
        for name, instruction in (
            ("LeftLogical", "shl"),
            ("RightLogical", "lshr"),
            ("RightArithmetic", "ashr"),
        )
    },
    **dict.fromkeys(
        ("OpFConvert", "OpSConvert", "OpConvertFToS", "OpConvertSToF"), _conversion("int")
    ),
    **dict.fromkeys(("OpUConvert", "OpConvertFToU", "OpConvertUToF"), _conversion("uint")),
    **dict.fromkeys(("OpBitcast", "OpConvertUToPtr", "OpConvertPtrToU"), _bit_cast),
    **dict.fromkeys(("OpCopyObject", "OpCopyLogical", "OpImage"), _copied),
    **dict.fromkeys(("OpFNegate", "OpSNegate"), lambda _, x: -x),
    "OpFMod": lambda _, x, y: x - y * (x / y).intrinsic("floor"),
    "OpSMod": _signed_modulo,
    "OpNot": lambda _, x: x.binary("xor", -1),
    "OpLogicalNot": lambda _, x: x.binary("xor", 1),
    "OpAny": lambda _, x: reduce(operator.or_, x.parts()),
    "OpAll": lambda _, x: reduce(operator.and_, x.parts()),
    "OpIsNan": lambda _, x: truth(x.test("!=", x)),
    "OpIsInf": lambda _, x: truth(x.intrinsic("fabs").test("==", math.inf)),
    "OpSelect": lambda _, condition, x, y: flag(condition).choose(x, y),
    "OpDot": lambda _, x, y: dot(x, y),
    "OpVectorTimesScalar": lambda _, x, y: x * y,
    "OpMatrixTimesScalar": lambda type, x, y: _constructed(type, *(each * y for each in x.parts())),
    "OpMatrixTimesVector": lambda _, x, y: _times_vector(x, y),
    "OpVectorTimesMatrix": lambda type, x, y: _constructed(
        type, *(dot(x, each) for each in y.parts())
    ),
    "OpMatrixTimesMatrix": lambda type, x, y: _constructed(
        type, *(_times_vector(x, each) for each in y.parts())
    ),
    "OpOuterProduct": lambda type, x, y: _constructed(type, *(x * each for each in y.parts())),
    "OpTranspose": _transposed,
    "OpCompositeConstruct": _constructed,
    "OpCompositeConstructReplicateEXT": lambda type, x: _constructed(type, *[x] * type.count),
    "OpCompositeExtract": lambda _, x, *indices: reduce(operator.getitem, indices, x),
    "OpVectorShuffle": lambda _, x, y, *components: x.shuffled(components, y),
    "OpVectorExtractDynamic": lambda type, x, index: x.code.emit(
        type, f"extractelement {x}, {clamped_index(index, x.type.count)}"
    ),
    "OpBitCount": lambda type, x: x.intrinsic("ctpop").converted(type.scalar),
    "OpBitReverse": lambda _, x: x.intrinsic("bitreverse"),
    "OpBitFieldUExtract": lambda _, x, offset, count: shifted("lshr", x, offset) & _mask(x, count),
    "OpBitFieldSExtract": _signed_field,
    "OpBitFieldInsert": _inserted,
    "OpIAddCarry": lambda type, x, y: _carrying(type, x + y, (x + y).test("<", x)),
    "OpISubBorrow": lambda type, x, y: _carrying(type, x - y, x.test("<", y)),
    "OpUMulExtended": _extended("uint"),
    "OpSMulExtended": _extended("int"),
    "OpSampledImage": lambda _, image, sampler: image.retyped(vector(I32, 2)).shuffled(
        [0, 3], sampler
    ),
}

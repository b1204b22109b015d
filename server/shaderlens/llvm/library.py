"""The instructions of GLSL.std.450."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from functools import partial, reduce

from shaderlens.llvm.arithmetic import CORE, Rule, dot
from shaderlens.llvm.code import Val
from shaderlens.llvm.types import F32, FLAG, I32, I64, Ty, number, vector

_INTRINSICS = "Sin Cos Exp Exp2 Log Log2 Sqrt Floor Ceil Trunc Pow RoundEven FAbs".split()
# LLVM 15 has no intrinsics for these.
_FROM_C = "Tan Asin Acos Atan Atan2 Sinh Cosh Tanh Asinh Acosh Atanh Ldexp".split()
C_NAMES = (
    " ".join(
        each.lower() + suffix
        for each in (*_INTRINSICS, *_FROM_C, "fmod", "fma", "fmin", "fmax", "sincos")
        for suffix in ("", "f")
    )
    + " memset memcpy memmove"
)


def _from_c(name: str) -> Rule:
    def compute(type: Ty, *operands: Val) -> Val:
        own, code = number("float", max(type.bits, 32)), operands[0].code
        columns = zip(
            *(
                each.converted(own if each.type.scalar.sort == "float" else I32).parts()
                for each in operands
            ),
            strict=True,
        )
        results = [code.external(own, name + "f" * (own is F32), *each) for each in columns]
        return code.compose(type.like(own), results).converted(type.scalar)

    return compute


def _length(x: Val) -> Val:
    return dot(x, x).intrinsic("sqrt")


def _sign(x: Val) -> Val:
    return x.test(">", 0).choose(x.fitted(1), x.test("<", 0).choose(x.fitted(-1), 0))


def _smooth_step(_: Ty, low: Val, high: Val, x: Val) -> Val:
    t = ((x - low) / (high - low)).most(0).least(1)
    return t * t * (t * -2 + 3)


def _refract(_: Ty, incident: Val, normal: Val, eta: Val) -> Val:
    cosine = dot(normal, incident)
    eta = eta.converted(cosine.type)
    k = eta * eta * (cosine * cosine - 1) + 1
    return k.test(">=", 0).choose(incident * eta - normal * (eta * cosine + k.intrinsic("sqrt")), 0)


def _cross(_: Ty, x: Val, y: Val) -> Val:
    return x.shuffled([1, 2, 0]) * y.shuffled([2, 0, 1]) - x.shuffled([2, 0, 1]) * y.shuffled(
        [1, 2, 0]
    )


def _cofactor(cells: list[list[Val]], column: int, row: int) -> Val:
    minor = _determinant(
        [each[:row] + each[row + 1 :] for at, each in enumerate(cells) if at != column]
    )
    return -minor if (column + row) % 2 else minor


def _determinant(cells: list[list[Val]]) -> Val:
    if len(cells) == 1:
        return cells[0][0]
    return reduce(
        operator.add, (cell * _cofactor(cells, 0, row) for row, cell in enumerate(cells[0]))
    )


def _inverse(type: Ty, matrix: Val) -> Val:
    cells, code, sides = [each.parts() for each in matrix.parts()], matrix.code, range(type.count)
    determinant = _determinant(cells)
    return code.compose(
        type,
        [
            code.compose(type.element, [_cofactor(cells, row, column) for row in sides])
            / determinant
            for column in sides
        ],
    )


def _modf(type: Ty, x: Val) -> Val:
    whole = x.intrinsic("trunc")
    return x.code.compose(type, [x - whole, whole])


def _frexp(type: Ty, x: Val) -> Val:
    wide = x.converted(number("float", 64))
    bits = wide.cast("bitcast", x.type.like(I64))
    is_zero = wide.test("==", 0)
    significand = (
        (bits & ~(0x7FF << 52) | 0x3FE << 52).cast("bitcast", wide.type).converted(x.type.scalar)
    )
    exponent = ((bits.binary("lshr", 52) & 0x7FF) - 0x3FE).converted(type.members[1].type.scalar)
    return x.code.compose(
        type, [is_zero.choose(x, significand), is_zero.choose(exponent.fitted(0), exponent)]
    )


def _zeros(name: str, x: Val) -> Val:
    return x.code.external(x.type, f"llvm.{name}.{x.type.suffix}", x, Val(x.code, "false", FLAG))


def _highest_bit(x: Val) -> Val:
    return x.fitted(x.type.bits - 1) - _zeros("ctlz", x)


def _normalized(sort: str, bits: int) -> dict[str, Rule]:
    name, count = f"{sort[0].replace('i', 's').upper()}norm{32 // bits}x{bits}", 32 // bits
    scale, least, field = 2 ** (bits - (sort == "int")) - 1, -(sort == "int"), number(sort, bits)
    return {
        f"Pack{name}": lambda type, x: (
            (x.most(least).least(1) * scale)
            .intrinsic("roundeven")
            .converted(field)
            .cast("bitcast", type)
        ),
        f"Unpack{name}": lambda _, x: (
            x.cast("bitcast", vector(field, count)).converted(F32) / scale
        ).most(least),
    }


def _with_sign(letter: str, compute: Callable[..., Val]) -> Rule:
    return lambda _, x, *others: compute(x if letter == "F" else x.signed(letter == "S"), *others)


LIBRARY: dict[str, Rule] = {
    **{
        name: partial(lambda name, _, x, *others: x.intrinsic(name, *others), name.lower())
        for name in _INTRINSICS
    },
    **{name: _from_c(name.lower()) for name in _FROM_C},
    **{f"{letter}Min": _with_sign(letter, Val.least) for letter in "FSU"},
    **{f"{letter}Max": _with_sign(letter, Val.most) for letter in "FSU"},
    **{
        f"{letter}Clamp": _with_sign(letter, lambda x, low, high: x.most(low).least(high))
        for letter in "FSU"
    },
    **{f"{letter}Sign": _with_sign(letter, _sign) for letter in "FS"},
    "SAbs": lambda _, x: x.signed().most(-x),
    "Round": lambda _, x: x.intrinsic("roundeven"),
    "Fma": lambda _, x, y, z: x.intrinsic("fmuladd", y, z),
    "Fract": lambda _, x: x - x.intrinsic("floor"),
    "Radians": lambda _, x: x * math.radians(1),
    "Degrees": lambda _, x: x * math.degrees(1),
    "InverseSqrt": lambda _, x: x.fitted(1) / x.intrinsic("sqrt"),
    "FMix": lambda _, x, y, a: x * (a.fitted(1) - a) + y * a,
    "Step": lambda _, edge, x: x.test("<", edge).choose(x.fitted(0), 1),
    "SmoothStep": _smooth_step,
    "Length": lambda _, x: _length(x),
    "Distance": lambda _, x, y: _length(x - y),
    "Normalize": lambda _, x: x / _length(x),
    "Cross": _cross,
    "FaceForward": lambda _, normal, incident, reference: (
        dot(reference, incident).test("<", 0).choose(normal, -normal)
    ),
    "Reflect": lambda _, incident, normal: incident - normal * (dot(normal, incident) * 2),
    "Refract": _refract,
    "Determinant": lambda _, matrix: _determinant([each.parts() for each in matrix.parts()]),
    "MatrixInverse": _inverse,
    "ModfStruct": _modf,
    "FrexpStruct": _frexp,
    "FindILsb": lambda _, x: x.test("==", 0).choose(x.fitted(-1), _zeros("cttz", x)),
    "FindUMsb": lambda _, x: _highest_bit(x),
    "FindSMsb": lambda _, x: _highest_bit(x.binary("xor", x.binary("ashr", x.type.bits - 1))),
    "PackHalf2x16": lambda type, x: x.converted(number("float", 16)).cast("bitcast", type),
    "UnpackHalf2x16": lambda _, x: x.cast("bitcast", vector(number("float", 16), 2)).converted(F32),
    **dict.fromkeys(("PackDouble2x32", "UnpackDouble2x32"), CORE["OpBitcast"]),
    **{
        name: rule
        for sort in ("int", "uint")
        for bits in (8, 16)
        for name, rule in _normalized(sort, bits).items()
    },
}

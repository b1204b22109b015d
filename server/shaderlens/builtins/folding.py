"""The values of built-in functions whose arguments are constant."""

from __future__ import annotations

import math
from collections.abc import Callable

from shaderlens.model import arithmetic
from shaderlens.model.arithmetic import componentwise, divide, dot
from shaderlens.model.symbols import Function, Scalar, Value
from shaderlens.model.types import Numeric

_OF_32_BITS = ("bitCount", "bitfieldReverse", "bitfieldInsert", "bitfieldExtract")
_INFINITE_AT = {("log", 0), ("log2", 0), ("atanh", -1), ("atanh", 1)}


def fold(name: str, function: Function, values: list[Value | None]) -> Value | None:
    known = [value for value in values if value]
    result = function.result
    if len(known) < len(values) or not isinstance(result, Numeric) or result.kind.encoding:
        return None
    if name in _OF_32_BITS and any(kind.bits != 32 for kind in function.types[0].kinds()):
        return None
    if name in _EACH:
        value = componentwise(lambda *scalars: _total(name, *scalars), *known)
    elif name in _WHOLE:
        value = _WHOLE[name](*known)
    elif name == "bitfieldExtract":
        (offset,), (bits,) = known[1:]
        sign = 1 << bits - 1 if result.kind.category == "int" and 0 < bits <= 32 else 0
        value = tuple((_extract(field, offset, bits) ^ sign) - sign for field in known[0])
    elif name == "transpose":
        value = sum((known[0][row :: result.columns] for row in range(result.columns)), ())
    else:
        return None
    return arithmetic.cast_all(value, result.kind)


def _total(name: str, *scalars: Scalar) -> Scalar:
    """Gives what IEEE arithmetic gives where Python raises."""
    try:
        return _EACH[name](*scalars)
    except (ValueError, ZeroDivisionError):
        return (
            math.copysign(math.inf, scalars[0] - 0.5)
            if (name, scalars[0]) in _INFINITE_AT
            else math.nan
        )
    except OverflowError:
        return math.copysign(math.inf, scalars[0] if name not in ("cosh", "pow") else 1)


def _clamp(x: Scalar, low: Scalar, high: Scalar) -> Scalar:
    return min(max(x, low), high)


def _smoothstep(low: float, high: float, x: float) -> Scalar:
    t = _clamp(divide(x - low, high - low), 0.0, 1.0)
    return t * t * (3 - 2 * t)


def _mix(x: Scalar, y: Scalar, a: Scalar) -> Scalar:
    return (y if a else x) if isinstance(a, bool) else x * (1 - a) + y * a


def _bits_of(number: float, width: int = 32) -> int:
    return int.from_bytes(arithmetic.pack_float(number, width), "little")


def _float_of(bits: int, width: int = 32) -> float:
    return arithmetic.unpack_float((bits % 2**width).to_bytes(width // 8, "little"))


def _extract(value: int, offset: int, bits: int) -> int:
    return value >> offset & (1 << bits) - 1 if 0 <= offset <= 32 and 0 <= bits <= 32 else 0


_EACH: dict[str, Callable[..., Scalar]] = {
    **{
        name: getattr(math, name)
        for name in [
            "radians",
            "degrees",
            "sin",
            "cos",
            "tan",
            "asin",
            "acos",
            "sinh",
            "cosh",
            "tanh",
            "asinh",
            "acosh",
            "atanh",
            "pow",
            "exp",
            "exp2",
            "log",
            "log2",
            "sqrt",
            "floor",
            "ceil",
            "trunc",
            "isnan",
            "isinf",
            "ldexp",
        ]
    },
    "atan": lambda y, x=1.0: math.atan2(y, x),
    "inversesqrt": lambda x: divide(1.0, math.sqrt(x)),
    "abs": abs,
    "sign": lambda x: (x > 0) - (x < 0),
    "round": lambda x: math.copysign(math.floor(abs(x) + 0.5), x),
    "roundEven": round,
    "fract": lambda x: x - math.floor(x),
    "mod": lambda x, y: x - y * math.floor(x / y),
    "min": min,
    "max": max,
    "clamp": _clamp,
    "mix": _mix,
    "step": lambda edge, x: x >= edge,
    "smoothstep": _smoothstep,
    "fma": lambda a, b, c: a * b + c,
    "matrixCompMult": arithmetic.BINARY["*"],
    "lessThan": arithmetic.BINARY["<"],
    "lessThanEqual": arithmetic.BINARY["<="],
    "greaterThan": arithmetic.BINARY[">"],
    "greaterThanEqual": arithmetic.BINARY[">="],
    "equal": arithmetic.BINARY["=="],
    "notEqual": arithmetic.BINARY["!="],
    "not": arithmetic.UNARY["!"],
    "floatBitsToInt": _bits_of,
    "floatBitsToUint": _bits_of,
    "intBitsToFloat": _float_of,
    "uintBitsToFloat": _float_of,
    **dict.fromkeys(("doubleBitsToInt64", "doubleBitsToUint64"), lambda x: _bits_of(x, 64)),
    **dict.fromkeys(("int64BitsToDouble", "uint64BitsToDouble"), lambda x: _float_of(x, 64)),
    "bitCount": lambda x: (x % 2**32).bit_count(),
    "findLSB": lambda x: (x & -x).bit_length() - 1,
    "findMSB": lambda x: (~x if x < 0 else x).bit_length() - 1,
    "bitfieldReverse": lambda x: int(f"{x % 2**32:032b}"[::-1], 2),
    "bitfieldInsert": lambda base, insert, offset, bits: (
        base ^ _extract(insert ^ base >> offset, 0, bits) << offset if 0 <= offset <= 32 else 0
    ),
    # The derivatives of a constant are zero.
    **dict.fromkeys(("dFdx", "dFdy", "fwidth"), lambda _: 0.0),
}


def _length(vector: Value) -> float:
    return math.hypot(*vector)


def _less(left: Value, scale: float, right: Value) -> Value:
    return tuple(a - scale * b for a, b in zip(left, right, strict=True))


def _refract(incident: Value, normal: Value, ratio: Value) -> Value:
    eta, cosine = ratio[0], dot(normal, incident)
    k = 1 - eta * eta * (1 - cosine * cosine)
    scaled = tuple(eta * component for component in incident)
    return _less(scaled, eta * cosine + math.sqrt(k), normal) if k >= 0 else (0.0,) * len(normal)


def _minor(matrix: Value, column: int, row: int) -> Value:
    size = math.isqrt(len(matrix))
    return tuple(x for at, x in enumerate(matrix) if at // size != column and at % size != row)


def _cofactor(matrix: Value, column: int, row: int) -> Scalar:
    return (-1) ** (column + row) * _determinant(_minor(matrix, column, row))


def _determinant(matrix: Value) -> Scalar:
    rows = range(math.isqrt(len(matrix)))
    return sum(matrix[row] * _cofactor(matrix, 0, row) for row in rows) if matrix else 1.0


def _inverse(matrix: Value) -> Value:
    sides, determinant = range(math.isqrt(len(matrix))), _determinant(matrix)
    return tuple(
        divide(_cofactor(matrix, row, column), determinant) for column in sides for row in sides
    )


def _packer(encode: Callable[[float], int]) -> Callable[[Value], Value]:
    def pack(vector: Value) -> Value:
        width = 32 // len(vector)
        return (sum(encode(x) % 2**width << width * at for at, x in enumerate(vector)),)

    return pack


def _normalized(signed: bool, bits: int) -> dict[str, Callable[..., Value]]:
    name = f"{'S' if signed else 'U'}norm{32 // bits}x{bits}"
    scale, sign = 2 ** (bits - signed) - 1, signed << bits - 1

    def unpack(packed: Value) -> Value:
        fields = (_extract(packed[0], offset, bits) for offset in range(0, 32, bits))
        return tuple(max(((field ^ sign) - sign) / scale, -1.0) for field in fields)

    pack = _packer(lambda x: round(_clamp(x, -signed, 1) * scale) if x == x else 0)
    return {f"pack{name}": pack, f"unpack{name}": unpack}


_WHOLE: dict[str, Callable[..., Value]] = {
    "length": lambda x: (_length(x),),
    "distance": lambda a, b: (_length(_less(a, 1, b)),),
    "dot": lambda a, b: (dot(a, b),),
    "cross": lambda a, b: tuple(a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)),
    "normalize": lambda x: componentwise(divide, x, (_length(x),)),
    "faceforward": lambda n, i, reference: n if dot(reference, i) < 0 else _less(n, 2, n),
    "reflect": lambda i, n: _less(i, 2 * dot(n, i), n),
    "refract": _refract,
    "outerProduct": lambda column, row: arithmetic.matrix_product(column, row, 1),
    "determinant": lambda matrix: (_determinant(matrix),),
    "inverse": _inverse,
    "any": lambda x: (any(x),),
    "all": lambda x: (all(x),),
    "packHalf2x16": _packer(lambda x: _bits_of(x, 16)),
    "unpackHalf2x16": lambda x: (_float_of(x[0], 16), _float_of(x[0] >> 16, 16)),
    "packDouble2x32": lambda x: (_float_of(x[0] | x[1] << 32, 64),),
    "unpackDouble2x32": lambda x: (_bits_of(x[0], 64), _bits_of(x[0], 64) >> 32),
    **_normalized(False, 8),
    **_normalized(False, 16),
    **_normalized(True, 8),
    **_normalized(True, 16),
}

"""Literals. One with no suffix takes the type of what it is used with."""

from __future__ import annotations

import re
from functools import lru_cache

from shaderlens.diagnostics.codes import Code
from shaderlens.languages.hlsl.context import HlslContext
from shaderlens.languages.hlsl.numbers import (
    BOOL,
    COMPONENTS,
    DOUBLE,
    FLOAT,
    INT,
    LITERAL_FLOAT,
    LITERAL_INT,
    UINT,
    shaped,
)
from shaderlens.model import nodes
from shaderlens.model.arithmetic import cast
from shaderlens.model.nodes import Expression
from shaderlens.model.symbols import Value
from shaderlens.model.types import STRING, Type
from shaderlens.source.text import Located
from shaderlens.syntax import hlsl_nodes as hlsl
from shaderlens.syntax import nodes as syntax

_INTEGER = re.compile(r"(0[xX][\da-fA-F]+|0[bB][01]+|0[0-7]*|[1-9]\d{0,30})([uU]?[lL]{0,2}[uU]?)")
_FLOAT = re.compile(r"(1\.#INF|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)([fFhHlL]|[lL][fF]|)")
_SWIZZLED = re.compile(r"(\d+)\.(x{1,4}|r{1,4})")
_ESCAPES = dict(zip("abfnrtv0", "\a\b\f\n\r\t\v\0", strict=True))


def literal(at: Located, type: Type, value: Value) -> Expression:
    result = nodes.Literal(at, type, (), at)
    result.value = value
    return result


def number(ctx: HlslContext, node: syntax.Number) -> Expression:
    try:
        type, value = _read(node.text, ctx.has_16_bits)
    except ValueError as fault:
        return ctx.reject(Code.LITERAL, node, node.text[:40], str(fault))
    return literal(node, type, value)


@lru_cache(maxsize=4096)
def _read(text: str, has_16_bits: bool) -> tuple[Type, Value]:
    if integer := _INTEGER.fullmatch(text):
        return _integer(integer[1], integer[2].lower())
    if swizzled := _SWIZZLED.fullmatch(text):
        type = shaped(LITERAL_INT).resized(len(swizzled[2]))
        return type, (cast(int(swizzled[1][:30]), INT),) * type.size
    real = _FLOAT.fullmatch(text)
    if real is None or text.isdigit():
        raise ValueError("bad digit or suffix in a number")
    half = COMPONENTS["float16_t" if has_16_bits else "half"]
    kind = {"": LITERAL_FLOAT, "f": FLOAT, "h": half}.get(real[2].lower(), DOUBLE)
    return shaped(kind), (float(real[1].replace("1.#", "")),)


def _integer(digits: str, suffix: str) -> tuple[Type, Value]:
    value = int(digits, 8 if digits[0] == "0" and digits.isdigit() else 0)
    if value >> 64:
        raise ValueError("numeric literal too big")
    if value >> 32 or "ll" in suffix:
        kind = COMPONENTS["uint64_t" if "u" in suffix or value >> 63 else "int64_t"]
    else:
        kind = UINT if "u" in suffix or value >> 31 else INT if suffix else LITERAL_INT
    return shaped(kind), (value,)


def boolean(_: HlslContext, node: syntax.Boolean) -> Expression:
    return literal(node, shaped(BOOL), (node.text == "true",))


def character(ctx: HlslContext, node: hlsl.Character) -> Expression:
    text = node.text[1:-1]
    text = _ESCAPES.get(text[1:], text[1:]) if text[0] == "\\" else text
    if len(text) != 1:
        return ctx.reject(Code.LITERAL, node, node.text[:40], "expected one character")
    return literal(node, shaped(LITERAL_INT), (ord(text),))


def string(_: HlslContext, node: syntax.String) -> Expression:
    result = nodes.Literal(node, STRING, (), node)
    result.text = re.sub(r'(?<=[^\\])"\s*"', "", node.text)
    return result

"""Columns in the code units of UTF-8, UTF-16 or UTF-32."""

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def to_units(line: str, column: int, encoding: str) -> int:
    if line.isascii():
        return min(column, len(line))
    codec, width = _CODECS[encoding]
    return len(line[:column].encode(codec, "replace")) // width


def from_units(line: str, units: int, encoding: str) -> int:
    """Past the line's end is its end; inside a character is that character's start."""
    if line.isascii():
        return min(units, len(line))
    codec, width = _CODECS[encoding]
    return len(line.encode(codec, "replace")[: units * width].decode(codec, "ignore"))

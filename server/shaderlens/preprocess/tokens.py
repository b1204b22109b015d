"""Preprocessing tokens."""

from __future__ import annotations

import re
from typing import NamedTuple

IDENTIFIER = re.compile(r"\b[A-Za-z_]\w*", re.ASCII)
TOKEN = re.compile(
    r"""[A-Za-z_]\w* | 0[xX]\w* | 1\.\#INF | (?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?\w*
    | "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)' | ::
    | \#\# | <<=? | >>=? | \+\+ | -- | && | \|\| | \^\^ | [-+*/%&|^=!<>]= | \S""",
    re.ASCII | re.VERBOSE,
)


class Token(NamedTuple):
    text: str
    start: int
    end: int
    """Where it was written or, if it comes from a macro's body, where that macro was invoked."""
    hidden: frozenset[str] = frozenset()
    """The macros that it came out of, which it cannot invoke again."""


def tokenize(text: str, start: int = 0) -> list[Token]:
    return [Token(match[0], match.start(), match.end()) for match in TOKEN.finditer(text, start)]


def is_identifier(text: str) -> bool:
    return text.isascii() and text.isidentifier()


MAX_TOKEN_LENGTH = 1024

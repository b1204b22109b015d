"""A file's text and places in it. Offsets count code points; lines and columns start at 0."""

from __future__ import annotations

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple, Protocol


class Source:
    """Immutable text whose lines end in a line feed, whatever the file had."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _characters_before_line(self) -> list[int]:
        # Line feeds are left out, so that no Python code runs for each line.
        return list(accumulate(map(len, self.lines), initial=0))

    def line_start(self, line: int) -> int:
        return self._characters_before_line[line] + line

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(range(len(self.lines)), offset, key=self.line_start) - 1
        return line, offset - self.line_start(line)


class Span(NamedTuple):
    source: Source
    start: int
    end: int


class Located(Protocol):
    """Anything that has a range in the text being examined."""

    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


def unify_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")

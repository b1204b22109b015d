"""A file's text and places in it. Offsets count code points; lines and columns start at 0."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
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

    def edited(self, start: int, end: int, text: str) -> Source:
        """It splits only the lines that change."""
        result = Source(self.path, self.text[:start] + text + self.text[end:])
        (first, before), (last, after) = self.position(start), self.position(end)
        changed = self.lines[first][:before] + text + self.lines[last][after:]
        result.lines = self.lines.copy()
        result.lines[first : last + 1] = changed.split("\n")
        return result

    def blanked(self, ranges: Iterable[tuple[int, int]]) -> Source:
        """With spaces in these ranges."""
        parts, copied = [], 0
        for start, end in sorted(ranges):
            start, end = max(start, copied), max(end, copied)
            parts += [self.text[copied:start], blank(self.text[start:end])]
            copied = end
        return Excerpt(self, "".join([*parts, self.text[copied:]])) if parts else self


class Excerpt(Source):
    """A file with parts of it hidden or replaced. Its offsets and lines are those of the file."""

    def __init__(self, whole: Source, text: str) -> None:
        super().__init__(whole.path, text)
        self._whole = whole

    @cached_property
    def lines(self) -> list[str]:
        return self._whole.lines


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


def blank(text: str) -> str:
    return "\n".join([" " * len(line) for line in text.split("\n")])


def unify_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")

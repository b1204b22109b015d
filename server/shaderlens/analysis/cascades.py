"""Dropping the errors that follow from a mistake in another declaration, or just before them."""

from __future__ import annotations

from collections.abc import Iterator

from shaderlens.check.context import Checked
from shaderlens.diagnostics.codes import Code
from shaderlens.diagnostics.diagnostic import Problem
from shaderlens.languages.glsl.link import Part

_UNKNOWN_NAMES = (Code.UNDECLARED, Code.MEMBER)
_MISDECLARED = (Code.RESERVED_NAME, Code.MISUSED_NAME, Code.REDEFINITION)


def without_cascades(parts: list[Part], text: str) -> Iterator[tuple[int, Checked, Problem]]:
    lost, excused = 0, set()
    shadow = range(0)
    for base, checked in parts:
        lost += checked.may_lack_name
        for problem in checked.problems:
            start = base + problem.start
            if problem.code in _UNKNOWN_NAMES and lost and problem.token not in excused:
                excused.add(problem.token)
                lost -= 1
            if problem.code is Code.SYNTAX:
                is_echo, shadow = start in shadow, range(start, _end_of_next_line(text, start))
            else:
                is_builtin = problem.token.startswith("gl_") and problem.code in _MISDECLARED
                is_echo = (problem.code in _UNKNOWN_NAMES and problem.token in excused) or bool(
                    is_builtin and shadow
                )
            if not is_echo:
                yield base, checked, problem


def _end_of_next_line(text: str, offset: int) -> int:
    for _ in range(2):
        offset = text.find("\n", offset + 1, offset + 200) + 1 or offset
    return offset

"""Dropping the errors that follow from a mistake in another declaration, or just before them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from shaderlens.check.context import Checked, Part
from shaderlens.diagnostics.codes import Code
from shaderlens.diagnostics.diagnostic import Problem

_UNKNOWN_NAMES = (Code.UNDECLARED, Code.MEMBER)
_MISDECLARED = (Code.RESERVED_NAME, Code.MISUSED_NAME, Code.REDEFINITION)
_LONGEST_LINE = 200
_NEEDING_STORAGE = (Code.QUALIFIER, Code.TYPE)
_END_OF_BLOCK = r"\}\s*(\w*)\s*;"


def without_cascades(parts: list[Part], text: str) -> Iterator[tuple[int, Checked, Problem]]:
    lost, excused = 0, set[str]()
    shadow, last_syntax_error = range(0), None
    for base, checked in parts:
        lost += checked.may_lack_name
        for problem in _own_mistakes(checked, excused):
            code, token, start = problem.code, problem.token, base + problem.start
            if code in _UNKNOWN_NAMES and lost and token not in excused:
                excused.add(token)
                lost -= 1
            if code is Code.SYNTAX and last_syntax_error:
                if start in shadow and not _are_separate(last_syntax_error, problem):
                    continue
            elif code in _UNKNOWN_NAMES and token in excused:
                continue
            if code in _MISDECLARED and token.startswith("gl_") and last_syntax_error:
                continue
            if code is Code.LAYOUT and start in shadow and "\n" not in text[shadow.start : start]:
                continue
            if code is Code.SYNTAX:
                shadow, last_syntax_error = range(start, _end_of_next_line(text, start)), problem
            yield base, checked, problem


def _own_mistakes(checked: Checked, excused: set[str]) -> list[Problem]:
    """Without what follows from the head of a block, if that is damaged or lacks its storage."""
    problems, text = checked.problems, checked.text
    if checked.is_damaged and (
        tail := re.compile(_END_OF_BLOCK).match(text, max(text.rfind("}"), 0))
    ):
        excused.add(tail[1])  # The repair may have taken the block for a function.
        return [each for each in problems if each.start <= tail.start() or each.code is Code.SYNTAX]
    misplaced = [each for each in problems if each.reason.startswith("can only apply to '")]
    return [each for each in problems if not (misplaced and each.code in _NEEDING_STORAGE)]


def _are_separate(first: Problem, second: Problem) -> bool:
    """Two lines that each lack their last token are two mistakes, however close they are."""
    return first.reason == second.reason and "expected ';'" in first.reason


def _end_of_next_line(text: str, offset: int) -> int:
    for _ in range(2):
        offset = text.find("\n", offset + 1, offset + _LONGEST_LINE) + 1 or offset
    return offset

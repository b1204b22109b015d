"""Small changes that make broken text parse, and the way back from them."""

from __future__ import annotations

from typing import NamedTuple

from shaderlens.diagnostics.codes import Code
from shaderlens.diagnostics.diagnostic import Problem


class Repair(NamedTuple):
    start: int
    end: int
    text: str
    """What takes the range's place. `_` stands for a name or an expression that is missing."""
    problem: Problem

    @property
    def inserts(self) -> bool:
        return self.start == self.end

    def moved(self, distance: int) -> Repair:
        problem = self.problem
        problem = problem._replace(start=problem.start + distance, end=problem.end + distance)
        return Repair(self.start + distance, self.end + distance, self.text, problem)

    def applied_to(self, text: str) -> str:
        return text[: self.start] + self.text + text[self.end :]

    def before(self, offset: int) -> int:
        """Where an offset was before this repair. New text has no width there."""
        if offset < self.start + len(self.text):
            return min(offset, self.start)
        return offset - len(self.text) + self.end - self.start

    def before_end(self, offset: int) -> int:
        return (
            self.before(offset) if offset > self.start + len(self.text) else min(offset, self.start)
        )


def syntax_error(start: int, end: int, token: str, reason: str) -> Problem:
    return Problem(Code.SYNTAX, start, end, token, f"syntax error, {reason}")

"""The files of one stage, as one shader."""

from __future__ import annotations

from bisect import bisect_right
from itertools import accumulate

from shaderlens.analysis.result import Analysis
from shaderlens.check.context import DIALECT, REQUESTED
from shaderlens.diagnostics.codes import Code
from shaderlens.diagnostics.diagnostic import Diagnostic, Problem
from shaderlens.source.text import Span


class LinkedStage:
    """Its offsets count through the preprocessed texts of all its files, one after another."""

    def __init__(self, units: list[Analysis]) -> None:
        self.units = units
        self._starts = list(
            accumulate((len(each.preprocessed.text) + 1 for each in units), initial=0)
        )
        self._parts = [
            (start + base, checked)
            for start, unit in zip(self._starts, units)
            for base, checked in unit.parts
        ]
        self._values = {key: value for unit in units for key, value in unit.values.items()}
        self._values[REQUESTED] = tuple(
            name for unit in units for name in unit.values.get(REQUESTED, ())
        )
        self._values[DIALECT] = max((each.dialect for each in units), key=lambda each: each.version)
        self.linker = units[0].frontend.linker(self._parts, self._values, units[0].options)

    def span(self, offset: int) -> Span:
        return self.place(Problem(Code.LINK, offset, offset + 1, "", "")).span

    def place(self, problem: Problem) -> Diagnostic:
        index = bisect_right(self._starts, problem.start, hi=len(self.units)) - 1
        return self.units[index].preprocessed.map.place(problem, -self._starts[index])

"""One line of the results."""

from __future__ import annotations

from collections.abc import Callable
from statistics import median
from time import perf_counter
from typing import NamedTuple

Action = Callable[[], object]
_RUN = 20


class Row(NamedTuple):
    what: str
    input: str
    ours: float
    theirs: float
    goal: float | None = None


def seconds(action: Action) -> float:
    start = perf_counter()
    action()
    return perf_counter() - start


def in_turns(ours: Action, theirs: Action, count: int) -> tuple[float, float]:
    """The median time of each."""
    times = [(seconds(ours), seconds(theirs)) for _ in range(count)]
    return median(each[0] for each in times), median(each[1] for each in times)


def in_runs(ours: Action, theirs: Action, count: int) -> tuple[float, float]:
    """As `in_turns`, but each is repeated before the other has its turn, as while someone types."""
    times: tuple[list[float], list[float]] = [], []
    for done in range(0, count, _RUN):
        for own, action in zip(times, (ours, theirs)):
            own += [seconds(action) for _ in range(min(_RUN, count - done))]
    return median(times[0]), median(times[1])

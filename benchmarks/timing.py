"""One line of the results."""

from __future__ import annotations

from collections.abc import Callable
from statistics import median
from time import perf_counter
from typing import NamedTuple

Action = Callable[[], object]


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


def in_turns(ours: Action, theirs: Action, count: int, run: int = 1) -> tuple[float, float]:
    """The median time of each, which is repeated `run` times before the other has its turn."""
    times: tuple[list[float], list[float]] = [], []
    for done in range(0, count, run):
        for own, action in zip(times, (ours, theirs), strict=True):
            own += [seconds(action) for _ in range(min(run, count - done))]
    return median(times[0]), median(times[1])

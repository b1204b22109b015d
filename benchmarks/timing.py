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


def in_turns(ours: Action, theirs: Action, count: int) -> tuple[float, float]:
    """The median time of each."""
    times = [(seconds(ours), seconds(theirs)) for _ in range(count)]
    return median(each[0] for each in times), median(each[1] for each in times)

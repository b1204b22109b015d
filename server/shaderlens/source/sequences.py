"""How much two sequences have in common."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from itertools import takewhile


def common_start(one: Iterable[object], other: Iterable[object]) -> int:
    return sum(takewhile(bool, map(operator.eq, one, other)))


def common_ends(old: Sequence[object], new: Sequence[object]) -> tuple[int, int]:
    """How many are alike at the start and, of the rest, at the end."""
    start = common_start(old, new)
    return start, common_start(reversed(old[start:]), reversed(new[start:]))

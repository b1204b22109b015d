"""Cutting preprocessed text into top-level declarations, which are parsed one by one.

The text is first cut before each function definition. That is where parsing resynchronizes:
a missing `}` cannot swallow the functions after it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from shaderlens.syntax.braces import NOT_CODE, balance
from shaderlens.syntax.edits import Repair
from shaderlens.syntax.grammar import Cutting

_LANDMARK = re.compile(r";|\{|\}|" + NOT_CODE.pattern)
_VISIBLE = re.compile(r"\S")

Chunk = tuple[str, tuple[Repair, ...]]
"""A declaration or directive, with the repairs that balance its braces."""


def chunks_of(section: str, cutting: Cutting) -> Iterator[tuple[int, Chunk]]:
    repairs = balance(section)
    position = 0
    for end in _ends(section, repairs, cutting):
        if first := _VISIBLE.search(section, position, end):
            start = first.start()
            own = [repair for repair in repairs if position <= repair.start < end + repair.inserts]
            repairs = repairs[len(own) :]
            yield start, (section[start:end].rstrip(), tuple(each.moved(-start) for each in own))
        position = end


def _ends(section: str, repairs: list[Repair], cutting: Cutting) -> Iterator[int]:
    marks = [(mark.end(), mark[0]) for mark in _LANDMARK.finditer(section)]
    if repairs:
        removed = {repair.end for repair in repairs if not repair.inserts}
        marks = [mark for mark in marks if mark[0] not in removed]
        marks += [(repair.end, repair.text) for repair in repairs if repair.inserts]
        marks.sort(key=lambda mark: mark[0])
    depth = start = body = 0
    for end, mark in marks:
        if mark[0] == "#":
            complete = not depth and not _VISIBLE.search(section, start, end - len(mark))
        elif mark == "{":
            body = body if depth else end
            depth += 1
            complete = False
        else:
            depth -= mark == "}" and depth > 0
            complete = (
                not depth
                and mark in ";}"
                and cutting.is_complete(section, start, end, body if mark == "}" else None)
            )
        if complete:
            yield (start := end)
    yield len(section)

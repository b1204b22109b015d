"""Who calls a function, and whom it calls."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from shaderlens.analysis.result import Analysis
from shaderlens.ide.cursor import Cursor
from shaderlens.ide.index import declarations, index_of, place_of, span_of, text_of
from shaderlens.ide.macros import occurrence_at
from shaderlens.ide.navigation import definition, in_files
from shaderlens.ide.references import uses
from shaderlens.model import nodes
from shaderlens.model.symbols import Function
from shaderlens.project.project import Project
from shaderlens.project.shader import Result
from shaderlens.source.text import Span


class Caller(NamedTuple):
    name: str
    detail: str
    span: Span
    """Of its name."""
    calls: list[Span]


def function_at(cursor: Cursor) -> Caller | None:
    found, spans = occurrence_at(cursor), definition(cursor)
    if not (found and spans and isinstance(found[1].symbol, Function)):
        return None
    return Caller(cursor.word, cursor.vocabulary.spelling.prototype(found[1].symbol), spans[0], [])


def _enclosing(analysis: Analysis, base: int, start: int) -> nodes.Definition | None:
    part = analysis.part_at(base)
    bodies = [
        each
        for each in (part[1].items if part else ())
        if isinstance(each, nodes.Definition) and each.start <= start
    ]
    return max(bodies, key=lambda each: each.start, default=None)


def _grouped(calls: Iterable[tuple[Analysis, Function, Span, Span]]) -> list[Caller]:
    groups: dict[object, Caller] = {}
    for analysis, function, span, call in calls:
        group = groups.setdefault(
            place_of(span),
            Caller(text_of(span), analysis.frontend.spelling.prototype(function), span, []),
        )
        group.calls[:] = in_files([*group.calls, call])
    return [each for each in groups.values() if in_files([each.span])]


def incoming(cursor: Cursor, result: Result, project: Project) -> list[Caller]:
    return _grouped(
        (
            view.analysis,
            caller.function,
            span_of(view.analysis, base, caller),
            span_of(view.analysis, base, each),
        )
        for _, view, base, each, declares in uses(cursor, result, project)
        if each and not declares and (caller := _enclosing(view.analysis, base, each.start))
    )


def outgoing(cursor: Cursor) -> list[Caller]:
    analysis, found = cursor.analysis, occurrence_at(cursor)
    part = analysis.part_at(found[0]) if found else None
    if found is None or part is None:
        return []
    base, own = found[0], _enclosing(analysis, found[0], found[1].start)
    calls = [
        each
        for each in index_of(part[1]).occurrences
        if isinstance(each.node, nodes.Call) and _enclosing(analysis, base, each.start) is own
    ]
    return _grouped(
        (analysis, each.symbol, span_of(analysis, *targets[-1]), span_of(analysis, base, each))
        for each in calls
        if (targets := declarations(analysis, base, each))
    )

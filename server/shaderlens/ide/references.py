"""Every use of a name, in all the files that can see it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from shaderlens.ide.cursor import Cursor
from shaderlens.ide.index import Occurrence, declarations, kind_of_symbol, named, place_of, span_of
from shaderlens.ide.macros import macro_at, macro_uses, occurrence_at, written_at
from shaderlens.ide.navigation import in_files
from shaderlens.project.project import Project
from shaderlens.project.shader import Result, Shader, View
from shaderlens.source.files import path_key
from shaderlens.source.text import Span


class Use(NamedTuple):
    span: Span
    view: View
    base: int = 0
    occurrence: Occurrence | None = None
    """None for a macro."""
    declares: bool = False


def views_that_see(
    project: Project, result: Result, spans: Iterable[Span], name: str
) -> Iterator[View]:
    """The file's own, then those of each file that may include one of these places."""
    yield from result.views
    seen = {path_key(result.source.path)}
    pending = [span.source.path for span in spans]
    reached = set(map(path_key, pending))
    for path in pending:
        above = [
            each
            for each in project.workspace_of(result.source.path).includers(path)
            if path_key(each) not in reached
        ]
        reached.update(map(path_key, above))
        pending += above
        source = project.read(path)
        if source and path_key(path) not in seen and name in source.text:
            seen.add(path_key(path))
            yield from Shader(project, path).analyze(source).views


def uses(cursor: Cursor, result: Result, project: Project | None) -> list[Use]:
    """With no project, only what this file's analyses hold."""
    name, site, own = cursor.word, macro_at(cursor), occurrence_at(cursor)
    if site:
        spans = [site.span]
    else:
        declared = declarations(cursor.analysis, *own) if own else []
        spans = [span_of(cursor.analysis, *each) for each in declared]
    is_local = (
        own
        and kind_of_symbol(own[1].symbol) in ("variable", "parameter")
        and own[1].symbol.qualifiers.storage in ("local", "parameter")
    )
    views = (
        views_that_see(project, result, in_files(spans), name)
        if project and not is_local
        else result.views
    )
    places = set(map(place_of, spans))
    if site:
        return [each for view in views for each in _macro_uses(view, name, places)]
    return [each for view in views for each in _symbol_uses(view, name, places)] if own else []


def _macro_uses(view: View, name: str, places: set[tuple[str, int]]) -> Iterator[Use]:
    analysis = view.analysis
    defined = {
        place_of(each.span)
        for each in analysis.preprocessed.definitions.get(name, ())
        if each.macro
    }
    for span in macro_uses(analysis, name) if defined & places else ():
        yield Use(span, view, declares=place_of(span) in defined)


def _symbol_uses(view: View, name: str, places: set[tuple[str, int]]) -> Iterator[Use]:
    analysis, verdicts = view.analysis, {}
    for base, each in named(analysis, name):
        if each.key not in verdicts:
            own = {place_of(span_of(analysis, *one)) for one in declarations(analysis, base, each)}
            verdicts[each.key] = bool(own & places) or not (own or places)
        for span in (
            (written_at(analysis, base, each) or [span_of(analysis, base, each)])
            if verdicts[each.key]
            else ()
        ):
            yield Use(span, view, base, each, each.declares)


def distinct(found: Iterable[Use]) -> list[Use]:
    return list(
        {
            place_of(each.span): each for each in found if not each.span.source.path.startswith("<")
        }.values()
    )

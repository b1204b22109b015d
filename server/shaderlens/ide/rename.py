"""Renaming. The edits are tried first, and must leave every name meaning what it did."""

from __future__ import annotations

import os
from collections import Counter
from functools import cache
from operator import itemgetter
from typing import NamedTuple

from shaderlens.analysis.analyzer import Analyzer
from shaderlens.analysis.result import Analysis
from shaderlens.ide.cursor import Cursor
from shaderlens.ide.index import is_local, named, place_of, span_of_part, text_of
from shaderlens.ide.macros import macro_at, occurrence_at, words
from shaderlens.ide.navigation import declaration, in_files
from shaderlens.ide.references import Use, distinct, uses
from shaderlens.model.symbols import Variable
from shaderlens.preprocess.tokens import TOKEN, is_identifier
from shaderlens.project.project import Project
from shaderlens.project.shader import Result, View
from shaderlens.source.files import FileProvider, path_key
from shaderlens.source.text import Excerpt, Source, Span


class RenameError(Exception):
    """Its text is for the user."""


class Renaming(NamedTuple):
    spans: list[Span]
    warning: str


def require_renamable(cursor: Cursor) -> None:
    site = macro_at(cursor)
    if not site and not occurrence_at(cursor) and cursor.word not in cursor.vocabulary.names():
        raise RenameError("There is no declared name here.")
    if (
        cursor.word.startswith("gl_")
        or not declaration(cursor)
        or not (site or occurrence_at(cursor))
    ):
        raise RenameError(f"`{cursor.word}` is built in, or comes from the engine.")


def rename(cursor: Cursor, result: Result, project: Project, new: str) -> Renaming:
    require_renamable(cursor)
    old = cursor.word
    if (
        not is_identifier(new)
        or new.startswith("gl_")
        or cursor.vocabulary.names().get(new) in ("keyword", "type")
    ):
        raise RenameError(f"`{new}` cannot be a name.")
    found = uses(cursor, result, project)
    if pasted := next((each.span for each in found if text_of(each.span) != old), None):
        raise RenameError(f"At {_shown(pasted)}, a macro makes `{old}` by pasting tokens.")
    spans = [each.span for each in distinct(found)]
    views = list({id(each.view): each.view for each in found}.values())
    edited = _edited(project, spans, new)
    for view in views if new != old else ():
        if reason := _difference(
            view.analysis, _analysed_again(project, view, edited, spans, new), old, new
        ):
            raise RenameError(f"`{old}` cannot become `{new}`: {reason}")
    unproven = [] if macro_at(cursor) else _in_inactive_text(views, found, old)
    places = ", ".join(map(_shown, unproven[:5]))
    warning = f"`{old}` is also in inactive branches, and was not renamed there: {places}."
    return Renaming(spans, warning * bool(unproven))


def _shown(span: Span) -> str:
    return f"{os.path.basename(span.source.path)}:{span.source.position(span.start)[0] + 1}"


def _replaced(source: Source, spans: list[Span], new: str) -> Source:
    parts, copied = [], 0
    for _, start, end in sorted(
        (each for each in spans if path_key(each.source.path) == path_key(source.path)),
        key=itemgetter(1),
    ):
        if source.text[start:end].strip():
            parts += [source.text[copied:start], new]
            copied = end
    text = "".join([*parts, source.text[copied:]])
    return (
        Excerpt(Source(source.path, text), text)
        if isinstance(source, Excerpt)
        else Source(source.path, text)
    )


def _edited(project: Project, spans: list[Span], new: str) -> FileProvider:
    return cache(lambda path: (source := project.read(path)) and _replaced(source, spans, new))


def _analysed_again(
    project: Project, view: View, read: FileProvider, spans: list[Span], new: str
) -> Analysis:
    before = view.analysis
    analyzer = Analyzer(before.options, read, project.workspace_of(before.source.path).find)
    return analyzer.analyze(_replaced(before.source, spans, new))


def _meanings(analysis: Analysis, *names: str) -> list[int]:
    """For each occurrence of these names, the number of the first that means the same."""
    found = sorted(
        (base + each.start, id(each.key) if isinstance(each.key, Variable) else str(each.key))
        for name in names
        for base, each in named(analysis, name)
    )
    firsts: dict[object, int] = {}
    return [firsts.setdefault(key, number) for number, (_, key) in enumerate(found)]


def _difference(before: Analysis, after: Analysis, old: str, new: str) -> str:
    known = Counter(each.code for each in before.diagnostics)
    for each in after.diagnostics:
        known[each.code] -= 1
        if known[each.code] < 0:
            return f"at {_shown(each.span)}, {each.message}"
    if new in before.preprocessed.definitions:
        return "a macro has that name."
    sizes = [len(TOKEN.findall(each.preprocessed.text)) for each in (before, after)]
    if _meanings(before, old, new) != _meanings(after, old, new) or sizes[0] != sizes[1]:
        return "a use would then mean something else."
    return ""


def _in_inactive_text(views: list[View], found: list[Use], name: str) -> list[Span]:
    """What no stage or variant reads. For a local variable, only in its function."""
    proven = {place_of(each.span) for each in found}
    symbol = found[0].occurrence.symbol if found and found[0].occurrence else None
    suspects = []
    for analysis in (each.analysis for each in views):
        part = analysis.part_at(found[0].base) if is_local(symbol) else None
        function = span_of_part(analysis, part) if part else None
        for source in analysis.preprocessed.sources():
            branches = analysis.preprocessed.inactive(source)
            suspects += [
                span
                for span in (
                    words(analysis, source, name)
                    if branches and not (function and function.source is not source)
                    else ()
                )
                if any(each.start <= span.start < each.end for each in branches)
                and (not function or function.start <= span.start < function.end)
            ]
    return [each for each in in_files(suspects) if place_of(each) not in proven]

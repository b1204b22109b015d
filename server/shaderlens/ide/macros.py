"""Macros, and the names that come out of them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from shaderlens.analysis.result import Analysis
from shaderlens.ide.cursor import Cursor
from shaderlens.ide.index import Occurrence, named, span_of, text_of
from shaderlens.preprocess.output import MacroSite
from shaderlens.preprocess.tokens import IDENTIFIER
from shaderlens.source.text import Source, Span


def macro_at(cursor: Cursor) -> MacroSite | None:
    """The definition that the word under the cursor stands for."""
    output = cursor.analysis.preprocessed
    sites = output.definitions.get(cursor.word, ())
    if not sites or cursor.word in parameters_around(cursor):
        return None
    here = output.order_of(cursor.source, cursor.span.start)
    earlier = [each for each in sites if each.order <= here]
    if cursor.is_in_directive or _definition_around(cursor):
        return next((each for each in (*reversed(earlier), *sites) if each.macro), None)
    site = earlier[-1] if earlier else None
    is_called = cursor.code[cursor.span.end : cursor.span.end + 200].lstrip().startswith("(")
    return site if site and site.macro and (site.macro.parameters is None or is_called) else None


def _definition_around(cursor: Cursor) -> MacroSite | None:
    if (
        not cursor.is_in_directive
        and "\\\n" not in cursor.source.text[max(cursor.offset - 400, 0) : cursor.offset]
    ):
        return None
    for sites in cursor.analysis.preprocessed.definitions.values():
        for site in sites:
            if (
                site.macro
                and site.span.source is cursor.source
                and site.span.end < cursor.offset <= whole(site).end
            ):
                return site
    return None


def parameters_around(cursor: Cursor) -> Sequence[str]:
    site = _definition_around(cursor)
    return (site and site.macro and site.macro.parameters) or ()


def whole(site: MacroSite) -> Span:
    """From its name to the end of its body."""
    source, start, end = site.span
    if site.macro and site.macro.body:
        end = site.base + site.macro.body[-1].end
    elif site.macro and site.macro.parameters is not None:
        end = source.text.index(")", end) + 1
    return Span(source, start, end)


def written_at(analysis: Analysis, base: int, occurrence: Occurrence) -> list[Span]:
    """Where its name is written, which may be in a macro's body. Nowhere, if it was pasted."""
    span, definitions = span_of(analysis, base, occurrence), analysis.preprocessed.definitions
    if text_of(span) == occurrence.name:
        return [span]
    here = analysis.preprocessed.order_of(span.source, span.start)
    names, found = list(dict.fromkeys(IDENTIFIER.findall(text_of(span)))), []
    for name in names:
        site = next(
            (each for each in reversed(definitions.get(name, ())) if each.order <= here), None
        )
        if site is None or site.macro is None:
            continue
        for token in site.macro.body:
            if token.text in (site.macro.parameters or ()):
                continue
            if token.text == occurrence.name:
                found.append(Span(site.span.source, site.base + token.start, site.base + token.end))
            elif token.text in definitions and token.text not in names:
                names.append(token.text)
    return found


def occurrence_at(cursor: Cursor) -> tuple[int, Occurrence] | None:
    """For a word in a macro's body, the first that it becomes."""
    own = cursor.occurrence
    if own or not cursor.word or not _definition_around(cursor):
        return own
    analysis = cursor.analysis
    return next(
        (
            each
            for each in named(analysis, cursor.word)
            if cursor.span in written_at(analysis, *each)
        ),
        None,
    )


def words(analysis: Analysis, source: Source, name: str) -> list[Span]:
    """Wherever a name is written in a file, but for comments and strings."""
    found = re.finditer(
        rf'"[^"\n]*"|#\s*include.*|\b({re.escape(name)})\b', analysis.preprocessed.code_of(source)
    )
    return [Span(source, *each.span()) for each in found if each[1]]


def macro_uses(analysis: Analysis, name: str) -> Iterator[Span]:
    """With those in inactive branches, which are the same text whatever is defined."""
    for source in analysis.preprocessed.sources():
        for span in words(analysis, source, name) if name in source.text else ():
            if name not in parameters_around(Cursor(analysis, source, span.end)):
                yield span

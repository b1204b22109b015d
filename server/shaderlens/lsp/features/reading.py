"""Hover, and finding one's way through the code."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from lsprotocol import types

from shaderlens.ide import calls, navigation, symbols
from shaderlens.ide.calls import Caller
from shaderlens.ide.cursor import Cursor
from shaderlens.ide.hover import hover
from shaderlens.ide.references import Use, distinct, uses
from shaderlens.ide.symbols import Symbol, outline
from shaderlens.lsp.markup import markup
from shaderlens.lsp.progress import progress
from shaderlens.lsp.registry import feature
from shaderlens.lsp.server import Server
from shaderlens.lsp.session import in_slices
from shaderlens.project.project import Project, is_config
from shaderlens.project.shader import Shader
from shaderlens.source.files import path_key
from shaderlens.source.text import Span

SYMBOL_KINDS = {
    **dict.fromkeys(("macro", "constant"), types.SymbolKind.Constant),
    **dict.fromkeys(("struct", "type"), types.SymbolKind.Struct),
    **{
        name: types.SymbolKind[name.title()]
        for name in ("variable", "function", "method", "field", "namespace")
    },
}
_MOST_SYMBOLS = 500


@feature(types.TEXT_DOCUMENT_HOVER)
async def _hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    cursor = await ls.cursor(params)
    found = hover(cursor) if cursor else None
    if not (cursor and found):
        return None
    return types.Hover(
        markup(ls, found, cursor.analysis.options.language, "hover.content_format"),
        ls.range(found.span),
    )


def _going(find: Callable[[Cursor], list[Span]]) -> Callable[..., Any]:
    async def handle(ls: Server, params: types.DefinitionParams) -> list[types.Location] | None:
        cursor = await ls.cursor(params)
        return [ls.location(each) for each in (find(cursor) if cursor else ())] or None

    return handle


feature(types.TEXT_DOCUMENT_DEFINITION)(_going(navigation.definition))
feature(types.TEXT_DOCUMENT_DECLARATION)(_going(navigation.declaration))
feature(types.TEXT_DOCUMENT_TYPE_DEFINITION)(_going(navigation.type_definition))


async def _uses(ls: Server, params: Any, project: Project | None) -> list[Use]:
    result = await ls.session.result(params.text_document.uri)
    cursor = ls.cursor_in(result, params.position)
    return distinct(uses(cursor, result, project)) if cursor and result else []


@feature(types.TEXT_DOCUMENT_REFERENCES)
async def _references(ls: Server, params: types.ReferenceParams) -> list[types.Location]:
    found = await _uses(ls, params, ls.session.project)
    return [
        ls.location(each.span)
        for each in found
        if params.context.include_declaration or not each.declares
    ]


@feature(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT)
async def _highlights(
    ls: Server, params: types.DocumentHighlightParams
) -> list[types.DocumentHighlight]:
    kinds = types.DocumentHighlightKind.Read, types.DocumentHighlightKind.Write
    return [
        types.DocumentHighlight(
            ls.range(each.span),
            kinds[each.declares or bool(each.occurrence and each.occurrence.writes)],
        )
        for each in await _uses(ls, params, None)
        if ls.session.uri_of(each.span.source) == params.text_document.uri
    ]


def _item(ls: Server, caller: Caller) -> types.CallHierarchyItem:
    at = ls.location(caller.span)
    return types.CallHierarchyItem(
        caller.name, types.SymbolKind.Function, at.uri, at.range, at.range, detail=caller.detail
    )


@feature(types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY)
async def _function(
    ls: Server, params: types.CallHierarchyPrepareParams
) -> list[types.CallHierarchyItem] | None:
    cursor = await ls.cursor(params)
    found = calls.function_at(cursor) if cursor else None
    return [_item(ls, found)] if found else None


@feature(types.CALL_HIERARCHY_INCOMING_CALLS)
async def _incoming(
    ls: Server, params: types.CallHierarchyIncomingCallsParams
) -> list[types.CallHierarchyIncomingCall]:
    result = await ls.session.result_of(params.item.uri)
    cursor = ls.cursor_in(result, params.item.selection_range.start)
    found = calls.incoming(cursor, result, ls.session.project) if cursor and result else []
    return [
        types.CallHierarchyIncomingCall(_item(ls, each), list(map(ls.range, each.calls)))
        for each in found
    ]


@feature(types.CALL_HIERARCHY_OUTGOING_CALLS)
async def _outgoing(
    ls: Server, params: types.CallHierarchyOutgoingCallsParams
) -> list[types.CallHierarchyOutgoingCall]:
    result = await ls.session.result_of(params.item.uri)
    cursor = ls.cursor_in(result, params.item.selection_range.start)
    found = calls.outgoing(cursor) if cursor else []
    return [
        types.CallHierarchyOutgoingCall(_item(ls, each), list(map(ls.range, each.calls)))
        for each in found
    ]


def _information(ls: Server, symbol: Symbol, container: str) -> types.SymbolInformation:
    return types.SymbolInformation(
        ls.location(symbol.span),
        symbol.name,
        SYMBOL_KINDS[symbol.kind],
        container_name=container or None,
    )


@feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
async def _outline(
    ls: Server, params: types.DocumentSymbolParams
) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
    def nested(each: Symbol) -> types.DocumentSymbol:
        children = [nested(child) for child in each.children]
        return types.DocumentSymbol(
            each.name,
            SYMBOL_KINDS[each.kind],
            ls.range(each.whole),
            ls.range(each.span),
            each.detail,
            children=children,
        )

    result = await ls.session.result(params.text_document.uri)
    found = outline(result) if result else []
    if ls.client_has("text_document.document_symbol.hierarchical_document_symbol_support"):
        return [nested(each) for each in found]
    return [_information(ls, *each) for each in symbols.flattened(found)]


@feature(types.WORKSPACE_SYMBOL)
async def _workspace_symbols(
    ls: Server, params: types.WorkspaceSymbolParams
) -> list[types.SymbolInformation]:
    """Only a file whose text could hold such a name is analysed."""
    session, project = ls.session, ls.session.project
    fits = re.compile(
        "".join(
            rf"[^\W{each}]*+{each}" if at else each
            for at, each in enumerate(re.findall(r"\w", params.query[:64]))
        ),
        re.IGNORECASE,
    ).search
    paths = [
        each
        for root in project.roots
        for each in project.shaders_among(project.workspace(root).paths)
    ]
    keys = {
        path_key(each): each
        for each in (*paths, *(each.source.path for each in session.documents.values()))
    }
    found: list[types.SymbolInformation] = []
    async with progress(ls, params.work_done_token, "Indexing shaders", len(keys)) as advance:
        for key, path in keys.items():
            own = session.outlines.get(key)
            source = session.read(path) if own is None else None
            if source and fits(source.text) and not is_config(path):
                result = await in_slices(
                    Shader(project, path, may_use_includer=False).steps(source, "")
                )
                own = list(symbols.flattened(outline(result)))
                if session.read(path) is source:  # It may have been edited meanwhile.
                    session.outlines[key] = own
            found += [_information(ls, *each) for each in own or () if fits(each[0].name)]
            await advance()
            if len(found) >= _MOST_SYMBOLS and not params.query:
                break
    return sorted(
        found, key=lambda each: (params.query.lower() not in each.name.lower(), len(each.name))
    )[:_MOST_SYMBOLS]


@feature(types.TEXT_DOCUMENT_DOCUMENT_LINK)
async def _links(ls: Server, params: types.DocumentLinkParams) -> list[types.DocumentLink]:
    result = await ls.session.result(params.text_document.uri)
    found = {
        span.start: (span, target)
        for view in (result.views if result else ())
        for span, target in navigation.links(view.analysis, view.source)
    }
    return [
        types.DocumentLink(ls.range(span), ls.session.uri_of(target))
        for span, target in found.values()
    ]

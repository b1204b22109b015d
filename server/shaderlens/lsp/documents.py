"""Open documents. pygls's own store splits lines where the protocol does not, and slowly."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence

from lsprotocol import types
from pygls.uris import to_fs_path

from shaderlens.analysis.analyzer import Analyzer
from shaderlens.analysis.result import Analysis
from shaderlens.lsp.positions import to_offset
from shaderlens.source.files import path_key
from shaderlens.source.text import Source, unify_line_ends


class Document:
    analyzer: Analyzer
    work: asyncio.Task[Analysis] | None = None
    """The analysis of the current text, finished or not."""

    def __init__(self, item: types.TextDocumentItem) -> None:
        self.uri = item.uri
        self.version = item.version
        path = to_fs_path(item.uri)
        self.is_file = path is not None
        self.source = Source(path or item.uri, unify_line_ends(item.text))
        self.key = path_key(self.source.path)

    def edit(self, changes: Sequence[types.TextDocumentContentChangeEvent], encoding: str) -> None:
        for change in changes:
            source, text = self.source, unify_line_ends(change.text)
            if isinstance(change, types.TextDocumentContentChangePartial):
                ends = change.range.start, change.range.end
                start, end = sorted(to_offset(source, each, encoding) for each in ends)
                text = source.text[:start] + text + source.text[end:]
            self.source = Source(source.path, text)

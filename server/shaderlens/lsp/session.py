"""Keeping the analysis of each open document current."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable
from time import perf_counter

from shaderlens.analysis.analyzer import Analyzer
from shaderlens.analysis.result import Analysis
from shaderlens.lsp.documents import Document
from shaderlens.project.file_names import options_for
from shaderlens.source.files import from_disk, path_key
from shaderlens.source.text import Source
from shaderlens.target.options import Options

_SLICE = 0.01
"""Seconds that an analysis may run before other messages get their turn."""


class Session:
    def __init__(self, publish: Callable[[Document, Analysis], None]) -> None:
        self.documents: dict[str, Document] = {}
        self._options = Options()
        self._publish = publish

    def configure(self, options: Options) -> None:
        if options != self._options:
            self._options = options
            for document in list(self.documents.values()):
                self.open(document)

    def open(self, document: Document) -> None:
        self.close(document.uri)
        document.analyzer = Analyzer(options_for(document.source.path, self._options), self.read)
        self.documents[document.uri] = document
        self.changed(document)

    def close(self, uri: str) -> None:
        if document := self.documents.pop(uri, None):
            if document.work:
                document.work.cancel()
            self.file_changed(document.key)

    def changed(self, document: Document) -> None:
        self._restart(document)
        self.file_changed(document.key)

    def file_changed(self, key: str) -> None:
        for document in self.documents.values():
            if key in document.analyzer.consulted:
                self._restart(document)

    def read(self, path: str) -> Source | None:
        """An open buffer wins over the disk."""
        key = path_key(path)
        opened = (each.source for each in self.documents.values() if each.key == key)
        return next(opened, None) or from_disk(path)

    async def analysis(self, uri: str) -> Analysis | None:
        """Of the newest text. None if the document is not open."""
        while (document := self.documents.get(uri)) and (work := document.work):
            await asyncio.wait([work])
            if work is document.work and not work.cancelled():
                return work.result()
        return None

    def _restart(self, document: Document) -> None:
        if document.work:
            document.work.cancel()
        document.work = asyncio.create_task(self._analyze(document))
        document.work.add_done_callback(_log_failure)

    async def _analyze(self, document: Document) -> Analysis:
        steps = document.analyzer.steps(document.source)
        deadline = perf_counter() + _SLICE
        while (step := next(steps)) is None:
            if perf_counter() > deadline:
                await asyncio.sleep(0)
                deadline = perf_counter() + _SLICE
        self._publish(document, step)
        return step


def _log_failure(work: asyncio.Task[Analysis]) -> None:
    if not work.cancelled() and (error := work.exception()):
        logging.getLogger(__name__).error("analysis failed", exc_info=error)

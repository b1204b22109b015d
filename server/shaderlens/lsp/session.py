"""Keeping the analysis of each open document current."""

from __future__ import annotations

import asyncio
import logging
import os
from collections.abc import Callable, Iterator
from functools import lru_cache
from time import perf_counter
from typing import TypeVar

from pygls.uris import from_fs_path, to_fs_path

from shaderlens.analysis.steps import PausedCollector
from shaderlens.ide.symbols import Symbol
from shaderlens.lsp.documents import Document
from shaderlens.project.project import Project, is_config
from shaderlens.project.shader import Result, Shader
from shaderlens.source.files import from_disk, path_key, stamp_of
from shaderlens.source.text import Source

_SLICE = 0.01
"""Seconds that work may run before other messages get their turn."""
_MOST_KEPT_FILES = 512
T = TypeVar("T")


async def in_slices(steps: Iterator[T | None]) -> T:
    """Runs work that yields None until it has its result. It can be cancelled between slices."""
    deadline = perf_counter() + _SLICE
    while (step := next(steps)) is None:
        if perf_counter() > deadline:
            await asyncio.sleep(0)
            deadline = perf_counter() + _SLICE
    return step


class Session:
    def __init__(self, publish: Callable[[Document, Result], None]) -> None:
        self.documents: dict[str, Document] = {}
        self.project = Project(read=self.read)
        self.outlines: dict[str, list[tuple[Symbol, str]]] = {}
        """Of the files of the workspace, by key."""
        self._by_key: dict[str, Document] = {}
        self._publish = publish
        self._from_disk = lru_cache(maxsize=_MOST_KEPT_FILES)(lambda path, _: from_disk(path))

    def open(self, document: Document) -> None:
        self.close(document.uri)
        document.shader = Shader(self.project, document.source.path, document.language)
        self.documents[document.uri] = self._by_key[document.key] = document
        self.project.notice(document.source.path)
        self.changed(document)

    def close(self, uri: str) -> None:
        if document := self.documents.pop(uri, None):
            self._by_key.pop(document.key, None)
            if document.work:
                document.work.cancel()
            self.file_changed(document.key)

    def changed(self, document: Document) -> None:
        if self.project.has_stale_config(document.source.path):
            self.everything_changed()
        self.restart(document)
        self.file_changed(document.key)

    def file_changed(self, key: str) -> None:
        self.project.forget(key)
        self.outlines.pop(key, None)
        for document in self.documents.values():
            if is_config(key) or (key in document.shader.consulted and key != document.key):
                self.restart(document)

    def everything_changed(self) -> None:
        self.project.forget()
        self.outlines.clear()
        for document in self.documents.values():
            self.restart(document)

    def read(self, path: str) -> Source | None:
        """An open buffer wins over the disk."""
        if opened := self._by_key.get(path_key(path)):
            return opened.source
        stamp = stamp_of(path)
        return self._from_disk(path, stamp) if stamp else None

    def uri_of(self, source: Source) -> str:
        opened = self._by_key.get(path_key(source.path))
        return opened.uri if opened else from_fs_path(os.path.abspath(source.path)) or ""

    async def result(self, uri: str) -> Result | None:
        """Of the newest text. None if the document is not an open shader."""
        while (document := self.documents.get(uri)) and (work := document.work):
            if not work.done():
                await asyncio.wait([work])
            if work is document.work and not work.cancelled():
                return work.result()
        return None

    async def result_of(self, uri: str) -> Result | None:
        """Also of a file that is not open."""
        path = None if uri in self.documents else to_fs_path(uri)
        source = self.read(path) if path else None
        return (
            await in_slices(Shader(self.project, source.path).steps(source, ""))
            if source
            else await self.result(uri)
        )

    def restart(self, document: Document) -> None:
        if document.work:
            document.work.cancel()
        if not is_config(document.key):
            document.work = asyncio.create_task(self._analyze(document))
            document.work.add_done_callback(_log_failure)

    async def _analyze(self, document: Document) -> Result:
        with PausedCollector():
            result = await in_slices(document.shader.steps(document.source, document.variant))
            self._publish(document, result)
            document.published = result
        return result


def _log_failure(work: asyncio.Task[Result]) -> None:
    if not work.cancelled() and (error := work.exception()):
        logging.getLogger(__name__).error("analysis failed", exc_info=error)

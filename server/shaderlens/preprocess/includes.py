"""Finding included files, and keeping their pieces from one run to the next."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator

from shaderlens.diagnostics.codes import Code
from shaderlens.diagnostics.diagnostic import ProblemError
from shaderlens.incremental.pieces import Cut
from shaderlens.preprocess.pieces import Cutter, Piece
from shaderlens.source.files import FileProvider, path_key
from shaderlens.source.text import Source
from shaderlens.target.options import Options

_HEADER_NAME = re.compile(r'\s*("([^"\n]+)"|<([^>\n]+)>)\s*')


Finder = Callable[[str, str], str | None]
"""Gives the path for a name and its includer's path, when the usual places do not have it."""


class Files:
    """The files of one run."""

    def __init__(
        self,
        provider: FileProvider,
        find: Finder,
        options: Options,
        cutter: Cutter,
        cuts: dict[str, Cut[Piece]],
    ) -> None:
        self.consulted: dict[str, Source | None] = {}
        """Every path that was tried, by `path_key`."""
        self._provider = provider
        self._find = find
        self._options = options
        self._cutter = cutter
        self._cuts = cuts

    def pieces_of(self, source: Source) -> list[Piece]:
        return self._cutter.recut(self._cuts.setdefault(source.path, Cut()), source.text)

    def resolve(self, directive: Piece, includer: Source) -> tuple[Source | None, int, int]:
        """The file that an `#include` names, or None for an engine's own, and the name's range."""
        header = _HEADER_NAME.fullmatch(directive.clean, directive.directive_end)
        if header is None:
            reason = "must be followed by a header name"
            raise ProblemError(
                Code.INCLUDE, directive.hash, directive.directive_end, "#include", reason
            )
        name = (header[2] or header[3]).replace("\\", "/")
        for path in map(os.path.normpath, self._candidates(name, includer.path, bool(header[2]))):
            key = path_key(path)
            if key not in self.consulted:
                self.consulted[key] = self._provider(path)
            if source := self.consulted[key]:
                return source, *header.span(1)
        if self._options.optional_includes and re.search(self._options.optional_includes, name):
            return None, *header.span(1)
        reason = f"Could not process include directive for header name: {name}"
        raise ProblemError(Code.INCLUDE, *header.span(1), "#include", reason)

    def _candidates(self, name: str, includer: str, is_quoted: bool) -> Iterator[str]:
        beside, paths = os.path.dirname(includer), self._options.include_paths
        for folder in (beside, *paths) if is_quoted else (*paths, beside):
            yield os.path.join(folder, name)
        for start, folder in self._options.virtual_roots:
            if name.startswith(prefix := start.rstrip("/") + "/"):
                yield os.path.join(folder, name.removeprefix(prefix).lstrip("/"))
        yield from filter(None, [self._find(name, includer)])

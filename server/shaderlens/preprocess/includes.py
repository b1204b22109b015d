"""Finding included files, and keeping their pieces from one run to the next."""

from __future__ import annotations

import os
import re

from shaderlens.diagnostics.codes import Code
from shaderlens.diagnostics.diagnostic import ProblemError
from shaderlens.preprocess.pieces import Cutter, Piece
from shaderlens.source.files import FileProvider, path_key
from shaderlens.source.text import Source

_HEADER_NAME = re.compile(r'\s*("([^"\n]+)"|<([^>\n]+)>)\s*')


class Files:
    """The files of one run."""

    def __init__(
        self,
        provider: FileProvider,
        search_paths: tuple[str, ...],
        cutter: Cutter,
        pieces: dict[str, list[Piece]],
    ) -> None:
        self.consulted: dict[str, Source | None] = {}
        """Every path that was tried, by `path_key`."""
        self._provider = provider
        self._search_paths = search_paths
        self._cutter = cutter
        self._pieces = pieces

    def pieces_of(self, source: Source) -> list[Piece]:
        pieces = self._cutter.recut(self._pieces.get(source.path, []), source.text)
        self._pieces[source.path] = pieces
        return pieces

    def resolve(self, directive: Piece, includer: Source) -> tuple[Source, int, int]:
        """Returns the file that an `#include` names, and the range of that name."""
        header = _HEADER_NAME.fullmatch(directive.clean, directive.directive_end)
        if header is None:
            reason = "must be followed by a header name"
            raise ProblemError(
                Code.INCLUDE, directive.hash, directive.directive_end, "#include", reason
            )
        name = (header[2] or header[3]).replace("\\", "/")
        beside = os.path.dirname(includer.path)
        folders = (beside, *self._search_paths) if header[2] else (*self._search_paths, beside)
        for folder in folders:
            path = os.path.normpath(os.path.join(folder, name))
            key = path_key(path)
            if key not in self.consulted:
                self.consulted[key] = self._provider(path)
            if source := self.consulted[key]:
                return source, *header.span(1)
        reason = f"Could not process include directive for header name: {name}"
        raise ProblemError(Code.INCLUDE, *header.span(1), "#include", reason)

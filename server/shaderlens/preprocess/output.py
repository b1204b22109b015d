"""What a run of the preprocessor produces."""

from __future__ import annotations

from shaderlens.diagnostics.diagnostic import Diagnostic
from shaderlens.preprocess.macros import Macro
from shaderlens.preprocess.source_map import Fragment, Inclusion, Placement, SourceMap
from shaderlens.source.text import Source, Span
from shaderlens.target.feature import Feature


class Output:
    """Comments are blank in the text. The only directives left are those that the checker needs."""

    def __init__(self, main: Source) -> None:
        self.text = ""
        self.diagnostics: list[Diagnostic] = []
        self.uses: list[tuple[Feature, int, Inclusion, int, int]] = []
        """Features that an `#extension` line may allow, with their places in output and source."""
        self.consulted: dict[str, Source | None] = {}
        self.definitions: dict[str, tuple[Macro, Span]] = {}
        """The last definition of each macro."""
        self.renumberings: list[tuple[Source, int, str, int]] = []
        """For each `#line`: its file, where it ends, the name that it gives and what it adds."""
        self.size = 0
        self._parts: list[str] = []
        self._placements: list[Placement] = []
        self.map = SourceMap(main, self._placements)

    def add(self, fragment: Fragment, inclusion: Inclusion, base: int) -> None:
        self._placements.append((self.size, fragment, inclusion, base))
        self._parts.append(fragment.text)
        self.size += len(fragment.text)
        for problem in fragment.problems:
            self.diagnostics.append(inclusion.place(problem, base))

    def numbered(self, span: Span) -> tuple[str, int]:
        """The name, if any, and the line number that `#line` gives to a place."""
        before = (
            each[2:]
            for each in reversed(self.renumberings)
            if each[0] is span.source and each[1] <= span.start
        )
        name, shift = next(before, ("", 0))
        return name.strip('"'), span.source.position(span.start)[0] + 1 + shift

    def skip(self, line_feeds: str) -> None:
        self._parts.append(line_feeds)
        self.size += len(line_feeds)

    def join(self) -> None:
        self.text = "".join(self._parts)

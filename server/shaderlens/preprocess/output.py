"""What a run of the preprocessor produces."""

from __future__ import annotations

from shaderlens.diagnostics.diagnostic import Diagnostic
from shaderlens.preprocess.source_map import Fragment, Inclusion, Placement, SourceMap
from shaderlens.source.text import Source
from shaderlens.target.feature import Feature


class Output:
    """Comments are blank in the text. The only directives left are those that the checker needs."""

    def __init__(self, main: Source) -> None:
        self.text = ""
        self.diagnostics: list[Diagnostic] = []
        self.uses: dict[Feature, tuple[Inclusion, int, int]] = {}
        """The first use of each feature that an `#extension` line may yet allow."""
        self.consulted: dict[str, Source | None] = {}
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

    def skip(self, line_feeds: str) -> None:
        self._parts.append(line_feeds)
        self.size += len(line_feeds)

    def join(self) -> None:
        self.text = "".join(self._parts)

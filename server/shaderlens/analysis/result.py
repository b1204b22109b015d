"""The result of analysing one version of a file."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Mapping
from functools import cached_property
from operator import itemgetter
from typing import Any

from shaderlens.analysis.diagnosis import Diagnosis
from shaderlens.analysis.programs import assemble
from shaderlens.check.context import DIALECT
from shaderlens.diagnostics.diagnostic import Diagnostic
from shaderlens.languages.glsl import state
from shaderlens.languages.glsl.link import Linker, Part
from shaderlens.model.program import Program
from shaderlens.preprocess.output import Output
from shaderlens.source.text import Source
from shaderlens.target.dialect import Dialect
from shaderlens.target.extensions import spirv_version_for
from shaderlens.target.options import TARGETS, Options, Target


class Analysis:
    def __init__(
        self,
        source: Source,
        options: Options,
        output: Output,
        parts: list[Part],
        values: Mapping[str, Any],
    ) -> None:
        self.source = source
        self.options = options
        self.preprocessed = output
        self.parts = parts
        self.values = values
        """The environment after the last declaration."""
        self.dialect: Dialect = values[DIALECT]
        self.linker = Linker(parts, values, self.dialect, options.entry)
        self.diagnosis = Diagnosis(options, output, parts, values, self.linker)

    @cached_property
    def diagnostics(self) -> list[Diagnostic]:
        return self.diagnosis.complete(is_whole=False)

    def program(self) -> Program:
        """If the shader has errors, its tree has invalid nodes that no emitter may be given."""
        return assemble(self.parts, self.linker, self.dialect, self.options.entry, self.values)

    def inferred_target(self) -> Target:
        """The oldest Vulkan that has what the shader's extensions need."""
        needed = max(map(spirv_version_for, self.values.get(state.REQUESTED, ())), default=(1, 0))
        return next(each for each in TARGETS.values() if each.spirv_version >= needed)

    def part_at(self, offset: int) -> Part | None:
        """The declaration at or before an offset in the preprocessed text."""
        index = bisect_right(self.parts, offset, key=itemgetter(0))
        return self.parts[index - 1] if index else None

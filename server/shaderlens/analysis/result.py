"""The result of analysing one version of a file."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from functools import cached_property
from operator import itemgetter
from typing import Any

from shaderlens.analysis.cascades import without_cascades
from shaderlens.analysis.notes import notes_for
from shaderlens.analysis.programs import assemble
from shaderlens.builtins.functions import function_names
from shaderlens.builtins.keywords import keywords
from shaderlens.builtins.variables import builtin_names
from shaderlens.check.context import DIALECT, Checked
from shaderlens.diagnostics.codes import Code
from shaderlens.diagnostics.diagnostic import Diagnostic, Problem, Severity, has_errors
from shaderlens.diagnostics.suggest import did_you_mean
from shaderlens.languages.glsl import state
from shaderlens.languages.glsl.link import Linker, Part
from shaderlens.model.nodes import Declarations, Declare
from shaderlens.model.program import Program
from shaderlens.model.symbols import Variable
from shaderlens.preprocess.output import Output
from shaderlens.source.text import Source
from shaderlens.target.dialect import Dialect
from shaderlens.target.extensions import spirv_version_for
from shaderlens.target.features import INCLUDE
from shaderlens.target.options import TARGETS, Options, Target

MAX_DIAGNOSTICS = 1000

_MAX_EXPLAINED = 20
"""Looking for a nearest name or an earlier declaration takes time, so only the first get that."""
_HIDING = (Code.SYNTAX, Code.LIMIT, Code.UNSUPPORTED)
"""What seems to be missing may be in the text that these kept us from reading."""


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
        self.dialect: Dialect = values[DIALECT]
        self.values = values
        self.linker = Linker(parts, values, self.dialect, options.entry)

    @cached_property
    def diagnostics(self) -> list[Diagnostic]:
        return self.diagnose(is_whole=False)

    def diagnose(self, is_whole: bool) -> list[Diagnostic]:
        """In the order of the main file's text, and no more than `MAX_DIAGNOSTICS`.

        `is_whole` says that nothing else will be linked to the file, or declare what it lacks.
        """
        found = self.unlinked_diagnostics(is_whole)
        lack = self._severity_of_lack(is_whole, found)
        if not self._refusal():
            found += [self.preprocessed.map.place(each, 0) for each in self.linker.problems(lack)]
        if len(found) > MAX_DIAGNOSTICS:
            found.sort(key=lambda each: each.severity != "error")
            message = f"'' : {len(found) - MAX_DIAGNOSTICS + 1:,} more problems are not shown"
            found[MAX_DIAGNOSTICS - 1 :] = [found[-1]._replace(code=Code.LIMIT, message=message)]
        return sorted(found, key=lambda each: [span.start for span in (*each.includes, each.span)])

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

    def unlinked_diagnostics(self, is_whole: bool = False) -> list[Diagnostic]:
        """In the order that they were found in."""
        if refusal := self._refusal():
            return [self.preprocessed.map.place(refusal, 0)]
        found = self.preprocessor_diagnostics()
        garbled = {_line_of(each) for each in found if each.code is Code.STRAY_CHARACTER}
        found += [
            each
            for each in self._checker_diagnostics(is_whole)
            if not garbled or _line_of(each) not in garbled
        ]
        return list(dict.fromkeys(found))

    def preprocessor_diagnostics(self) -> list[Diagnostic]:
        output = self.preprocessed
        found = list(output.diagnostics)
        changes = (
            [(base, each.dialect) for base, each in self.parts if each.dialect]
            if output.uses
            else []
        )
        for feature, offset, inclusion, start, end in output.uses:
            earlier = (dialect for base, dialect in reversed(changes) if base < offset)
            dialect = next(earlier, self.dialect.with_extensions(frozenset()))
            if not feature.is_in(dialect) and (self.options.is_strict or feature is not INCLUDE):
                found.append(inclusion.place(feature.refusal(dialect, start, end), 0))
        return found

    def declared_globals(self) -> list[Variable]:
        groups = (
            item for _, each in self.parts for item in each.items if isinstance(item, Declarations)
        )
        return [
            each.variable
            for group in groups
            for each in group.statements
            if isinstance(each, Declare)
        ]

    def _refusal(self) -> Problem | None:
        if self.options.language != "glsl":
            reason = "shaderlens does not support this language yet"
            return Problem(Code.UNSUPPORTED, 0, 1, self.options.language, reason)
        return None

    def _checker_diagnostics(self, is_whole: bool) -> Iterator[Diagnostic]:
        output = self.preprocessed
        # What a header lacks, the file that includes it may declare.
        is_header = not self.dialect.stage and state.HAS_VERSION not in self.values
        faulty = [part for part in self.parts if part[1].problems]
        for count, (base, checked, problem) in enumerate(without_cascades(faulty, output.text)):
            is_unknown = problem.code in (Code.UNDECLARED, Code.NO_OVERLOAD)
            if is_unknown and is_header:
                problem = problem._replace(severity="warning")
            elif is_whole and problem.code is Code.UNSUPPORTED:
                problem = problem._replace(severity="error")
            diagnostic = output.map.place(problem, base)
            if count < _MAX_EXPLAINED:
                help = problem.help or (
                    did_you_mean(problem.token, self._names(checked)) if is_unknown else ""
                )
                diagnostic = diagnostic._replace(
                    help=help, notes=notes_for(problem, base, self.parts, output)
                )
            yield diagnostic

    def _severity_of_lack(self, is_whole: bool, found: list[Diagnostic]) -> Severity | None:
        is_unread = any(each.code in _HIDING for each in found) or has_errors(
            self.preprocessed.diagnostics
        )
        if is_unread or not self.dialect.stage:
            return None
        # Only desktop OpenGL links several files into one stage.
        return "error" if is_whole or self.dialect.obeys_precision else "warning"

    def _names(self, checked: Checked) -> list[str]:
        declared = [key.lstrip("(") for key in self.values if key[0] not in "#?"]
        declared += [variable.name for variable in checked.declared]
        return [*declared, *function_names(), *builtin_names(), *keywords(self.dialect)]


def _line_of(diagnostic: Diagnostic) -> tuple[Source, int]:
    source, start, _ = diagnostic.span
    return source, source.position(start)[0]

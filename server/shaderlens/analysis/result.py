"""The result of analysing one version of a file."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from functools import cached_property
from operator import itemgetter
from typing import Any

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
from shaderlens.languages.glsl.version import STAGES
from shaderlens.model.program import Program
from shaderlens.preprocess.output import Output
from shaderlens.source.text import Source
from shaderlens.target.dialect import Dialect
from shaderlens.target.options import Options

MAX_DIAGNOSTICS = 1000

_MAX_SUGGESTIONS = 10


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
        self._values = values
        self._linker = Linker(parts, values, self.dialect, options.entry)

    @cached_property
    def diagnostics(self) -> list[Diagnostic]:
        return self.diagnose(is_whole=False)

    def diagnose(self, is_whole: bool) -> list[Diagnostic]:
        """In the order of the main file's text, and no more than `MAX_DIAGNOSTICS`.

        `is_whole` says that nothing else will be linked to the file, or declare what it lacks.
        """
        found = list(dict.fromkeys(self._diagnose(is_whole)))
        if len(found) > MAX_DIAGNOSTICS:
            found.sort(key=lambda each: each.severity != "error")
            message = f"'' : {len(found) - MAX_DIAGNOSTICS + 1:,} more problems are not shown"
            found[MAX_DIAGNOSTICS - 1 :] = [found[-1]._replace(code=Code.LIMIT, message=message)]
        return sorted(found, key=lambda each: [span.start for span in (*each.includes, each.span)])

    def program(self) -> Program:
        """If the shader has errors, its tree has invalid nodes that no emitter may be given."""
        return assemble(self.parts, self._linker, self.dialect, self.options.entry, self._values)

    def part_at(self, offset: int) -> Part | None:
        """The declaration at or before an offset in the preprocessed text."""
        index = bisect_right(self.parts, offset, key=itemgetter(0))
        return self.parts[index - 1] if index else None

    def _diagnose(self, is_whole: bool) -> Iterator[Diagnostic]:
        output, stage = self.preprocessed, self.dialect.stage
        if self.options.language != "glsl":
            reason = "shaderlens does not support this language yet"
            yield output.map.place(
                Problem(Code.UNSUPPORTED, 0, 1, self.options.language, reason), 0
            )
            return
        if stage and stage not in STAGES:
            reason = "shaderlens does not support this stage yet"
            yield output.map.place(Problem(Code.UNSUPPORTED, 0, 1, stage.label, reason), 0)
            return
        yield from output.diagnostics
        for feature, (inclusion, start, end) in output.uses.items():
            if not feature.is_in(self.dialect):
                yield inclusion.place(feature.refusal(self.dialect, start, end), 0)
        suggestions = _MAX_SUGGESTIONS
        # What a header lacks, the file that includes it may declare.
        is_header = not stage and state.HAS_VERSION not in self._values
        is_sound = not has_errors(output.diagnostics) and state.INCOMPLETE not in self._values
        for base, checked in self.parts:
            for problem in checked.problems:
                is_sound &= not checked.is_damaged and problem.token != self.options.entry
                if (
                    problem.code in (Code.UNDECLARED, Code.NO_OVERLOAD)
                    and not problem.help
                    and suggestions
                ):
                    problem = problem._replace(
                        help=did_you_mean(problem.token, self._names(checked))
                    )
                    suggestions -= 1
                if is_header and problem.code in (Code.UNDECLARED, Code.NO_OVERLOAD):
                    problem = problem._replace(severity="warning")
                elif is_whole and problem.code is Code.UNSUPPORTED:
                    problem = problem._replace(severity="error")
                yield output.map.place(problem, base)
        for problem in self._linker.problems(
            self._severity_of_lack(is_whole) if is_sound else None
        ):
            yield output.map.place(problem, 0)

    def _severity_of_lack(self, is_whole: bool) -> Severity | None:
        if not self.dialect.stage:
            return None
        # Only desktop OpenGL links several files into one stage.
        return "error" if is_whole or self.dialect.obeys_precision else "warning"

    def _names(self, checked: Checked) -> list[str]:
        declared = [key.lstrip("(") for key in self._values if key[0] not in "#?"]
        declared += [variable.name for variable in checked.declared]
        return [*declared, *function_names(), *builtin_names(), *keywords(self.dialect)]

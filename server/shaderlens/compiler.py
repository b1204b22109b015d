"""An analysed shader to one of its output forms."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from shaderlens.analysis.result import Analysis
from shaderlens.diagnostics.codes import Code
from shaderlens.diagnostics.diagnostic import Diagnostic, Problem, ProblemError, has_errors
from shaderlens.spirv.emitter import emit
from shaderlens.spirv.module import Module
from shaderlens.spirv.writers import to_binary, to_text
from shaderlens.target.options import TARGETS


class Compiled(NamedTuple):
    output: str | bytes | None
    """A tree or preprocessed text is there even if there are errors. SPIR-V is not."""
    diagnostics: list[Diagnostic]


def _spirv(analysis: Analysis, write: Callable[[Module], str | bytes]) -> Compiled:
    diagnostics = analysis.diagnose(is_whole=True)
    if has_errors(diagnostics):
        return Compiled(None, diagnostics)
    if analysis.dialect.stage:
        try:
            module = emit(analysis.program(), analysis.options.target or TARGETS["vulkan"])
            return Compiled(write(module), diagnostics)
        except ProblemError as error:
            problem = error.problem
    else:
        reason = "the stage is not known"
        problem = Problem(
            Code.WRONG_STAGE,
            0,
            1,
            "SPIR-V",
            reason,
            help="name the file like `x.frag`, or give the stage",
        )
    return Compiled(None, [*diagnostics, analysis.preprocessed.map.place(problem, 0)])


def _tree(analysis: Analysis) -> Compiled:
    from shaderlens.listing.tree import Tree

    def locate(offset: int) -> str:
        span, includes = analysis.preprocessed.map.span(offset, offset + 1)
        return f"{span.source.path if includes else 0}:{span.source.position(span.start)[0] + 1}"

    return Compiled(Tree(analysis.program(), locate).text(), analysis.diagnostics)


def _preprocessed(analysis: Analysis) -> Compiled:
    output = analysis.preprocessed
    return Compiled("\n".join(map(str.rstrip, output.text.split("\n"))), output.diagnostics)


FORMS: dict[str, Callable[[Analysis], Compiled]] = {
    "spirv": lambda analysis: _spirv(analysis, to_binary),
    "spirv-asm": lambda analysis: _spirv(analysis, to_text),
    "ast": _tree,
    "preprocessed": _preprocessed,
}


def binary_path(source_path: str) -> str:
    return f"{source_path}.spv"

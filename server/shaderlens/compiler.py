"""An analysed shader to one of its output forms."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from shaderlens.analysis.result import Analysis
from shaderlens.diagnostics.codes import Code
from shaderlens.diagnostics.diagnostic import Diagnostic, ProblemError, has_errors
from shaderlens.source.text import Span
from shaderlens.spirv.emitter import emit
from shaderlens.spirv.module import Module
from shaderlens.spirv.settings import Settings
from shaderlens.spirv.writers import to_binary, to_text


class Compiled(NamedTuple):
    output: str | bytes | None
    """A tree or preprocessed text is there even if there are errors. SPIR-V is not."""
    diagnostics: list[Diagnostic]


def module_of(units: list[Analysis], settings: Settings) -> tuple[Module | None, list[Diagnostic]]:
    """The units are those of one stage, and they link."""
    first = units[0]
    source_map = first.preprocessed.map
    try:
        if len(units) > 1:
            raise ProblemError(
                Code.UNSUPPORTED, 0, 1, "SPIR-V", "cannot compile several files of one stage"
            )
        target = first.options.target or first.inferred_target()
        return emit(
            first.program(), target, settings, lambda offset: source_map.span(offset, offset + 1)[0]
        ), []
    except ProblemError as error:
        return None, [source_map.place(error.problem, 0)]


def _spirv(analysis: Analysis, write: Callable[[Module], str | bytes]) -> Compiled:
    diagnostics = analysis.diagnosis.complete(is_whole=True)
    if has_errors(diagnostics):
        return Compiled(None, diagnostics)
    module, refusals = module_of([analysis], Settings())
    return Compiled(write(module) if module else None, diagnostics + refusals)


def tree_text(analysis: Analysis, spell: Callable[[Span], str]) -> str:
    from shaderlens.listing.tree import Tree

    source_map = analysis.preprocessed.map
    return Tree(
        analysis.program(), lambda offset: spell(source_map.span(offset, offset + 1)[0])
    ).text()


def _tree(analysis: Analysis) -> Compiled:
    def spell(span: Span) -> str:
        name = 0 if span.source is analysis.source else span.source.path
        return f"{name}:{span.source.position(span.start)[0] + 1}"

    return Compiled(tree_text(analysis, spell), analysis.diagnostics)


def _preprocessed(analysis: Analysis) -> Compiled:
    output = analysis.preprocessed
    return Compiled(
        "\n".join(map(str.rstrip, output.text.split("\n"))), analysis.diagnosis.of_preprocessor()
    )


FORMS: dict[str, Callable[[Analysis], Compiled]] = {
    "spirv": lambda analysis: _spirv(analysis, to_binary),
    "spirv-asm": lambda analysis: _spirv(analysis, to_text),
    "ast": _tree,
    "preprocessed": _preprocessed,
}


def binary_path(source_path: str) -> str:
    return f"{source_path}.spv"

"""A text form of a shader, with the line of the source that each of its lines comes from."""

from __future__ import annotations

import re
from collections.abc import Iterator

from shaderlens.analysis.result import Analysis
from shaderlens.compiler import FORMS, compile_modules
from shaderlens.diagnostics.diagnostic import Diagnostic, ProblemError
from shaderlens.spirv.module import Module
from shaderlens.spirv.settings import Settings
from shaderlens.spirv.writers import id_names, instruction_text

Line = tuple[str, int | None]
"""Lines of the source count from 0."""
_Traced = tuple[list[Line], list[Diagnostic]]


def traced(analysis: Analysis, form: str, path: str) -> _Traced:
    """Only lines of the file at `path` are given."""
    if form in ("spirv", "spirv-asm", "llvm", "llvm-bc"):
        modules, diagnostics = compile_modules([analysis], Settings(has_lines=True))
        trace = _spirv if form.startswith("spirv") else _llvm
        try:
            return [
                line for module in modules.values() for line in trace(module, path)
            ], diagnostics
        except ProblemError as error:
            return [], [analysis.preprocessed.map.place(error.problem, 0)]
    if form == "preprocessed":
        return list(_preprocessed(analysis, path)), []
    output, diagnostics = FORMS[form](analysis)
    name = "0" if analysis.source.path == path else path
    place = re.compile(rf"{re.escape(name)}:(\d+)")
    return [
        (text, int(found[1]) - 1 if (found := place.match(text)) else None)
        for text in str(output or "").splitlines()
    ], diagnostics


def _preprocessed(analysis: Analysis, path: str) -> Iterator[Line]:
    output = analysis.preprocessed
    for line in re.finditer(r"^[ \t]*(\S).*", output.text, re.MULTILINE):
        span = output.map.span(*line.span(1))[0]
        yield (
            line[0].rstrip(),
            span.source.position(span.start)[0] if span.source.path == path else None,
        )


def _spirv(module: Module, path: str) -> Iterator[Line]:
    files = {id for source, id in module.sources.items() if source.path == path}
    names, line = id_names(module), None
    for each in module.instructions():
        if each.name == "OpLine":
            line = (
                each.operands[1] - 1
                if each.operands[0] in files and isinstance(each.operands[1], int)
                else None
            )
        elif not each.name.startswith("OpSource") and each.result not in module.sources.values():
            line = None if each.name == "OpFunctionEnd" else line
            yield instruction_text(each, names).replace("\n", " "), line


def _llvm(module: Module, path: str) -> Iterator[Line]:
    from shaderlens.llvm.output import traced_text

    return traced_text(module, path)

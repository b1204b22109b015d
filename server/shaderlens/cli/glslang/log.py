"""Diagnostics in the format of glslang's log."""

from __future__ import annotations

from shaderlens.analysis.result import Analysis
from shaderlens.cli.glslang.flags import Flags
from shaderlens.diagnostics.diagnostic import Diagnostic, has_errors
from shaderlens.source.text import Span


def log_lines(
    analysis: Analysis, diagnostics: list[Diagnostic], flags: Flags, names_files: bool
) -> list[str]:
    lines, errors = [], 0
    for diagnostic in diagnostics:
        is_error = diagnostic.severity == "error"
        if is_error or "-w" not in flags:
            place = place_of(analysis, diagnostic.span, names_files)
            if "--error-column" in flags:
                place += f":{diagnostic.span.source.position(diagnostic.span.start)[1] + 1}"
            lines.append(f"{'ERROR' if is_error else 'WARNING'}: {place}: {diagnostic.logged} ")
        errors += is_error
        if is_error and "-C" not in flags:
            break
    if has_errors(diagnostics):
        lines += [f"ERROR: {errors} compilation errors.  No code generated.", "", ""]
    return lines


def place_of(analysis: Analysis, span: Span, names_files: bool) -> str:
    name, line = analysis.preprocessed.numbered(span)
    is_main = span.source is analysis.source
    return f"{name or (span.source.path if names_files or not is_main else 0)}:{line}"

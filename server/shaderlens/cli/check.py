"""`shaderlens check`."""

from __future__ import annotations

import os
import sys
from argparse import Namespace

from shaderlens.analysis.analyzer import Analyzer
from shaderlens.cli import report
from shaderlens.cli.main import CLEAN, ERRORS, complain, options_of
from shaderlens.diagnostics.diagnostic import Diagnostic, has_errors
from shaderlens.languages.glsl.version import version_line
from shaderlens.project.file_names import options_for, shaders_in
from shaderlens.source.files import path_key, read_source
from shaderlens.source.text import Source
from shaderlens.target.options import Options


def run(arguments: Namespace) -> int:
    sources, status = _read(arguments.paths)
    diagnostics = _check(sources, options_of(arguments))
    if arguments.format == "json":
        print(report.as_json(diagnostics))
    else:
        report.write(diagnostics, sys.stdout)
        print(report.summary(diagnostics, len(sources)))
    return status or (ERRORS if has_errors(diagnostics) else CLEAN)


def _read(paths: list[str]) -> tuple[dict[str, Source], int]:
    sources, status = {}, CLEAN
    for given in paths:
        found = shaders_in(given) if os.path.isdir(given) else [given]
        if not found:
            status = complain(f"{given}: no shader in this folder")
        for path in found:
            try:
                sources[path_key(path)] = read_source(path)
            except OSError as error:
                status = complain(error)
    return sources, status


def _check(sources: dict[str, Source], options: Options) -> list[Diagnostic]:
    """A header that a shader includes is checked there, in its context, and not on its own."""
    headers = {key for key, source in sources.items() if version_line(source.text) is None}
    included: set[str] = set()
    found: dict[object, Diagnostic] = {}
    for key in sorted(
        sources, key=lambda key: (key in headers, not options_for(key, options).stage)
    ):
        if key not in headers or key not in included:
            source = sources[key]
            analysis = Analyzer(options_for(source.path, options)).analyze(source)
            included.update(analysis.preprocessed.consulted)
            for each in analysis.diagnostics:
                found.setdefault(
                    (path_key(each.span.source.path), each.span.start, each.message), each
                )
    return list(found.values())

"""`shaderlens check`."""

from __future__ import annotations

import os
import sys
from argparse import Namespace

from shaderlens.analysis.analyzer import Analyzer
from shaderlens.cli import report
from shaderlens.cli.main import CLEAN, ERRORS, complain, options_of
from shaderlens.diagnostics.diagnostic import Diagnostic, has_errors
from shaderlens.project.file_names import options_for, shaders_in
from shaderlens.source.files import path_key, read_source


def run(arguments: Namespace) -> int:
    options, status = options_of(arguments), CLEAN
    paths: dict[str, str] = {}
    for given in arguments.paths:
        found = shaders_in(given) if os.path.isdir(given) else [given]
        if not found:
            status = complain(f"{given}: no shader in this folder")
        paths.update((path_key(path), path) for path in found)

    included: set[str] = set()
    diagnostics: dict[object, Diagnostic] = {}
    checked = 0
    # Headers come last: one that a shader includes has been checked there, in its context.
    for key, path in sorted(
        paths.items(), key=lambda item: not options_for(item[1], options).stage
    ):
        own = options_for(path, options)
        checked += 1
        if own.stage or key not in included:
            try:
                analysis = Analyzer(own).analyze(read_source(path))
            except OSError as error:
                status, checked = complain(error), checked - 1
                continue
            included.update(analysis.preprocessed.consulted)
            for each in analysis.diagnostics:
                diagnostics.setdefault(
                    (path_key(each.span.source.path), each.span.start, each.message), each
                )

    found_diagnostics = list(diagnostics.values())
    if arguments.format == "json":
        print(report.as_json(found_diagnostics))
    else:
        report.write(found_diagnostics, sys.stdout)
        print(report.summary(found_diagnostics, checked))
    return status or (ERRORS if has_errors(found_diagnostics) else CLEAN)

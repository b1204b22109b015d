"""`shaderlens compile`."""

from __future__ import annotations

import os
import sys
from argparse import Namespace

from shaderlens.analysis.analyzer import Analyzer
from shaderlens.cli import report
from shaderlens.cli.main import CLEAN, ERRORS, complain, options_of
from shaderlens.compiler import FORMS, WRITERS, compile_modules, output_path
from shaderlens.diagnostics.diagnostic import has_errors
from shaderlens.project.file_names import options_for
from shaderlens.source.files import is_same_file, read_source, write_atomically
from shaderlens.spirv.settings import Settings


def run(arguments: Namespace) -> int:
    paths, form = arguments.files, arguments.emit
    if len(paths) > 1 and form not in WRITERS:
        return complain(f"--emit {form} takes one file")
    units = [
        Analyzer(options_for(path, options_of(arguments))).analyze(read_source(path))
        for path in paths
    ]
    for unit in units:
        if form in WRITERS and not unit.linker.stage and unit.linker.links_files:
            return complain(f"{unit.source.path}: its name does not say its stage; give --stage")
    if form in WRITERS:
        modules, diagnostics = compile_modules(units, Settings(has_lines=arguments.has_lines))
        firsts = {unit.linker.stage: unit.source.path for unit in reversed(units)}
        outputs: dict[str, str | bytes | None] = {
            firsts[stage]: WRITERS[form](each) for stage, each in modules.items()
        }
    else:
        output, diagnostics = FORMS[form](units[0])
        outputs = {paths[0]: output}
    report.write(diagnostics, sys.stderr)
    destinations = {
        path: _destination(path, form, arguments.output, len(outputs) > 1) for path in outputs
    }
    inputs = [path for unit in units for path in (unit.source.path, *unit.preprocessed.consulted)]
    for destination in destinations.values():
        if any(is_same_file(destination, each) for each in inputs):
            return complain(f"{destination}: the output would overwrite an input")
    failed = has_errors(diagnostics)
    for path, output in outputs.items():
        content = output.encode() if isinstance(output, str) else output
        if content is not None and destinations[path] == "-":
            sys.stdout.buffer.write(content)
        elif content is not None and not failed:
            write_atomically(destinations[path], content)
    return ERRORS if failed else CLEAN


def _destination(path: str, form: str, given: str | None, is_one_of_several: bool) -> str:
    beside = output_path(path, form)
    if is_one_of_several:
        return os.path.join(given, os.path.basename(beside)) if given else beside
    return given or (beside if form == "spirv" else "-")

"""`shaderlens compile`."""

from __future__ import annotations

import os
import sys
from argparse import Namespace

from shaderlens.cli import report
from shaderlens.cli.inputs import analysed, require_apart
from shaderlens.cli.main import CLEAN, ERRORS, complain, project_of
from shaderlens.compiler import BINARY_FORMS, WRITERS, outputs_of
from shaderlens.diagnostics.diagnostic import has_errors
from shaderlens.source.files import write_atomically
from shaderlens.spirv.settings import Settings


def run(arguments: Namespace) -> int:
    form, project = arguments.emit, project_of(arguments)
    if len(arguments.files) > 1 and form not in WRITERS:
        return complain(f"--emit {form} takes one file")
    if (arguments.optimizes or arguments.values) and not form.startswith("llvm"):
        return complain("-O and --set are for LLVM IR; spirv-opt does that for SPIR-V")
    constants = {name: numbers[0] for name, numbers in arguments.values}
    settings = Settings(arguments.has_lines, constants=constants, optimizes=arguments.optimizes)
    units = [
        unit for path in arguments.files for unit in analysed(project, path, arguments.variant)
    ]
    for unit in units:
        if (
            form in WRITERS
            and not unit.linker.stage
            and unit.linker.links_files
            and not has_errors(unit.diagnostics)
        ):
            return complain(f"{unit.source.path}: nothing says its stage; give --stage")
    outputs, diagnostics = outputs_of(units, form, settings)
    report.write(diagnostics, sys.stderr)
    destinations = {
        path: _destination(path, form, arguments.output, len(outputs) > 1) for path in outputs
    }
    require_apart(destinations.values(), units)
    failed = has_errors(diagnostics)
    for path, output in outputs.items():
        content = output.encode() if isinstance(output, str) else output
        if destinations[path] == "-":
            sys.stdout.buffer.write(content)
        elif not failed:
            write_atomically(destinations[path], content)
    return ERRORS if failed else CLEAN


def _destination(beside: str, form: str, given: str | None, is_one_of_several: bool) -> str:
    if is_one_of_several and given != "-" and (given or form in WRITERS):
        return os.path.join(given, os.path.basename(beside)) if given else beside
    return given or (beside if form in BINARY_FORMS else "-")

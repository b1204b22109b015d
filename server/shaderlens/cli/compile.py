"""`shaderlens compile`."""

from __future__ import annotations

import sys
from argparse import Namespace

from shaderlens.analysis.analyzer import Analyzer
from shaderlens.cli import report
from shaderlens.cli.main import CLEAN, ERRORS, complain, options_of
from shaderlens.compiler import FORMS, binary_path
from shaderlens.diagnostics.diagnostic import has_errors
from shaderlens.project.file_names import options_for
from shaderlens.source.files import is_same_file, read_source, write_atomically


def run(arguments: Namespace) -> int:
    path, form = arguments.file, arguments.emit
    source = read_source(path)
    options = options_for(path, options_of(arguments))
    if form.startswith("spirv") and not options.stage:
        return complain(f"{path}: its name does not say its stage; give --stage")
    destination = arguments.output or (binary_path(path) if form == "spirv" else "-")
    analysis = Analyzer(options).analyze(source)
    if any(is_same_file(destination, each) for each in (path, *analysis.preprocessed.consulted)):
        return complain(f"{destination}: the output would overwrite an input")

    output, diagnostics = FORMS[form](analysis)
    report.write(diagnostics, sys.stderr)
    failed = has_errors(diagnostics)
    content = output.encode() if isinstance(output, str) else output
    if content is not None and destination == "-":
        sys.stdout.buffer.write(content)
    elif content is not None and not failed:
        write_atomically(destination, content)
    return ERRORS if failed else CLEAN

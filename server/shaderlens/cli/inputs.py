"""The shaders that a command is to compile or run."""

from __future__ import annotations

import sys
from collections.abc import Iterable

from shaderlens.analysis.result import Analysis
from shaderlens.cli import report
from shaderlens.cli.main import InputError
from shaderlens.project.project import Project
from shaderlens.project.shader import Shader
from shaderlens.source.files import is_same_file, read_source
from shaderlens.source.text import Source


def analysed(
    project: Project, path: str, variant: str, source: Source | None = None
) -> list[Analysis]:
    """Each stage of the file. Raises `OSError` or `InputError`."""
    result = Shader(project, path, may_use_includer=False).analyze(
        source or read_source(path), variant
    )
    mistakes = [each for config in project.configs_for(path) for each in config.diagnostics]
    if mistakes or not result.views:
        report.write(mistakes or result.diagnostics, sys.stderr)
        raise InputError(
            f"{path}: "
            + ("its configuration has a mistake" if mistakes else "no shader was found in it")
        )
    if variant and variant != result.views[0].variant:
        raise InputError(f"{path}: it has no variant `{variant}`")
    return [each.analysis for each in result.views]


def require_apart(outputs: Iterable[str], units: list[Analysis]) -> None:
    inputs = [path for unit in units for path in (unit.source.path, *unit.preprocessed.consulted)]
    for output in outputs:
        if any(is_same_file(output, each) for each in inputs):
            raise InputError(f"{output}: the output would overwrite an input")

"""Which shaders a saved file affects, and where their outputs may go."""

from __future__ import annotations

import os
from collections.abc import Mapping

from shaderlens.project.file_names import is_host
from shaderlens.project.project import Project
from shaderlens.project.shader import Result, may_be_included
from shaderlens.source.files import is_inside, path_key, write_atomically
from shaderlens.source.text import Source

_WRITTEN = (".spv", ".ll", ".bc")


def shaders_to_compile(project: Project, saved: Source) -> list[str]:
    """The file and all that may include it, if their settings ask for that."""
    paths, workspace = [saved.path], project.workspace_of(saved.path)
    seen = {path_key(saved.path)}
    for path in paths if may_be_included(saved) else ():
        above = [each for each in workspace.includers(path) if path_key(each) not in seen]
        seen.update(map(path_key, above))
        paths += above
    return [
        each
        for each in paths
        if not is_host(each) and project.settings_for(each).get("compile_on_save")
    ]


def write_outputs(
    project: Project, result: Result, outputs: Mapping[str, str | bytes]
) -> list[str]:
    """`outputs` are by their paths beside the shader. A link cannot lead one out of the project."""
    root, folder = project.root_of(result.source.path), result.settings.get("output_folder")
    paths = [
        os.path.join(folder, os.path.relpath(each, root)) if folder else each for each in outputs
    ]
    for path in paths:
        if not is_inside(path, root) or not os.path.realpath(path).endswith(_WRITTEN):
            raise PermissionError(
                0, "it leads out of the project, or to another kind of file", path
            )
    for path, content in zip(paths, outputs.values(), strict=True):
        os.makedirs(os.path.dirname(path) or os.curdir, exist_ok=True)
        write_atomically(path, content.encode() if isinstance(content, str) else content)
    return paths

"""What a file's name says about it."""

from __future__ import annotations

import os

from shaderlens.target.options import Options
from shaderlens.target.stage import Stage

_STAGES = {stage.value: stage for stage in Stage}
# Other languages use these too, so they count only for a file that is known to be a shader.
_SHORT_STAGES = {
    **dict.fromkeys(("vs", "vsh", "vertex"), Stage.VERTEX),
    **dict.fromkeys(("fs", "fsh", "fragment"), Stage.FRAGMENT),
    **dict.fromkeys(("gs", "gsh"), Stage.GEOMETRY),
    **dict.fromkeys(("cs", "csh"), Stage.COMPUTE),
}
_HLSL = ("hlsl", "hlsli", "fx", "fxh")


def _suffixes(path: str) -> list[str]:
    return os.path.basename(path).lower().split(".")[1:] or [""]


def options_for(path: str, options: Options) -> Options:
    """Takes the stage from `x.frag` or `x.frag.glsl`, unless the options have one."""
    *inner, last = _suffixes(path)
    suffix = inner[-1] if inner and last in ("glsl", "hlsl") else last
    stage = options.stage or _STAGES.get(suffix) or _SHORT_STAGES.get(suffix)
    return options._replace(stage=stage, language="hlsl" if last in _HLSL else options.language)


def is_shader(path: str) -> bool:
    return _suffixes(path)[-1] in (*_STAGES, "glsl")


def shaders_in(folder: str) -> list[str]:
    """In a stable order, and without hidden folders such as `.git`."""

    def fail(error: OSError) -> None:
        raise error

    found = []
    for parent, folders, files in os.walk(folder, onerror=fail):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        found += [os.path.join(parent, name) for name in sorted(files) if is_shader(name)]
    return found

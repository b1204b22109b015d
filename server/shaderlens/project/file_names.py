"""What a file's name says about it."""

from __future__ import annotations

import os
import re
from functools import lru_cache

from shaderlens.source.files import FileProvider
from shaderlens.target.stage import Stage

_STAGES = {stage.value: stage for stage in Stage}
_SHORT_STAGES = {
    **dict.fromkeys(("vs", "vsh", "vertex", "vshader", "glslv"), Stage.VERTEX),
    **dict.fromkeys(("fs", "fsh", "fragment", "fshader", "glslf", "ps", "pixel"), Stage.FRAGMENT),
    **dict.fromkeys(("gs", "gsh", "geometry", "gshader", "glslg"), Stage.GEOMETRY),
    **dict.fromkeys(("cs", "csh", "compute"), Stage.COMPUTE),
    **dict.fromkeys(("tcs", "hs", "hull"), Stage.TESSELLATION_CONTROL),
    **dict.fromkeys(("tes", "ds", "domain"), Stage.TESSELLATION_EVALUATION),
}
_HLSL = ("hlsl", "hlsli", "fx", "fxh")
_GLSL = ("glsl", "glslh", "glslinc", "shadertoy")
_CERTAIN = frozenset(
    (*_STAGES, *_HLSL, *_GLSL, "vshader", "fshader", "gshader", "glslv", "glslf", "glslg")
) - {"mesh", "task", "fx"}
_POSSIBLE = frozenset(
    (
        "mesh",
        "task",
        "fx",
        "vs",
        "fs",
        "gs",
        "vsh",
        "fsh",
        "gsh",
        "csh",
        "tcs",
        "tes",
        "vertex",
        "fragment",
    )
)
"""Other languages and formats use these too."""
_HOSTS = frozenset(
    ("js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx", "html", "htm", "vue", "svelte")
)
_FAMILIES = (
    ("vert", "frag", "geom", "tese"),
    ("vs", "fs", "gs", "tes"),
    ("vsh", "fsh", "gsh"),
    ("vertex", "fragment", "geometry"),
)
_PAIRED = r"(?i)(.*[._])(vert|frag|[vf]sh?|vertex|fragment)((?:\.[gh]lsl)?)"
_WORD = r"[A-Z]{2,}(?![a-z])|[A-Z]?[a-z]+"


@lru_cache(maxsize=256)
def suffix_of(path: str) -> str:
    return os.path.splitext(path)[1][1:].lower()


def stage_named(word: str) -> Stage | None:
    return _STAGES.get(word.lower()) or _SHORT_STAGES.get(word.lower())


def stage_by_extension(path: str) -> Stage | None:
    """From `x.frag`, `x.frag.glsl` or `x.frag.hlsl`."""
    suffix = suffix_of(path)
    return stage_named(
        suffix_of(path[: -len(suffix) - 1]) if (suffix in _GLSL or suffix in _HLSL) else suffix
    )


def stage_by_words(name: str) -> Stage | None:
    """From the last word of `blurFS` or `sky_vertex` or, failing that, the first of `vs_main`."""
    words = [
        each
        for each in re.findall(_WORD, name)
        if each.lower() not in ("shader", "source", "src", "code")
    ]
    found = map(stage_named, words[-1:] + words[:1])
    return next((each for each in found if each and each not in (Stage.MESH, Stage.TASK)), None)


def language_by_extension(path: str) -> str | None:
    suffix = suffix_of(path)
    return "hlsl" if suffix in _HLSL else "glsl" if suffix in _GLSL else None


def is_shader(path: str) -> bool:
    return suffix_of(path) in _CERTAIN


def may_be_shader(path: str) -> bool:
    return suffix_of(path) in _POSSIBLE


def is_host(path: str) -> bool:
    """Of a language that has shaders inside it."""
    return suffix_of(path) in _HOSTS


def is_header_name(path: str) -> bool:
    return suffix_of(path) in ("h", "inc", "hlsli", "fxh", "glslh", "glslinc")


def partner_of(path: str, read: FileProvider) -> str | None:
    """The fragment shader with a vertex shader's stem, or the reverse, if no stage is between."""
    paths = _other_stages(path)
    return (
        paths[0] if paths and read(paths[0]) and not any(map(os.path.isfile, paths[1:])) else None
    )


@lru_cache(maxsize=64)
def _other_stages(path: str) -> list[str]:
    found = re.fullmatch(_PAIRED, path)
    if found is None:
        return []
    stem, own, rest = found.groups()
    names = next(each for each in _FAMILIES if own.lower() in each[:2])
    return [
        stem + (each.upper() if own.isupper() else each) + rest
        for each in names
        if each != own.lower()
    ]

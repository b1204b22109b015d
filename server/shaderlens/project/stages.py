"""Which stages a file's text is of."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from shaderlens.preprocess.pieces import without_comments
from shaderlens.project.file_names import stage_named
from shaderlens.source.text import Source
from shaderlens.target.stage import RAY_STAGES, Stage

_PRAGMA = re.compile(r"#[ \t]*pragma[ \t]+shader_stage[ \t]*\([ \t]*(\w+)")
_SECTION = re.compile(
    r"#[ \t]*(?:(?:pragma[ \t]+stage|shader|type|stage)[ \t:]+(\w+)|\[(\w+)\])[ \t]*(?://.*)?$",
    re.MULTILINE,
)
_CONDITIONAL = re.compile(r"#[ \t]*(?:el)?if(?:n?def)?\b(.*)")
_STAGE_MACRO = re.compile(
    r"""\b_*(?:(?:SHADER_)?(?:STAGE|TYPE)_|COMPIL(?:E|ING)_|BUILD_|IS_)?
    (VERTEX|FRAGMENT|GEOMETRY|COMPUTE|VERT|FRAG|[VF]SH|(?<=[EGD]_)[VF]S|PIXEL(?=_SHADER))(?:_SHADER|_STAGE|_PROGRAM)?_*\b""",
    re.VERBOSE,
)
_LONG_NAMES = {
    **dict.fromkeys(
        ("tesscontrol", "tesselation_control", "tess_control", "tessctrl"),
        Stage.TESSELLATION_CONTROL,
    ),
    **dict.fromkeys(
        ("tesseval", "tesselation_evaluation", "tess_eval", "tess_evaluation"),
        Stage.TESSELLATION_EVALUATION,
    ),
    "raygen": Stage.RAY_GENERATION,
    "intersect": Stage.INTERSECTION,
    "anyhit": Stage.ANY_HIT,
    "closest": Stage.CLOSEST_HIT,
    "miss": Stage.MISS,
    "callable": Stage.CALLABLE,
}
_BEFORE_PIXELS = (Stage.TESSELLATION_CONTROL, Stage.TESSELLATION_EVALUATION, Stage.GEOMETRY)
# The first that is found decides.
_SIGNS = {
    Stage.TASK: r"EmitMeshTasksEXT",
    Stage.MESH: r"SetMeshOutputsEXT|gl_MeshVertices\w+",
    Stage.INTERSECTION: r"reportIntersection(?:EXT|NV)",
    Stage.ANY_HIT: r"ignoreIntersection(?:EXT|NV)|terminateRay(?:EXT|NV)",
    Stage.CLOSEST_HIT: r"hitAttribute(?:EXT|NV)",
    Stage.MISS: r"rayPayloadIn(?:EXT|NV)",
    Stage.CALLABLE: r"callableDataIn(?:EXT|NV)",
    Stage.RAY_GENERATION: r"gl_Launch\w+",
    Stage.COMPUTE: r"local_size_[xyz]\w*|gl_(?:Global|Local)InvocationI\w+|gl_WorkGroupID",
    Stage.GEOMETRY: r"EmitVertex|max_vertices",
    Stage.TESSELLATION_EVALUATION: r"gl_TessCoord",
    Stage.TESSELLATION_CONTROL: r"gl_out|gl_TessLevel\w+",
    Stage.FRAGMENT: r"gl_Frag\w+|gl_FrontFacing|gl_PointCoord|discard|dFd[xy]|fwidth",
    Stage.VERTEX: r"gl_Position|gl_Vertex\w*|gl_Instance\w+|gl_PointSize|attribute",
}


class Staged(NamedTuple):
    source: Source
    stage: Stage | None
    why: str
    define: str = ""


def _stage_called(word: str) -> Stage | None:
    return stage_named(word) or _LONG_NAMES.get(word.lower())


def by_pragma(directives: str) -> Stage | None:
    found = _PRAGMA.search(directives)
    return _stage_called(found[1]) if found else None


def by_builtins(text: str) -> tuple[Stage, str] | None:
    code = without_comments(text)
    for stage, signs in _SIGNS.items():
        if found := re.search(rf"\b(?:{signs})\b", code):
            return stage, found[0]
    return None


def allows(stage: Stage, sign: Stage) -> bool:
    """Whether a shader of a stage can have what is a sign of another."""
    shared = {
        Stage.VERTEX: _BEFORE_PIXELS,
        Stage.TESSELLATION_CONTROL: (Stage.TESSELLATION_EVALUATION,),
    }
    return stage is sign or stage in shared.get(sign, ()) or {stage, sign} <= RAY_STAGES


def sections(source: Source, directives: str) -> list[Staged]:
    """What stands before the first section belongs to each."""
    if not any(_stage_called(each[1] or each[2]) for each in _SECTION.finditer(directives)):
        return []
    marks = list(_SECTION.finditer(source.text))
    ends = [each.start() for each in marks[1:]] + [len(source.text)]
    found = []
    for stage in dict.fromkeys(filter(None, (_stage_called(each[1] or each[2]) for each in marks))):
        own = [each for each in marks if _stage_called(each[1] or each[2]) is stage]
        hidden = [
            (mark.start(), mark.end() if mark in own else end)
            for mark, end in zip(marks, ends, strict=True)
        ]
        found.append(Staged(source.blanked(hidden), stage, f"its section `{own[0][0].strip()}`"))
    return found


@lru_cache(maxsize=16)
def _stage_macros(directives: str) -> dict[Stage, str]:
    names: dict[Stage, str] = {}
    for condition in _CONDITIONAL.findall(directives):
        for macro in _STAGE_MACRO.finditer(condition):
            stage = stage_named(macro[1])
            if stage and not re.search(rf"define[ \t]+{macro[0]}\b", directives):
                names.setdefault(stage, macro[0])
    return names


def branches(source: Source, directives: str) -> list[Staged]:
    """For macros such as `VERTEX`, which whoever compiles the file defines."""
    names = _stage_macros(directives)
    found = [
        Staged(source, stage, f"its branch for `{name}`", name) for stage, name in names.items()
    ]
    others = {Stage.VERTEX, Stage.FRAGMENT} - names.keys()
    if len(names) == len(others) == 1 and len(re.findall(r"\bvoid\s+main\b", source.text)) > 1:
        found.append(Staged(source, others.pop(), f"what is left without `{found[0].define}`"))
    return sorted(found, key=lambda each: list(Stage).index(each.stage or Stage.VERTEX))

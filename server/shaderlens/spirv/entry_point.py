"""The entry point and its execution modes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from shaderlens.spirv.builder import Builder
from shaderlens.spirv.module import Enum, Id
from shaderlens.spirv.refusal import UnsupportedError
from shaderlens.spirv.specialization import workgroup_size, workgroup_sizes
from shaderlens.target.stage import RAY_STAGES, Stage

_TEXT_IN_INSTRUCTION = 65_000
_MODELS = {
    Stage.VERTEX: "Vertex",
    Stage.TESSELLATION_CONTROL: "TessellationControl",
    Stage.TESSELLATION_EVALUATION: "TessellationEvaluation",
    Stage.GEOMETRY: "Geometry",
    Stage.FRAGMENT: "Fragment",
    Stage.COMPUTE: "GLCompute",
    Stage.TASK: "TaskEXT",
    Stage.MESH: "MeshEXT",
    Stage.RAY_GENERATION: "RayGenerationKHR",
    Stage.INTERSECTION: "IntersectionKHR",
    Stage.ANY_HIT: "AnyHitKHR",
    Stage.CLOSEST_HIT: "ClosestHitKHR",
    Stage.MISS: "MissKHR",
    Stage.CALLABLE: "CallableKHR",
}
_NAMED_MODES = {
    "in points": "InputPoints",
    "in lines": "InputLines",
    "in lines_adjacency": "InputLinesAdjacency",
    "in triangles": "Triangles",
    "in triangles_adjacency": "InputTrianglesAdjacency",
    "in quads": "Quads",
    "in isolines": "Isolines",
    "out points": "OutputPoints",
    "out line_strip": "OutputLineStrip",
    "out triangle_strip": "OutputTriangleStrip",
    "in equal_spacing": "SpacingEqual",
    "in fractional_even_spacing": "SpacingFractionalEven",
    "in fractional_odd_spacing": "SpacingFractionalOdd",
    "in cw": "VertexOrderCw",
    "in ccw": "VertexOrderCcw",
    "in point_mode": "PointMode",
    "in early_fragment_tests": "EarlyFragmentTests",
    "out depth_greater": "DepthGreater",
    "out depth_less": "DepthLess",
    "out depth_unchanged": "DepthUnchanged",
    "in pixel_center_integer": "PixelCenterInteger",
    "out lines": "OutputLinesEXT",
    "out triangles": "OutputTrianglesEXT",
    "in post_depth_coverage": "PostDepthCoverage",
    "in subgroup_uniform_control_flow": "SubgroupUniformControlFlowKHR",
    "in maximally_reconverges": "MaximallyReconvergesKHR",
    "in full_quads": "RequireFullQuadsKHR",
    "in quad_derivatives": "QuadDerivativesKHR",
    **{
        f"in derivative_group_{shape}{vendor}": f"DerivativeGroup{shape.title()}KHR"
        for shape in ("quads", "linear")
        for vendor in ("khr", "nv")
    },
    **{
        f"in {unit}_interlock_{order}": f"{unit}_interlock_{order}".title().replace("_", "") + "EXT"
        for unit in ("pixel", "sample", "shading_rate")
        for order in ("ordered", "unordered")
    },
    **{
        f"in non_coherent_{aspect}_attachment_readext": (
            f"NonCoherent{aspect.title()}AttachmentReadEXT"
        )
        for aspect in ("color", "depth", "stencil")
    },
}
_COUNTED_MODES = {
    "in invocations": "Invocations",
    "out max_vertices": "OutputVertices",
    "out max_primitives": "OutputPrimitivesEXT",
    "out vertices": "OutputVertices",
}
_DEFAULT_MODES: dict[Stage | None, dict[str, object]] = {
    Stage.GEOMETRY: {"in invocations": 1},
    Stage.TESSELLATION_EVALUATION: {"in spacing": "equal_spacing", "in order": "ccw"},
}
# What the grammar cannot say, because it depends on the stage or is one of several choices.
_BUILTIN_CAPABILITIES = {
    (Stage.GEOMETRY, "PointSize"): "GeometryPointSize",
    (Stage.TESSELLATION_CONTROL, "PointSize"): "TessellationPointSize",
    (Stage.TESSELLATION_EVALUATION, "PointSize"): "TessellationPointSize",
}
_EXTENSION_CAPABILITIES = {
    "GL_EXT_mesh_shader": "MeshShadingEXT",
    "GL_EXT_ray_tracing": "RayTracingKHR",
    "GL_NV_ray_tracing": "RayTracingNV",
    "GL_EXT_ray_query": "RayQueryKHR",
    "GL_ARB_shader_ballot": "SubgroupBallotKHR",
    "GL_KHR_shader_subgroup_basic": "GroupNonUniform",
}


def declare_entry_point(b: Builder, function: Id) -> None:
    module, dialect = b.module, b.program.dialect
    assert dialect.stage is not None
    modes = list(_modes(b))
    if dialect.stage in (Stage.VERTEX, Stage.FRAGMENT, Stage.COMPUTE):
        module.require("Shader")
    if any(
        each.name == "gl_RayFlagsForceOpacityMicromap2StateEXT"
        for each in b.program.variables.values()
    ):
        module.require("RayTracingOpacityMicromapKHR")
        module.require_extension("SPV_EXT_opacity_micromap")
    listed = [
        each
        for each, storage in b.interface
        if storage in ("Input", "Output") or module.version >= (1, 4)
    ]
    lines: list[tuple[str, tuple[Any, ...]]] = [
        (
            "OpMemoryModel",
            (
                Enum(
                    "AddressingModel",
                    "PhysicalStorageBuffer64" if b.types.has_pointers else "Logical",
                ),
                Enum("MemoryModel", "Vulkan" if b.types.has_vulkan_model else "GLSL450"),
            ),
        ),
        (
            "OpEntryPoint",
            (
                Enum("ExecutionModel", _MODELS[dialect.stage]),
                function,
                b.program.entry_name,
                *listed,
            ),
        ),
        *(
            (
                "OpExecutionModeId" if name.endswith("Id") else "OpExecutionMode",
                (function, Enum("ExecutionMode", name), *operands),
            )
            for name, operands in modes
        ),
    ]
    module.header += [module.make(name, None, None, *operands) for name, operands in lines]
    _declare_sources(b)
    for semantic in sorted(b.used_builtins):
        module.use("BuiltIn", semantic)
        if capability := _BUILTIN_CAPABILITIES.get((dialect.stage, semantic)):
            module.require(capability)
        elif semantic in ("Layer", "ViewportIndex") and dialect.stage in (
            Stage.VERTEX,
            Stage.TESSELLATION_EVALUATION,
        ):
            module.require(
                f"Shader{semantic}" if module.version >= (1, 5) else "ShaderViewportIndexLayerEXT"
            )
    module.preferred = [
        name
        for extension, name in _EXTENSION_CAPABILITIES.items()
        if extension in b.program.extensions
        and (name != "RayTracingKHR" or dialect.stage in RAY_STAGES)
    ]
    if "global primitive_culling" in b.program.modes:
        module.require("RayTraversalPrimitiveCullingKHR")


def _declare_sources(b: Builder) -> None:
    module, dialect = b.module, b.program.dialect
    language = Enum("SourceLanguage", "ESSL" if dialect.is_es else "GLSL"), dialect.version
    for source, file in module.sources.items():
        first, *rest = (
            source.text[at : at + _TEXT_IN_INSTRUCTION]
            for at in range(0, len(source.text), _TEXT_IN_INSTRUCTION)
        )
        module.source.append(module.make("OpSource", None, None, *language, file, first))
        module.source += [module.make("OpSourceContinued", None, None, each) for each in rest]
    module.source = module.source or [module.make("OpSource", None, None, *language)]


def _modes(b: Builder) -> Iterator[tuple[str, list[int]]]:
    stage = b.program.dialect.stage
    modes = {**_DEFAULT_MODES.get(stage, {}), **b.program.modes}
    for variable in b.program.variables.values():
        if variable.semantic in ("FragCoord", "FragDepth"):
            storage, _, _, layout = variable.qualifiers
            modes |= {f"{storage} {key}": value for key, value in layout.items()}
    if "in pixel_center_integer" in modes and b.target.is_vulkan:
        raise UnsupportedError(
            "pixel_center_integer for Vulkan; compile it with the target `opengl`"
        )
    if "in post_depth_coverage" in modes:
        modes["in early_fragment_tests"] = "early_fragment_tests"
    if "in interlock" not in modes and any(
        each.name == "OpBeginInvocationInterlockEXT" for each in b.module.functions
    ):
        modes["in interlock"] = "pixel_interlock_ordered"
    for key, value in modes.items():
        if key in _COUNTED_MODES:
            yield _COUNTED_MODES[key], [value]
        elif name := _NAMED_MODES.get(f"{key.split()[0]} {value}"):
            yield name, []
    if any(key.startswith(("out xfb_ranges", "out xfb_stride")) for key in modes):
        yield "Xfb", []
    if stage is Stage.FRAGMENT:
        yield (
            "OriginUpperLeft"
            if b.target.is_vulkan or "in origin_upper_left" in modes
            else "OriginLowerLeft",
            [],
        )
        if "FragDepth" in b.used_builtins:
            yield "DepthReplacing", []
        if "FragStencilRefEXT" in b.used_builtins:
            yield "StencilRefReplacingEXT", []
    elif stage in (Stage.COMPUTE, Stage.TASK, Stage.MESH):
        yield _workgroup_mode(b)


def _workgroup_mode(b: Builder) -> tuple[str, list[int]]:
    modes = b.program.modes
    if b.module.version >= (1, 6):
        return "LocalSizeId", [*workgroup_sizes(b)]
    if any(f"in local_size_{axis}_id" in modes for axis in "xyz"):
        workgroup_size(b)
    return "LocalSize", [modes.get(f"in local_size_{axis}", 1) for axis in "xyz"]

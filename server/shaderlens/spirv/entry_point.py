"""The entry point, and the rest of what a module starts with."""

from __future__ import annotations

from typing import Any

from shaderlens.spirv.builder import Builder
from shaderlens.spirv.modes import execution_modes
from shaderlens.spirv.module import Enum, Id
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
    modes = list(execution_modes(b))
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

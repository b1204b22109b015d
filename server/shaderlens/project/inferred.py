"""What was inferred about a file, and why."""

from __future__ import annotations

from shaderlens.check.context import REQUESTED
from shaderlens.languages.glsl.version import version_line
from shaderlens.project.plans import Reason
from shaderlens.project.shader import View
from shaderlens.target.extensions import known_extensions, oldest_target
from shaderlens.target.options import TARGETS


def reasons_of(view: View) -> list[Reason]:
    analysis, reasons = view.analysis, list(view.plan.reasons)
    dialect, options = analysis.dialect, analysis.options
    if not dialect.stage and (stage := analysis.linker.stage):
        reasons[1] = Reason("stage", stage, "its entry point's attributes and semantics")
    if dialect.language == "HLSL":
        version = Reason(
            "version",
            f"{dialect.version / 10}",
            "a setting" if options.shader_model else "the newest shader model",
        )
    else:
        is_written = not options.default_version or version_line(analysis.source.text) is not None
        why = (
            "its `#version`"
            if is_written
            else "what it uses"
            if len(view.plan.choices) > 1
            else "a setting or its dialect"
        )
        version = Reason(
            "version", f"{dialect.version} {dialect.profile}".removesuffix(" none"), why
        )
    name = next((key for key, each in TARGETS.items() if each is options.target), "")
    if options.target:
        target = Reason("target", name, "a setting or its dialect")
    elif dialect.is_vulkan:
        requested = [
            each for each in analysis.values.get(REQUESTED, ()) if each in known_extensions()
        ]
        oldest = next(
            key
            for key, each in TARGETS.items()
            if each == oldest_target(requested) and key != "vulkan"
        )
        target = Reason(
            "target",
            oldest,
            "HLSL is compiled for Vulkan"
            if dialect.language == "HLSL"
            else "it uses what only Vulkan has",
        )
    else:
        target = Reason("target", "opengl", "it uses nothing that only Vulkan has")
    return [
        reasons[0],
        version,
        reasons[1],
        target,
        *reasons[2:],
        *[Reason("variant", view.variant, "a setting")] * bool(view.variant),
    ]

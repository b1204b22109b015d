"""A named part of the language, and what to say where it is not available."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from shaderlens.diagnostics.codes import Code
from shaderlens.diagnostics.diagnostic import Problem
from shaderlens.target.dialect import Dialect
from shaderlens.target.extensions import available_extensions
from shaderlens.target.gate import gate, is_open

_ONLY_UNDER = {
    "vulkan": "only allowed when using GLSL for Vulkan",
    "opengl": "not allowed when using GLSL for Vulkan",
    "spirv": "only allowed when generating SPIR-V",
    "source": "not allowed when generating SPIR-V",
}


_NEED_PROFILE = ("arrays of arrays", '"offset" on block member')
"""glslang blames the missing profile of a version before 150 for these."""


class Feature(NamedTuple):
    name: str
    where: str
    """The words of a gate."""

    def is_in(self, dialect: Dialect) -> bool:
        return is_open(self.where, dialect)

    def refusal(self, dialect: Dialect, start: int, end: int) -> Problem:
        obstacle = gate(self.where).obstacle(dialect) or "version"
        stage = dialect.stage.label if dialect.stage else ""
        code, reason = {
            "api": (Code.WRONG_API, _ONLY_UNDER.get(gate(self.where).api, "")),
            "stage": (Code.WRONG_STAGE, f"not supported in this stage: {stage}"),
            "profile": (Code.WRONG_VERSION, f"not supported with this profile: {dialect.profile}"),
            "removed": (
                Code.WRONG_VERSION,
                f"no longer supported in {dialect.profile} profile; removed in version"
                f" {300 if dialect.is_es else 420}",
            ),
            "version": (
                Code.WRONG_VERSION,
                "not supported for this version or the enabled extensions",
            ),
        }[obstacle]
        closed = gate(self.where)
        if obstacle in ("version", "profile") and not (closed.desktop or closed.es):
            reason = missing_extension([self.where], dialect) or reason
        elif obstacle == "version" and dialect.profile == "none" and self.name in _NEED_PROFILE:
            reason = "not supported with this profile: none"
        elif (
            obstacle == "version"
            and dialect.is_es
            and not closed.es
            and not missing_extension([self.where], dialect)
        ):
            reason = "not supported with this profile: es"
        return Problem(code, start, end, self.name, reason, "error", remedy(self.where, dialect))


def missing_extension(gates: Iterable[str], dialect: Dialect) -> str:
    """Says so if an `#extension` line is all that one of the gates waits for."""
    available = available_extensions(dialect)
    for where in gates:
        names = [name for name in gate(where).extensions if name in available]
        if names and gate(where).obstacle(dialect) not in ("api", "stage"):
            listed = (
                names[0] if len(names) == 1 else "Possible extensions include:\n" + "\n".join(names)
            )
            return f"required extension not requested: {listed}"
    return ""


def remedy(where: str, dialect: Dialect) -> str:
    """Says what would open a closed gate."""
    closed = gate(where)
    obstacle = closed.obstacle(dialect)
    if obstacle == "api":
        return f"only {'Vulkan' if closed.api in ('vulkan', 'spirv') else 'OpenGL'} has it"
    if obstacle == "stage":
        return f"only these stages have it: {', '.join(sorted(closed.stages))}"
    versions = closed.versions(dialect)
    if obstacle == "removed":
        return f"the last version that has it is {versions[-1]}"
    lines = [f"#version {versions.start}{' es' if dialect.is_es else ''}"] if versions else []
    available = available_extensions(dialect)
    lines += [f"#extension {name} : enable" for name in closed.extensions if name in available]
    return "it needs " + " or ".join(f"`{line}`" for line in lines) if lines else ""

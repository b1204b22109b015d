"""What the user says about a shader that its text does not."""

from __future__ import annotations

from typing import NamedTuple

from shaderlens.target.stage import Stage


class Target(NamedTuple):
    is_vulkan: bool
    spirv_version: tuple[int, int]
    assigns_locations: bool = False
    assigns_bindings: bool = False
    """Whether a shader may leave these out."""


TARGETS = {
    "vulkan": Target(True, (1, 0)),
    "vulkan1.0": Target(True, (1, 0)),
    "vulkan1.1": Target(True, (1, 3)),
    "vulkan1.2": Target(True, (1, 5)),
    "vulkan1.3": Target(True, (1, 6)),
    "vulkan1.4": Target(True, (1, 6)),
    "opengl": Target(False, (1, 0), assigns_locations=True, assigns_bindings=True),
}


class Options(NamedTuple):
    stage: Stage | None = None
    """Without one, every check that needs no stage still runs."""
    target: Target | None = None
    """Without one, Vulkan's rules hold if the shader uses what only Vulkan has."""
    entry: str = "main"
    defines: tuple[str, ...] = ()
    """Each is `NAME` or `NAME=VALUE`."""
    include_paths: tuple[str, ...] = ()
    is_whole: bool = False
    """The file is a whole stage, so what it lacks cannot come from another that is linked to it."""

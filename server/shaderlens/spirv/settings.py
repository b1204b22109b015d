"""Choices about a module that do not change what the shader may contain."""

from collections.abc import Mapping
from typing import NamedTuple


class Settings(NamedTuple):
    has_lines: bool = False
    has_names: bool = True
    inverts_y: bool = False
    binding_shifts: Mapping[str, int] = {}
    """By kind of resource: `sampler`, `texture`, `image`, `ubo` or `ssbo`."""

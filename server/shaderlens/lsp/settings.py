"""The client's settings as options."""

from __future__ import annotations

import os
from typing import Any

from shaderlens.target.options import TARGETS, Options


def options_from(settings: Any, root: str | None) -> Options:
    """Raises `ValueError`, with a message for the user, if a setting is wrong."""
    if not isinstance(settings, dict):
        return Options()
    target = settings.get("target") or "auto"
    if target not in ("auto", *TARGETS):
        raise ValueError(f"shaderlens.target is none of auto, {', '.join(TARGETS)}")
    paths = tuple(os.path.join(root or "", path) for path in _strings(settings, "includePaths"))
    return Options(
        target=TARGETS.get(target), defines=_strings(settings, "defines"), include_paths=paths
    )


def _strings(settings: dict[str, Any], name: str) -> tuple[str, ...]:
    value = settings.get(name) or []
    if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
        raise ValueError(f"shaderlens.{name} is not a list of strings")
    return tuple(value)

"""The table of implemented extensions."""

from functools import cache

from shaderlens.target.dialect import Dialect
from shaderlens.target.gate import gate
from shaderlens.target.tables import gated_rows


@cache
def _rows() -> list[tuple[str, list[str]]]:
    return [(heading, row.split()) for heading, row in gated_rows(__file__, "extensions.txt")]


def available_extensions(dialect: Dialect) -> dict[str, list[str]]:
    """Maps each extension that the dialect can enable to all that enabling it turns on."""
    return {names[0]: names for heading, names in _rows() if gate(heading).allows(dialect)}


def is_implemented(extension: str) -> bool:
    return any(names[0] == extension for _, names in _rows())

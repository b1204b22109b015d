"""The table of extensions."""

from functools import cache, lru_cache
from typing import NamedTuple

from shaderlens.target.dialect import Dialect
from shaderlens.target.gate import is_open
from shaderlens.target.tables import expand_braces, gated_rows


class Extension(NamedTuple):
    where: str
    enables: list[str]
    spirv_version: tuple[int, int]


@cache
def known_extensions() -> dict[str, Extension]:
    table = {}
    for where, row in gated_rows(__file__, "extensions.txt"):
        pattern, *rest = row.split()
        minor = int(rest.pop()[2]) if rest and rest[-1].startswith("1.") else 0
        implied = [name for each in rest for name in expand_braces(each)]
        table.update(
            {
                name: Extension(where, [name, *implied], (1, minor))
                for name in expand_braces(pattern)
            }
        )
    return table


@lru_cache(maxsize=64)
def available_extensions(dialect: Dialect) -> dict[str, Extension]:
    return {name: each for name, each in known_extensions().items() if is_open(each.where, dialect)}


def spirv_version_for(name: str) -> tuple[int, int]:
    return max(known_extensions()[each].spirv_version for each in known_extensions()[name].enables)

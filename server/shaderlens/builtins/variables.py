"""Built-in variables, made from their rows on first use."""

from __future__ import annotations

import re
from functools import cache
from typing import cast

from shaderlens.builtins.keywords import builtin_type
from shaderlens.model.symbols import HIGHP, PRECISION_NAMES, Qualifiers, Storage, Value, Variable
from shaderlens.model.types import Array, Struct, Type
from shaderlens.target.dialect import Dialect
from shaderlens.target.gate import gate
from shaderlens.target.tables import expand_braces, gated_rows

PER_VERTEX = "gl_PerVertex"

_ROW = re.compile(r"(.*) (\w+) (gl_[\w{},]+)(?:\[(\w*)\])?(?: = ([-\d ]*\d))?(?: \| (\w+))?")
_VERTEX_OUTPUT_STAGES = " @vert @tese @geom"


@cache
def _index() -> dict[str, list[tuple[str, str]]]:
    rows: dict[str, list[tuple[str, str]]] = {}
    for where, row in gated_rows(__file__, "variables.txt"):
        if row.startswith("vertex"):
            rows.setdefault(PER_VERTEX, []).append((where, row))
            where += _VERTEX_OUTPUT_STAGES
        pattern = row.split()[1][:-1] if row.startswith("struct") else _fields(row)[3]
        for name in expand_braces(pattern):
            rows.setdefault(name, []).append((where, row))
    return rows


def _fields(row: str) -> re.Match[str]:
    fields = _ROW.fullmatch(row)
    assert fields is not None, row
    return fields


def builtin_names() -> list[str]:
    return [name for name in _index() if name != PER_VERTEX]


def gates_of(name: str) -> list[str]:
    """Where a built-in of this name exists."""
    return [where for where, _ in _index().get(name, ())] if name != PER_VERTEX else []


def builtin_variable(name: str, dialect: Dialect) -> Variable | Struct | None:
    for where, row in _index().get(name, ()) if name != PER_VERTEX else ():
        if gate(where).allows(dialect):
            if row.startswith("struct"):
                return _struct(name, dialect.is_es)
            members = _vertex_rows(dialect) if PER_VERTEX in row else ()
            return _variable(name, row, dialect.is_es, members)
    return None


def vertex_members(dialect: Dialect) -> list[Variable]:
    """The members of `gl_PerVertex`."""
    return [_variable(name, row, dialect.is_es, ()) for name, row in _vertex_rows(dialect)]


def limit(name: str) -> int:
    return limits(name)[0]  # type: ignore[no-any-return]


def limits(name: str) -> Value:
    return tuple(map(int, _fields(_index()[name][0][1])[5].split()))


def _vertex_rows(dialect: Dialect) -> tuple[tuple[str, str], ...]:
    rows: dict[str, str] = {}
    for where, row in _index()[PER_VERTEX]:
        for name in expand_braces(_fields(row)[3]) if gate(where).allows(dialect) else ():
            rows.setdefault(name, row)
    return tuple(rows.items())


@cache
def _variable(name: str, row: str, is_es: bool, members: tuple[tuple[str, str], ...]) -> Variable:
    words, type_name, _, size, value, semantic = _fields(row).groups()
    type: Type
    if type_name == PER_VERTEX:
        type = Struct(PER_VERTEX, [_variable(*each, is_es, ()) for each in members], is_block=True)
    else:
        type = builtin_type(type_name) or _struct(type_name, is_es)
    if size is not None:
        type = Array(type, limit(size) if size.startswith("gl_") else int(size or 0))
    *flags, storage = [word for word in words.split() if word not in PRECISION_NAMES]
    storage = "out" if storage == "vertex" else storage
    precision = _precision(words, type, is_es)
    variable = Variable(name, type, Qualifiers(cast(Storage, storage), precision, frozenset(flags)))
    variable.is_builtin = True
    variable.semantic = semantic or ""
    variable.value = limits(name) if value else None
    return variable


@cache
def _struct(name: str, is_es: bool) -> Struct:
    members = []
    for group in _index()[name][0][1].partition(": ")[2].split("; "):
        type_name, *patterns = (word for word in group.split() if word not in PRECISION_NAMES)
        type = builtin_type(type_name)
        assert type is not None
        qualifiers = Qualifiers("global", _precision(group, type, is_es))
        names = [name for pattern in patterns for name in expand_braces(pattern)]
        members += [Variable(name, type, qualifiers) for name in names]
    return Struct(name, members)


def _precision(words: str, type: Type, is_es: bool) -> int:
    written = [PRECISION_NAMES.index(word) for word in words.split() if word in PRECISION_NAMES]
    return type.takes_precision * (written[0] if is_es and written else HIGHP)

"""GLSL's implicit conversions, and its choice among overloads."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache

from shaderlens.check.context import Context
from shaderlens.check.conversions import is_convertible
from shaderlens.languages.glsl import features
from shaderlens.model.symbols import Function, Parameter
from shaderlens.model.types import DOUBLE, FLOAT, INT, UINT, Kind, Numeric, Type
from shaderlens.target.dialect import Dialect

_CONVERSIONS = {
    (INT, UINT): features.SIGNED_TO_UNSIGNED,
    (INT, FLOAT): features.IMPLICIT_CONVERSIONS,
    (UINT, FLOAT): features.IMPLICIT_CONVERSIONS,
    (INT, DOUBLE): features.IMPLICIT_CONVERSIONS,
    (UINT, DOUBLE): features.IMPLICIT_CONVERSIONS,
    (FLOAT, DOUBLE): features.IMPLICIT_CONVERSIONS,
}


@lru_cache(maxsize=1024)
def converts(source: Kind, target: Kind, dialect: Dialect) -> bool:
    feature = _CONVERSIONS.get((source, target))
    return feature is not None and feature.is_in(dialect)


def best_overloads(
    ctx: Context, candidates: Iterable[Function], types: Sequence[Type]
) -> list[Function]:
    """More than one means that the call is ambiguous."""
    viable = [
        function
        for function in candidates
        if len(function.types) == len(types) and mismatch(ctx, function, types) is None
    ]
    if features.RANKED_OVERLOADS.is_in(ctx.dialect):
        for function in viable:
            if all(other is function or _beats(function, other, types) for other in viable):
                return [function]
    return viable


def mismatch(ctx: Context, function: Function, types: Sequence[Type]) -> int | None:
    """The position of the first argument that does not fit."""
    for position, (parameter, given) in enumerate(zip(function.parameters, types, strict=False)):
        if not _fits(ctx, parameter, given):
            return position
    return None


def _fits(ctx: Context, parameter: Parameter, given: Type) -> bool:
    flags = parameter.qualifiers.flags
    return ("in" not in flags or is_convertible(ctx, given, parameter.type)) and (
        "out" not in flags or is_convertible(ctx, parameter.type, given)
    )


def _beats(one: Function, other: Function, types: Sequence[Type]) -> bool:
    triples = list(zip(types, one.types, other.types, strict=True))
    return any(_is_closer(given, a, b) for given, a, b in triples) and not any(
        _is_closer(given, b, a) for given, a, b in triples
    )


def _is_closer(given: Type, one: Type, other: Type) -> bool:
    if one == other or given == other:
        return False
    if given == one:
        return True
    assert isinstance(given, Numeric) and isinstance(one, Numeric) and isinstance(other, Numeric)
    if given.kind is FLOAT:
        return one.kind is DOUBLE
    return one.kind is FLOAT and other.kind is DOUBLE

"""A call of a built-in, as its rule gets it."""

from __future__ import annotations

from typing import NamedTuple

from shaderlens.languages.hlsl.objects import Handle
from shaderlens.model.nodes import Expression
from shaderlens.model.symbols import Function
from shaderlens.model.types import Type


class Use(NamedTuple):
    function: Function
    given: dict[str, Expression]
    """The lowered arguments by the names of the parameters. An `out` one can be assigned to."""
    result: Type
    detail: str
    """What follows the rule's name in the recipe."""

    @property
    def handle(self) -> Handle:
        type = self.function.types[0]
        assert isinstance(type, Handle)
        return type

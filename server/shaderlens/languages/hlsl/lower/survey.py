"""What the way that a resource is used says about its declaration."""

from __future__ import annotations

from collections.abc import Iterable

from shaderlens.check.operators import as_written
from shaderlens.languages.hlsl.objects import Handle
from shaderlens.model import nodes
from shaderlens.model.nodes import Expression
from shaderlens.model.symbols import Function
from shaderlens.model.types import Type

_COUNTING = ("@count", "@append", "@consume")


class Uses:
    def __init__(self, definitions: Iterable[nodes.Definition]) -> None:
        self.compared: set[object] = set()
        self.legacy: dict[object, Type] = {}
        self.counted: set[object] = set()
        """Keys of globals and, for a buffer that is reached through another variable, types."""
        self.is_ordered = False
        """It touches a rasterizer-ordered view."""
        for node in (each for definition in definitions for each in definition.walk()):
            if isinstance(node, nodes.Call) and node.function.builtin and node.operands:
                self._note(node.function, node.operands[0])
            elif isinstance(node, nodes.Reference):
                self.is_ordered |= node.type.name.startswith("RasterizerOrdered")

    def _note(self, function: Function, owner: Expression) -> None:
        assert function.builtin is not None
        type, root = function.types[0], as_written(owner).root
        if not isinstance(type, Handle):
            return
        key = root.key if root and root.qualifiers.storage == "uniform" else type
        if function.builtin.instruction.startswith(_COUNTING):
            self.counted.add(key)
        elif "Cmp" in function.name:
            self.compared.add(key)
        elif type.family == "legacy":
            self.legacy[key] = type

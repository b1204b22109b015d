"""Variables, functions and their qualifiers."""

from __future__ import annotations

from collections.abc import Mapping
from copy import copy
from typing import TYPE_CHECKING, Any, NamedTuple

from shaderlens.model.types import Type
from shaderlens.source.text import Located

if TYPE_CHECKING:
    from shaderlens.model.nodes import Expression

NO_PRECISION, LOWP, MEDIUMP, HIGHP = range(4)
PRECISION_NAMES = ("", "lowp", "mediump", "highp")

Storage = str
"""`local`, `global`, `parameter`, or a storage qualifier such as `uniform` or `rayPayloadEXT`."""

Scalar = Any
Value = tuple[Scalar, ...]
"""A constant's scalars, flattened in the order of members, elements and columns."""


class Qualifiers(NamedTuple):
    storage: Storage
    precision: int = NO_PRECISION
    flags: frozenset[str] = frozenset()
    """Such as `flat` or `readonly`; a parameter's `in` and `out`; `const` without a value."""
    layout: Mapping[str, Any] = {}
    """By name (`location`) or, for names that exclude each other, by group (`packing`)."""


class Intrinsic(NamedTuple):
    """A piece of SPIR-V that the shader spells out, as in `spirv_decorate(11, 0)`."""

    keyword: str
    id: int
    operands: tuple[Expression | Type, ...]
    extensions: tuple[str, ...]
    capabilities: tuple[int, ...]
    library: str
    """The set of extended instructions that `id` is from, if any."""


class Variable:
    """Also a parameter or a member. It never changes once it is in scope."""

    value: Value | None = None
    specialized = False
    """The value is only a default: a specialization constant decides it."""
    initializer: Expression | None = None
    block: Variable | None = None
    """The nameless block that it is a member of."""
    placement: Mapping[str, Any] = {}
    """For a member of a buffer: its block's packing and, if that was written, its offset."""
    intrinsics: tuple[Intrinsic, ...] = ()
    is_builtin = False
    semantic = ""
    """A built-in's name in SPIR-V, if it has one."""
    start = end = 0
    _original: Variable | None = None

    def __init__(
        self, name: str, type: Type, qualifiers: Qualifiers, at: Located | None = None
    ) -> None:
        self.name = name
        self.type = type
        self.qualifiers = qualifiers
        if at:
            self.start, self.end = at.start, at.end

    @property
    def key(self) -> object:
        """Tells variables apart, and is the same for a redeclaration."""
        return self.name if self.is_builtin else self._original or self

    def redeclared(self, type: Type, qualifiers: Qualifiers, at: Located | None = None) -> Variable:
        other = copy(self)
        Variable.__init__(other, self.name, type, qualifiers, at)
        other.take_key_of(self)
        return other

    def take_key_of(self, earlier: Variable) -> None:
        self._original = earlier._original or earlier


class Parameter(NamedTuple):
    name: str
    type: Type
    qualifiers: Qualifiers


class Builtin(NamedTuple):
    where: str
    """The words of a gate."""
    instruction: str
    tree_name: str


Signature = str
"""Such as `f(int, vec2)`. As text, it matches between files."""


class Function(NamedTuple):
    """It compares by value, so that an edit to a body leaves the callers' results valid."""

    name: str
    types: tuple[Type, ...]
    parameters: tuple[Parameter, ...]
    result: Type
    precision: int
    builtin: Builtin | None = None
    intrinsic: Intrinsic | None = None

    @property
    def signature(self) -> Signature:
        return f"{self.name}({', '.join([type.name for type in self.types])})"


def with_layout(variable: Variable, layout: Mapping[str, Any]) -> Variable:
    return variable.redeclared(variable.type, variable.qualifiers._replace(layout=layout), variable)

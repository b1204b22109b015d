"""A SPIR-V module in memory. It works out the capabilities and extensions that it needs."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from shaderlens.model.program import Program
from shaderlens.model.symbols import Variable
from shaderlens.source.text import Source, Span
from shaderlens.spirv.grammar import entry
from shaderlens.spirv.refusal import UnsupportedError

if TYPE_CHECKING:
    from shaderlens.spirv.settings import Settings

MAX_WORDS = 0xFFFF


class Id:
    """There is one object for each number in a module."""

    def __init__(self, number: int) -> None:
        self.number = number

    def __bool__(self) -> bool:
        return self.number != 0

    def __repr__(self) -> str:
        return str(self.number)


NO_ID = Id(0)
"""Stands for the value of what has none, such as a call of a void function."""


class Enum(NamedTuple):
    kind: str
    name: str
    """For a mask, names joined by `|`."""


class Number(NamedTuple):
    """The literal of a constant."""

    bits: bytes
    text: str


def raw_word(number: int) -> Number:
    """A word that `spirv-as` takes as it is, whatever kind of operand belongs there."""
    return Number((number % 2**32).to_bytes(4, "little"), f"!{number % 2**32}")


Operand = Id | int | str | Enum | Number
"""An `int` is a literal word."""


class Instruction(NamedTuple):
    name: str
    type: Id | None
    result: Id | None
    operands: tuple[Operand, ...]
    origin: int = -1
    """Where what it was made for is in the preprocessed text. `Module.locate` gives the span."""


class Module:
    program: Program
    settings: Settings
    """What it was made from, and how."""
    locate: Callable[[int], Span]

    def __init__(self, version: tuple[int, int]) -> None:
        self.version = version
        self.bound = 1
        self.origin = -1
        """That of the instructions that are made next."""
        self.variables: list[Variable] = []
        """The global ones, with their locations and bindings."""
        self.imports: list[Instruction] = []
        self.header: list[Instruction] = []
        """The memory model, the entry point and its modes."""
        self.sources: dict[Source, Id] = {}
        self.strings: list[Instruction] = []
        self.source: list[Instruction] = []
        self.names: list[Instruction] = []
        self.decorations: dict[Instruction, None] = {}
        self.globals: list[Instruction] = []
        self.functions: list[Instruction] = []
        self._shared: dict[tuple[object, ...], Id] = {}
        self._required: dict[str, None] = {}
        self._extensions: dict[str, None] = {}
        self.preferred: list[str] = []
        """The capabilities to take where any of several would do."""
        self._choices: list[tuple[str, ...]] = []
        self._used: dict[tuple[str, str], None] = {}

    def new_id(self) -> Id:
        self.bound += 1
        return Id(self.bound - 1)

    def make(
        self, name: str, type: Id | None, result: Id | None, *operands: Operand
    ) -> Instruction:
        if len(operands) > MAX_WORDS - 3:
            raise UnsupportedError(f"an {name} with more operands than SPIR-V allows")
        self._used["Op", name] = None
        for operand in operands:
            if isinstance(operand, Enum):
                self._used.update(((operand.kind, each), None) for each in operand.name.split("|"))
        return Instruction(name, type, result, operands, self.origin)

    def declare(self, name: str, type: Id | None, *operands: Operand) -> Id:
        """Adds a type, constant or global variable."""
        result = self.new_id()
        self.globals.append(self.make(name, type, result, *operands))
        return result

    def shared(self, name: str, type: Id | None, *operands: Operand) -> Id:
        """As `declare`, but only once for equal arguments."""
        key = name, type, *operands
        if key not in self._shared:
            self._shared[key] = self.declare(name, type, *operands)
        return self._shared[key]

    def imported(self, name: str) -> Id:
        if (name,) not in self._shared:
            self._shared[name,] = self.new_id()
            self.imports.append(self.make("OpExtInstImport", None, self._shared[name,], name))
        return self._shared[name,]

    def string(self, text: str) -> Id:
        if ("OpString", text) not in self._shared:
            result = self._shared["OpString", text] = self.new_id()
            self.strings.append(self.make("OpString", None, result, text))
        return self._shared["OpString", text]

    def source_file(self, source: Source) -> Id:
        return self.sources.setdefault(source, self.string(source.path))

    def name(self, target: Id, name: str, member: int | None = None) -> None:
        where = ("OpName", (target,)) if member is None else ("OpMemberName", (target, member))
        self.names.append(Instruction(where[0], None, None, (*where[1], name)))

    def decorate(
        self, target: Id, name: str, *operands: Operand, member: int | None = None
    ) -> None:
        plain = "OpDecorateId" if operands and isinstance(operands[0], Id) else "OpDecorate"
        where = (plain, (target,)) if member is None else ("OpMemberDecorate", (target, member))
        # A built-in needs its capability only where it is used, which is not known here.
        self._used["Decoration", name] = None
        decoration = Instruction(
            where[0], None, None, (*where[1], Enum("Decoration", name), *operands)
        )
        self.decorations[decoration] = None

    def inherit_nonuniform(self, result: Id, *operands: Id) -> Id:
        mark = Enum("Decoration", "NonUniform")
        if any(
            Instruction("OpDecorate", None, None, (each, mark)) in self.decorations
            for each in operands
        ):
            self.decorate(result, mark.name)
        return result

    def use(self, kind: str, name: str) -> None:
        self._used[kind, name] = None

    def require(self, capability: str) -> None:
        self._required[capability] = None

    def requires(self, capability: str) -> bool:
        return capability in self._required

    def require_any(self, *capabilities: str) -> None:
        self._choices.append(capabilities)

    def require_extension(self, extension: str) -> None:
        self._extensions[extension] = None

    def instructions(self) -> Iterator[Instruction]:
        capabilities = self._capabilities()
        for name in capabilities:
            yield Instruction("OpCapability", None, None, (Enum("Capability", name),))
        for name in self._needed_extensions(capabilities):
            yield Instruction("OpExtension", None, None, (name,))
        for section in (self.imports, self.header, self.strings, self.source, self.names):
            yield from section
        yield from (*self.decorations, *self.globals, *self.functions)

    def _capabilities(self) -> list[str]:
        declared = list(self._required)
        choices = [entry(*used).capabilities for used in self._used] + self._choices
        # Shader comes last, because the capability of a stage implies it.
        for alternatives in sorted(
            dict.fromkeys(filter(None, choices)),
            key=lambda each: (each[0] in ("Matrix", "Shader"), len(each)),
        ):
            if _implied(declared).isdisjoint(alternatives):
                declared.append(
                    next((each for each in self.preferred if each in alternatives), alternatives[0])
                )
        return declared

    def _needed_extensions(self, capabilities: list[str]) -> list[str]:
        declared = list(self._extensions)
        for used in (*(("Capability", name) for name in capabilities), *self._used):
            _, version, _, alternatives = entry(*used)
            if alternatives and self.version < version and {*declared}.isdisjoint(alternatives):
                declared.append(
                    min(alternatives, key=lambda name: ("KHR" not in name, "EXT" not in name))
                )
        return declared


def _implied(capabilities: list[str] | tuple[str, ...]) -> set[str]:
    below = (_implied(entry("Capability", name).capabilities) for name in capabilities)
    return {*capabilities}.union(*below)

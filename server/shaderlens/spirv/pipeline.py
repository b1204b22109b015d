"""What the stages of one program must agree on: locations, bindings and the loose uniforms."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from shaderlens.model.program import (
    DEFAULT_BLOCK_MODE,
    Program,
    interface_type,
    is_in_heap,
    is_loose_uniform,
    link_name,
)
from shaderlens.model.symbols import Qualifiers, Variable, with_layout
from shaderlens.model.types import VOID, Struct
from shaderlens.spirv.assignment import assigned, shift_of
from shaderlens.spirv.splitting import needs_splitting, split_uniform
from shaderlens.target.stage import Stage

DEFAULT_BLOCK = "gl_DefaultUniformBlock"
_NUMBERS = ("location", "set", "binding")


class Pipeline(NamedTuple):
    numbers: Mapping[object, Mapping[str, int]] = {}
    """By link name and, for an input or output, by its stage and storage too."""
    uniforms: Sequence[Variable] = ()
    """The loose ones of all stages."""

    def placed(self, variable: Variable, stage: Stage | None) -> Variable:
        storage, _, _, layout = variable.qualifiers
        name = link_name(variable)
        numbers = self.numbers.get((stage, storage, name) if storage in ("in", "out") else name)
        return with_layout(variable, {**numbers, **layout}) if numbers else variable


def pipeline_of(
    programs: Sequence[Program], is_vulkan: bool, shifts: Mapping[str, int]
) -> Pipeline:
    """The programs are in the order of their stages."""
    if len(programs) < 2:
        return Pipeline()
    shared = _united(
        each for program in programs for each in _globals(program, "uniform", "buffer")
    )
    uniforms = [each for each in shared if is_loose_uniform(each)] * is_vulkan
    resources = [
        part
        for each in shared
        for part in (split_uniform(each).values() if needs_splitting(each) else [each])
        if part not in uniforms
    ]
    resources += [default_block(uniforms, programs[0])] * bool(uniforms)
    numbers: dict[object, Mapping[str, int]] = {}
    for each in assigned(resources, None, is_vulkan, shifts):
        given = _numbers(each)
        numbers[link_name(each)] = given | (
            {"binding": given["binding"] - shift_of(each, shifts)} if "binding" in given else {}
        )
    for before, after in pairwise(programs):
        sides = (before, "out"), (after, "in")
        varyings = _united(
            each.redeclared(
                interface_type(each, program.dialect.stage),
                each.qualifiers._replace(storage="out", flags=frozenset()),
            )
            for program, storage in sides
            for each in _globals(program, storage)
            if not each.is_builtin
        )
        for each in assigned(varyings, None, is_vulkan, {}):
            numbers |= {
                (program.dialect.stage, storage, link_name(each)): _numbers(each)
                for program, storage in sides
            }
    return Pipeline(numbers, uniforms)


def _globals(program: Program, *storages: str) -> list[Variable]:
    return [
        each
        for each in program.variables.values()
        if each.qualifiers.storage in storages and not each.block and not is_in_heap(each)
    ]


def _united(variables: Iterable[Variable]) -> list[Variable]:
    """One for each name, with the numbers that any declaration of it gives."""
    found: dict[str, Variable] = {}
    for variable in variables:
        first = found.setdefault(link_name(variable), variable)
        longer = variable if variable.type.length > first.type.length else first
        found[link_name(variable)] = with_layout(
            longer, {**variable.qualifiers.layout, **first.qualifiers.layout}
        )
    return list(found.values())


def _numbers(variable: Variable) -> dict[str, int]:
    return {key: value for key, value in variable.qualifiers.layout.items() if key in _NUMBERS}


def default_block(uniforms: Sequence[Variable], program: Program) -> Variable:
    usual = Variable(DEFAULT_BLOCK, VOID, Qualifiers("uniform", layout={"packing": "std140"}))
    template: Variable = program.modes.get(DEFAULT_BLOCK_MODE, usual)
    members = [
        with_layout(
            each,
            {
                key: value
                for key, value in each.qualifiers.layout.items()
                if key in ("offset", "matrix")
            },
        )
        for each in uniforms
    ]
    return Variable("", Struct(template.name, members, is_block=True), template.qualifiers)

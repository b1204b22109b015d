"""Linking several files: those of one stage to each other, and the stages into a program."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, pairwise, product
from typing import Any

from shaderlens.analysis.result import Analysis
from shaderlens.analysis.stage import LinkedStage
from shaderlens.builtins.variables import PER_VERTEX
from shaderlens.check.context import BODY, MODE, body_key
from shaderlens.model.program import interface_type, link_name
from shaderlens.model.symbols import Variable
from shaderlens.model.types import Array, Struct, Type, is_block, is_unsized
from shaderlens.target.stage import Stage

_CONTRADICTIONS = {
    "in primitive": "input layout primitives",
    "out primitive": "output layout primitives",
    "in spacing": "input vertex spacing",
    "in order": "triangle ordering",
    "out depth": "depth layouts",
    "out xfb_stride": "xfb_stride",
    f"out {PER_VERTEX}": f"redeclarations of {PER_VERTEX}",
}
_OUTGROWN = "Implicit size of unsized array doesn't match same symbol among multiple shaders."
_LAYOUTS = ("packing", "matrix", "location", "component", "index", "binding", "set")


def stages_of(units: list[Analysis]) -> dict[Stage, list[Analysis]]:
    groups = {stage: [unit for unit in units if unit.linker.stage is stage] for stage in Stage}
    return {stage: group for stage, group in groups.items() if group}


def link_errors(units: list[Analysis], checks_interfaces: bool) -> list[str]:
    """In glslang's words. `checks_interfaces` also matches inputs to the outputs before."""
    stages = stages_of([unit for unit in units if unit.linker.links_files])
    errors = []
    for stage, group in stages.items():
        profiles = {unit.dialect.is_es for unit in group}
        if len(group) > 1 and True in profiles:
            mixed = "Cannot mix ES profile with non-ES profile shaders"
            return [
                mixed
                if False in profiles
                else "Cannot attach multiple ES shaders of the same type to a single program"
            ]
        errors += [f"Linking {stage.label} stage: {reason}" for reason in _within(group)]
        errors += [error for pair in combinations(group, 2) for error in _shared_variables(*pair)]
    for before, after in combinations(stages.values(), 2) if not errors else ():
        errors += [
            error for one in before for other in after for error in _shared_variables(one, other)
        ]
    for before, after in pairwise(stages.values()) if not errors else ():
        errors += _interfaces(before, after, checks_interfaces)
    return list(dict.fromkeys(errors))


def _within(group: list[Analysis]) -> Iterator[str]:
    merged: dict[str, Any] = {}
    for unit in group:
        for key in merged.keys() & unit.values.keys():
            if key.startswith(MODE) and merged[key] != unit.values[key]:
                yield from _contradiction(key.removeprefix(MODE))
            elif key.startswith(BODY):
                if key in (body_key("main()"), body_key(f"{unit.options.entry}()")):
                    yield "can't handle multiple entry points per stage"
                reason = (
                    "Multiple function bodies in multiple compilation units for the same"
                    " signature in the same stage"
                )
                yield f"{reason}: {key.removeprefix(BODY)}"
        merged |= unit.values
    for problem in LinkedStage(group).linker.problems("error"):
        yield problem.logged or problem.reason


def _contradiction(mode: str) -> Iterator[str]:
    storage, name, *_ = mode.split()
    if what := _CONTRADICTIONS.get(f"{storage} {name}"):
        yield f"Contradictory {what}"
    elif name.startswith(("max_", "vertices", "invocations", "local_size")):
        yield f"Contradictory layout {name} values"


def _globals(unit: Analysis, storages: tuple[str, ...]) -> dict[str, Variable]:
    """Blocks match by the block's name, and other variables by their own."""
    return {
        (each.qualifiers.storage == "in" and is_block(each.type) and len(storages) > 1) * "in "
        + link_name(each): each
        for _, each in unit.linker.program().declarations()
        if each.qualifiers.storage in storages and not each.is_builtin
    }


def _prefix(one: Analysis, other: Analysis) -> str:
    assert one.dialect.stage and other.dialect.stage
    return f"Linking {one.dialect.stage.label} and {other.dialect.stage.label} stages"


def _shared_variables(one: Analysis, other: Analysis) -> Iterator[str]:
    storages: tuple[str, ...] = ("uniform", "buffer")
    if one.dialect.stage is other.dialect.stage:
        storages += ("in", "out", "global", "const", "shared")
    ours, theirs = _globals(one, storages), _globals(other, storages)
    for name in sorted(ours.keys() & theirs.keys()):
        a, b = ours[name], theirs[name]
        reasons = [*_differences(a, b), *_type_difference(a.type, b.type)]
        if _outgrows(one, a, b) or _outgrows(other, b, a):
            reasons.append(_OUTGROWN)
        if one.dialect.is_es and a.qualifiers.precision != b.qualifiers.precision:
            reasons.append("Precision qualifiers must match:")
        stage = other.dialect.stage.label if other.dialect.stage else ""
        # glslang merges the sizes of uniforms before it compares the stages.
        is_resized = _OUTGROWN in reasons or any(_is_open(each.type) for each in (a, b))
        prefix = (
            f"Linking {stage} stage"
            if is_resized and one.dialect.stage is not other.dialect.stage
            else _prefix(one, other)
        )
        yield from (f"{prefix}: {reason.format(stage=stage)}\n    {name}" for reason in reasons)


def _is_open(type: Type) -> bool:
    return is_unsized(type) or (
        isinstance(type.base, Struct) and any(_is_open(each.type) for each in type.base.members)
    )


def _differences(a: Variable, b: Variable) -> Iterator[str]:
    one, other = a.qualifiers, b.qualifiers
    if one.storage != other.storage:
        yield "Storage qualifiers must match:"
    if bool(a.name) != bool(b.name) and one.storage in ("uniform", "buffer"):
        yield "Matched Uniform or Storage blocks must all be anonymous, or all be named:"
    for key in _LAYOUTS:
        if key in one.layout and other.layout.get(key, one.layout[key]) != one.layout[key]:
            yield f"Layout {key} qualifier must match:"
    if one.flags != other.flags:
        yield "Interpolation, auxiliary and memory qualifiers must match:"
    if a.initializer and b.initializer and a.initializer.value != b.initializer.value:
        yield "Initializers must match:"


def _type_difference(one: Type, other: Type) -> Iterator[str]:
    if isinstance(one, Array) and isinstance(other, Array):
        if one.length and other.length and one.length != other.length:
            yield "Array sizes must be compatible:"
        yield from _type_difference(one.element, other.element)
    elif isinstance(one, Struct) and isinstance(other, Struct) and one.name == other.name:
        pairs = list(zip(one.members, other.members))
        if any(a.name != b.name or any(_type_difference(a.type, b.type)) for a, b in pairs):
            yield "Member names and types must match:"
        elif len(one.members) != len(other.members):
            yield "{stage} block member has no corresponding member in {stage} block:"
    elif one != other:
        yield "Types must match:"


def _outgrows(unit: Analysis, unsized: Variable, sized: Variable) -> bool:
    if not is_unsized(unsized.type) or not sized.type.length:
        return False
    return unit.linker.program().variables[unsized.key].type.length > sized.type.length


def _interfaces(before: list[Analysis], after: list[Analysis], checks_types: bool) -> Iterator[str]:
    for writer, reader in product(before, after):
        outputs = _globals(writer, ("out",))
        for name, read in _globals(reader, ("in",)).items():
            location = read.qualifiers.layout.get("location")
            written = outputs.get(name)
            if written is None or written.qualifiers.layout.get("location") != location:
                continue
            types = (
                interface_type(written, writer.dialect.stage),
                interface_type(read, reader.dialect.stage),
            )
            reasons = [*_type_difference(*types)] if checks_types else []
            if types == (written.type, read.type) and (
                _outgrows(writer, written, read) or _outgrows(reader, read, written)
            ):
                reasons.append(_OUTGROWN)
            yield from (
                f"{_prefix(writer, reader)}: {reason.format(stage='a')}\n    {name}"
                for reason in reasons
            )

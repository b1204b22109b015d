"""Global variables."""

from __future__ import annotations

from shaderlens.builtins.variables import PER_VERTEX, vertex_members
from shaderlens.model.memory import Rules, round_up
from shaderlens.model.nodes import Declarations, Declare
from shaderlens.model.symbols import Qualifiers, Variable
from shaderlens.model.types import Array, Struct, is_block, is_unsized
from shaderlens.spirv import legacy
from shaderlens.spirv.assignment import assigned
from shaderlens.spirv.builder import Builder, Place
from shaderlens.spirv.decorations import decorate
from shaderlens.spirv.module import Id
from shaderlens.spirv.places import member_place
from shaderlens.spirv.specialization import specialization
from shaderlens.spirv.types import Form
from shaderlens.target.stage import Stage

_STORAGE_CLASSES = {"global": "Private", "in": "Input", "out": "Output", "shared": "Workgroup"}
_PACKINGS = {"shared": "std140", "packed": "std140"}


def declare_globals(b: Builder) -> None:
    program = b.program
    positions = {
        each.variable.key: (base, each.variable)
        for base, item in program.items
        if isinstance(item, Declarations)
        for each in item.statements
        if isinstance(each, Declare)
    }
    variables, constants = [], []
    for variable in (*program.variables.values(), *legacy.implied_variables(program)):
        b.position = positions.get(variable.key, (0, None))
        if "constant_id" in variable.qualifiers.layout:
            constants.append(variable)
        elif (
            variable.qualifiers.storage not in ("local", "parameter", "const")
            and not variable.block
        ):
            variables.append(legacy.modernized(b, variable))
    for constant in constants:
        specialization(b, constant)
    gathered = _gathered(b, variables)
    loose = [each for each in variables if not any(each in group for _, group in gathered)]
    everything = [*loose, *(block for block, _ in gathered)]
    for variable in assigned(everything, program.dialect.stage, b.target.is_vulkan):
        b.position = positions.get(variable.key, (0, None))
        b.places[variable.key] = _declare(b, variable)
    for block, group in gathered:
        b.places.update({each.key: member_place(b, b.places[block.key], each) for each in group})
    b.used_builtins = {each.semantic for each in loose if each.semantic}


def _gathered(b: Builder, variables: list[Variable]) -> list[tuple[Variable, dict[Variable, None]]]:
    """The blocks that the shader does not declare, each with the variables that go into it."""
    blocks = []
    uniforms = [each for each in variables if legacy.is_loose_uniform(each)]
    if uniforms and b.target.is_vulkan:
        blocks.append((legacy.default_block(uniforms), dict.fromkeys(uniforms)))
    dialect = b.program.dialect
    standard = {each.name: each for each in vertex_members(dialect) if each.semantic}
    outputs = {
        each.name: each
        for each in variables
        if each.name in standard and each.qualifiers.storage == "out"
    }
    if outputs and dialect.version >= (310 if dialect.is_es else 150):
        names = [
            name for name in b.program.modes.get(f"out {PER_VERTEX}", standard) if name in standard
        ]
        members = [outputs.get(name) or _smallest(standard[name]) for name in names]
        layout = members[0].qualifiers.layout
        inherited = {key: layout[key] for key in ("stream", "xfb_buffer") if key in layout}
        block = Variable(
            "", Struct(PER_VERTEX, members, is_block=True), Qualifiers("out", layout=inherited)
        )
        block.is_builtin = True
        blocks.append((block, dict.fromkeys(outputs.values())))
    return blocks


def _smallest(variable: Variable) -> Variable:
    type = variable.type
    return (
        variable.redeclared(Array(type.element, 1), variable.qualifiers)
        if is_unsized(type)
        else variable
    )


def _declare(b: Builder, variable: Variable) -> Place:
    module, type = b.module, variable.type
    storage, layout = _storage_class(b, variable), variable.qualifiers.layout
    packing = layout.get("packing")
    rules = Rules(_PACKINGS.get(packing, packing)) if packing else None
    form = Form(rules, layout.get("format", ""))
    is_initialized = variable.initializer and variable.qualifiers.storage == "uniform"
    initializer = [b.value(variable.initializer)] if variable.initializer and is_initialized else []
    place = b.global_variable(storage, type, form, *initializer)
    module.name(place.base, variable.name)
    if storage == "Output" and "out invariant" in b.program.modes:
        module.decorate(place.base, "Invariant")
    if is_block(type):
        is_old_buffer = variable.qualifiers.storage == "buffer" and storage == "Uniform"
        module.decorate(b.types.of(type.base, form), "BufferBlock" if is_old_buffer else "Block")
        variable = _without_member_layout(variable)
    decorate(module, place.base, variable)
    if storage == "AtomicCounter":
        module.decorate(place.base, "Offset", layout["offset"])
    elif storage == "Output":
        _decorate_capture(b, place.base, variable)
    return place


def _storage_class(b: Builder, variable: Variable) -> str:
    storage, type = variable.qualifiers.storage, variable.type
    if storage in _STORAGE_CLASSES:
        return _STORAGE_CLASSES[storage]
    if not is_block(type):
        return "AtomicCounter" if type.base.name == "atomic_uint" else "UniformConstant"
    if "push_constant" in variable.qualifiers.layout:
        return "PushConstant"
    return "StorageBuffer" if storage == "buffer" and b.module.version >= (1, 3) else "Uniform"


def _without_member_layout(block: Variable) -> Variable:
    """What its members say, a block must not say too."""
    assert isinstance(block.type.base, Struct)
    first = block.type.base.members[0].qualifiers.layout
    moved = first.keys() & {"location", "xfb_offset"}
    layout = {key: value for key, value in block.qualifiers.layout.items() if key not in moved}
    return block.redeclared(block.type, block.qualifiers._replace(layout=layout))


def _decorate_capture(b: Builder, target: Id, variable: Variable) -> None:
    modes, layout = b.program.modes, variable.qualifiers.layout
    if layout.get("stream") and b.program.dialect.stage is Stage.GEOMETRY:
        b.module.decorate(target, "Stream", layout["stream"])
    buffer = layout.get("xfb_buffer", 0)
    if ranges := modes.get(f"out xfb_ranges {buffer}"):
        alignment = max(alignment for _, _, alignment in ranges)
        stride = modes.get(f"out xfb_stride {buffer}") or round_up(
            max(end for _, end, _ in ranges), alignment
        )
        b.module.decorate(target, "XfbBuffer", buffer)
        b.module.decorate(target, "XfbStride", stride)

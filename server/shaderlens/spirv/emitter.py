"""A checked program to a module."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shaderlens.diagnostics.codes import Code
from shaderlens.diagnostics.diagnostic import ProblemError
from shaderlens.model import nodes
from shaderlens.model.program import Program
from shaderlens.model.symbols import Variable
from shaderlens.model.types import VOID, Pointer
from shaderlens.source.text import Span
from shaderlens.spirv import access, calls, conversions, messages, operators, places, statements
from shaderlens.spirv.builder import Builder, Instance, Place
from shaderlens.spirv.decorations import relax
from shaderlens.spirv.entry_point import declare_entry_point
from shaderlens.spirv.interface import declare_globals
from shaderlens.spirv.memory_model import needs_vulkan_model
from shaderlens.spirv.module import Enum, Instruction, Module
from shaderlens.spirv.precise import precise_operations
from shaderlens.spirv.refusal import UnsupportedError
from shaderlens.spirv.settings import Settings
from shaderlens.spirv.specialization import has_specialized_workgroup, workgroup_sizes
from shaderlens.spirv.types import BY_POINTER, PLAIN, Form, is_by_reference
from shaderlens.target.options import Target

_RULES: dict[type, Callable[[Builder, Any], Any]] = {
    nodes.Literal: lambda b, node: b.module.string(messages.text_of(node)),
    nodes.FunctionName: lambda b, node: b.function(node.function),
    nodes.Copy: access.copy,
    nodes.Reference: access.reference,
    nodes.Index: access.part,
    nodes.Field: access.part,
    nodes.Swizzle: access.part,
    nodes.Length: access.length,
    nodes.Unary: operators.unary,
    nodes.Increment: operators.increment,
    nodes.Binary: operators.binary,
    nodes.Assign: operators.assign,
    nodes.Conditional: operators.conditional,
    nodes.Comma: operators.comma,
    nodes.Convert: conversions.convert,
    nodes.Construct: conversions.construct,
    nodes.Call: calls.call,
    nodes.Block: statements.block,
    nodes.Declarations: statements.block,
    nodes.Definition: statements.block,
    nodes.Declare: statements.declare,
    nodes.If: statements.branch,
    nodes.Loop: statements.loop,
    nodes.Switch: statements.switch,
    nodes.Jump: statements.jump,
}
_HANDLE_STORAGE = {
    "atomic_uint": "AtomicCounter",
    **dict.fromkeys(("rayQueryEXT", "hitObjectNV", "hitObjectEXT"), "Private"),
}


def emit(
    program: Program, target: Target, settings: Settings, locate: Callable[[int], Span]
) -> Module:
    """Raises `ProblemError`, with a range in the preprocessed text, for what it cannot compile."""
    b = Builder(program, target, settings, locate, _RULES)
    try:
        _emit(b)
    except UnsupportedError as refusal:
        base, at = b.position
        start, end = (base + at.start, base + at.end) if at else (0, 1)
        raise ProblemError(
            Code.UNSUPPORTED, start, end, "SPIR-V", f"cannot compile {refusal}"
        ) from None
    if not settings.has_names:
        b.module.names.clear()
    return b.module


def _emit(b: Builder) -> None:
    if b.program.dialect.stage is None:
        raise UnsupportedError("a shader whose stage is not known; name the file like `x.frag`")
    if "GL_ARB_bindless_texture" in b.program.extensions:
        raise UnsupportedError("GL_ARB_bindless_texture, which SPIR-V does not have")
    entry: Instance = (b.program.entry, ())
    b.instances[entry] = b.module.new_id()
    b.types.has_vulkan_model = needs_vulkan_model(b.program)
    b.precise = precise_operations(b.program)
    if has_specialized_workgroup(b):
        workgroup_sizes(b)  # A type may depend on them, so they come first.
    declare_globals(b)
    done: set[Instance] = set()
    while pending := [instance for instance in b.instances if instance not in done]:
        for instance in pending:
            _function(b, instance, is_entry=instance == entry)
        done.update(pending)
    b.position = 0, None
    declare_entry_point(b, b.instances[entry])


def _function(b: Builder, instance: Instance, is_entry: bool) -> None:
    module, result = b.module, b.instances[instance]
    base, definition = b.program.functions[instance[0]]
    function = definition.function
    b.position = base, definition
    b.code, b.variables, b.locals, b.block = [], [], {}, module.new_id()
    b.is_in_entry_point = is_entry
    first_block = Instruction("OpLabel", None, b.block, ())
    forms = list(instance[1])
    parameters = [
        _parameter(b, each, forms.pop(0) if is_by_reference(each.type) else PLAIN)
        for each in definition.parameters
    ]
    for item_base, item in b.program.items if is_entry else ():
        if isinstance(item, nodes.Declarations):
            b.position = item_base, item
            b.emit(item)
    b.position = base, definition
    b.emit(definition)
    if function.result is VOID:
        statements.leave(b)
    elif b.block:
        b.end("OpReturnValue", b.op("OpUndef", function.result))
    hints = definition.attributes
    returned = b.types.of(function.result)
    type = module.shared(
        "OpTypeFunction", None, returned, *(each.type for each in parameters if each.type)
    )
    module.name(relax(module, result, function.precision), function.name)
    module.functions += [
        module.make(
            "OpFunction",
            returned,
            result,
            Enum(
                "FunctionControl",
                "Inline" if "inline" in hints else "DontInline" if "noinline" in hints else "None",
            ),
            type,
        ),
        *parameters,
        first_block,
        *b.variables,
        *b.code,
        Instruction("OpFunctionEnd", None, None, ()),
    ]


def _parameter(b: Builder, variable: Variable, form: Form) -> Instruction:
    module, type, (_, precision, flags, _) = b.module, variable.type, variable.qualifiers
    result = relax(module, module.new_id(), precision)
    module.name(result, variable.name)
    is_pointer = is_by_reference(type) or bool(flags & BY_POINTER)
    if isinstance(type.base, Pointer):
        module.decorate(result, "AliasedPointer" if is_pointer else "Aliased")
    if is_pointer:
        storage = (
            _HANDLE_STORAGE.get(type.base.name, "UniformConstant")
            if is_by_reference(type)
            else "Function"
        )
        b.locals[variable.key] = Place(result, storage, type, form, flags=flags)
        return module.make("OpFunctionParameter", b.types.pointer(storage, type, form), result)
    b.locals[variable.key] = b.local(type, variable.name, precision)
    places.store(b, b.locals[variable.key], result)
    return module.make("OpFunctionParameter", b.types.of(type), result)

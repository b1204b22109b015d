"""What a call asks of its arguments beyond their types."""

from __future__ import annotations

from collections.abc import Callable

from shaderlens.builtins.variables import limit
from shaderlens.check.context import Context
from shaderlens.check.lvalues import access_path
from shaderlens.diagnostics.codes import Code
from shaderlens.languages.glsl import features
from shaderlens.languages.glsl.qualifiers import MEMORY
from shaderlens.model import nodes
from shaderlens.model.nodes import Call, Expression
from shaderlens.model.symbols import Parameter
from shaderlens.model.types import FLOAT, Opaque
from shaderlens.target.stage import Stage


def check_arguments(ctx: Context, call: Call) -> None:
    function = call.function
    if function.builtin is None:
        for parameter, argument in zip(function.parameters, call.operands, strict=True):
            if argument.type.has_opaque:
                _handle(ctx, parameter, argument)
    elif function.builtin.instruction[0] == "@" or function.name.endswith(("Vertex", "Primitive")):
        for parameter, argument in zip(function.parameters, call.operands, strict=True):
            if rule := _BY_PARAMETER.get(parameter.name):
                rule(ctx, call, argument)
        if function.name == "barrier" and ctx.dialect.stage is Stage.TESSELLATION_CONTROL:
            _patch_barrier(ctx, call)


def _handle(ctx: Context, parameter: Parameter, argument: Expression) -> None:
    if isinstance(argument, nodes.Construct):
        reason = "sampler constructor must appear at point of use"
        ctx.error(Code.ARGUMENT, argument, "call argument", reason)
    for flag in sorted((argument.flags & MEMORY) - parameter.qualifiers.flags - {"restrict"}):
        reason = "argument cannot drop memory qualifier when passed to formal parameter"
        ctx.error(Code.ARGUMENT, argument, flag, reason)
    wanted = parameter.qualifiers.layout.get("format")
    if wanted and argument.root and argument.root.qualifiers.layout.get("format", wanted) != wanted:
        ctx.error(Code.ARGUMENT, argument, "format", "image formats must match")


def _offset(ctx: Context, call: Call, offset: Expression) -> None:
    name = call.function.name
    if not call.operands[0].type.has_opaque:
        return
    if name == "textureGatherOffset":
        if not offset.value:
            ctx.require(features.DYNAMIC_GATHER_OFFSET, offset)
        return
    allowed = range(limit("gl_MinProgramTexelOffset"), limit("gl_MaxProgramTexelOffset") + 1)
    if not offset.value:
        ctx.error(
            Code.NOT_CONSTANT, offset, "texel offset", "argument must be compile-time constant"
        )
    elif any(component not in allowed for component in offset.fixed_value or ()):
        reason = "value is out of range: [gl_MinProgramTexelOffset, gl_MaxProgramTexelOffset]"
        ctx.error(Code.ARGUMENT, offset, "texel offset", reason)


def _constant(ctx: Context, call: Call, argument: Expression) -> None:
    if not argument.value:
        ctx.error(
            Code.NOT_CONSTANT, argument, call.function.name, "must be a compile-time constant"
        )


def _component(ctx: Context, call: Call, component: Expression) -> None:
    _constant(ctx, call, component)
    if component.fixed_value and component.fixed_value[0] not in range(4):
        reason = "must be 0, 1, 2, or 3: component argument"
        ctx.error(Code.ARGUMENT, component, call.function.name, reason)


def _memory(ctx: Context, call: Call, memory: Expression) -> None:
    if memory.root and memory.root.qualifiers.storage not in ("buffer", "shared"):
        reason = (
            "Only l-values corresponding to shader block storage or shared variables"
            " can be used with atomic memory functions."
        )
        ctx.error(Code.ARGUMENT, memory, call.function.name, reason)


def _interpolant(ctx: Context, call: Call, value: Expression) -> None:
    is_swizzled = any(isinstance(step, nodes.Swizzle) for step in access_path(value))
    allows_swizzle = not ctx.dialect.is_es and ctx.dialect.version >= 440
    if (
        not value.root
        or value.root.qualifiers.storage != "in"
        or (is_swizzled and not allows_swizzle)
    ):
        reason = "first argument must be an interpolant, or interpolant-array element"
        ctx.error(Code.ARGUMENT, value, call.function.name, reason)


def _image(ctx: Context, call: Call, image: Expression) -> None:
    name = call.function.name
    is_atomic = name.startswith("imageAtomic")
    for flag, function in (("writeonly", "imageLoad"), ("readonly", "imageStore")):
        if flag in image.flags and (is_atomic or name == function):
            reason = "argument cannot drop memory qualifier when passed to formal parameter"
            ctx.error(Code.ARGUMENT, image, flag, reason)
    if is_atomic and image.root and isinstance(image.type, Opaque):
        formats = ("r32f",) if image.type.texel is FLOAT else ("r32i", "r32ui")
        if image.root.qualifiers.layout.get("format") not in formats:
            reason = f"only supported on image with format {' or '.join(formats)}"
            ctx.error(Code.ARGUMENT, image, name, reason)


def _patch_barrier(ctx: Context, call: Call) -> None:
    faults = {
        "cannot be placed within flow control": ctx.enclosing,
        "must be in main()": not ctx.function or ctx.function.name != "main",
        "cannot be placed after a return from main()": ctx.has_returned,
    }
    if fault := next((fault for fault, applies in faults.items() if applies), None):
        ctx.error(Code.CONTROL_FLOW, call, "", f"tessellation control barrier() {fault}")


_BY_PARAMETER: dict[str, Callable[[Context, Call, Expression], None]] = {
    "offset": _offset,
    "offsets": _constant,
    "stream": _constant,
    "comp": _component,
    "mem": _memory,
    "interpolant": _interpolant,
    "image": _image,
}

"""Variables and their parts: finding, loading and storing them."""

from __future__ import annotations

from collections.abc import Sequence
from math import gcd

from shaderlens.model import nodes
from shaderlens.model.memory import extent, pointee_alignment
from shaderlens.model.nodes import Expression
from shaderlens.model.symbols import Variable
from shaderlens.model.types import (
    BOOL,
    INT,
    INT_TYPE,
    UINT,
    UINT_TYPE,
    Array,
    Cooperative,
    Numeric,
    Opaque,
    Struct,
    Type,
    is_block,
    numeric,
)
from shaderlens.spirv.builder import Builder, Place
from shaderlens.spirv.conversions import converted
from shaderlens.spirv.memory_model import memory_operands
from shaderlens.spirv.module import Id
from shaderlens.spirv.refusal import UnsupportedError
from shaderlens.spirv.specialization import specialization
from shaderlens.spirv.types import PLAIN, Form, checked_parts, form_of, is_by_reference, member_form
from shaderlens.target.stage import Stage


def place_of(b: Builder, node: Expression) -> Place:
    if isinstance(node, nodes.Dereference):
        assert node.root is not None
        form, alignment = form_of(node.root), pointee_alignment(node.root)
        return Place(
            b.value(node.operands[0]),
            "PhysicalStorageBuffer",
            node.type,
            form,
            (),
            (),
            node.flags,
            alignment,
        )
    if isinstance(node, nodes.Copy) and node.type.has_opaque and node.operands[0].root:
        return _nonuniform(b, place_of(b, node.operands[0]))
    if node.value is not None or not isinstance(
        node, nodes.Reference | nodes.Field | nodes.Index | nodes.Swizzle
    ):
        return _spilled(b, node)
    if isinstance(node, nodes.Reference):
        return variable_place(b, node.root)
    whole = place_of(b, node.operands[0])
    if isinstance(node, nodes.Field):
        return member_place(b, whole, node.member)
    if isinstance(node, nodes.Swizzle):
        return _components(b, whole, node.components)
    position = node.operands[1]
    if whole.swizzle and position.fixed_value:
        return _components(b, whole, position.fixed_value)
    index = b.value(position)
    if whole.swizzle:
        order = b.types.constant(numeric(INT, len(whole.swizzle)), tuple(whole.swizzle))
        index = b.op("OpVectorExtractDynamic", INT_TYPE, order, index)
    if "GL_EXT_nonuniform_qualifier" in b.program.extensions and any(
        isinstance(each, Expression) and "nonuniformEXT" in each.flags for each in position.walk()
    ):
        whole = _nonuniform(b, whole)
    return element_place(b, whole, index)


def _nonuniform(b: Builder, place: Place) -> Place:
    base = place.type.base
    if isinstance(base, Opaque):
        is_buffer = base.dimension == "Buffer"
        image, sampled = (
            ("StorageTexelBuffer", "UniformTexelBuffer")
            if is_buffer
            else ("StorageImage", "SampledImage")
        )
        resource = {"image": image, "subpassInput": "InputAttachment", "scene": ""}.get(
            base.family, sampled
        )
    elif is_block(base) and place.storage in ("Uniform", "StorageBuffer"):
        resource = (
            "UniformBuffer"
            if place.storage == "Uniform" and "buffer" not in place.flags
            else "StorageBuffer"
        )
    else:
        return place
    if resource:
        b.module.require(f"{resource}ArrayNonUniformIndexing")
    return place._replace(flags=place.flags | {"nonuniformEXT"})


def mark_nonuniform(b: Builder, result: Id, flags: frozenset[str]) -> Id:
    if "nonuniformEXT" in flags:
        b.module.decorate(result, "NonUniform")
    return result


def element_place(b: Builder, whole: Place, index: Id) -> Place:
    type, rules = whole.type, whole.form.rules
    stride = 0
    if whole.alignment and rules:
        is_strided = isinstance(type, Array) or (type.is_matrix and not rules.row_major)
        stride = (
            extent(type, rules).stride
            if is_strided
            else min(kind.bits for kind in type.kinds()) // 8
        )
    return _step(whole, type.element, index, whole.form, stride)


def copy(b: Builder, node: nodes.Copy) -> Id:
    if node.type.has_opaque and node.operands[0].root:
        return load(b, place_of(b, node))
    value = b.value(node.operands[0])
    return mark_nonuniform(
        b, value if node.type.has_opaque else b.op("OpCopyObject", node.type, value), node.flags
    )


def variable_place(b: Builder, variable: Variable) -> Place:
    if variable.block:
        return member_place(b, b.places[variable.block.key], variable)
    key = variable.key
    if place := b.places.get(key):
        if variable.semantic and place.indices:
            b.used_builtins.add(variable.semantic)
        is_view = (
            variable.semantic
            and isinstance(variable.type, Numeric)
            and variable.type is not place.type
        )
        return _view(b, place, variable.type) if is_view else place
    if key not in b.locals:
        final = b.program.variables[key]
        if is_by_reference(final.type):  # A ray query is passed to functions as one storage class.
            b.locals[key] = b.global_variable("Private", final.type)
        else:
            b.locals[key] = b.local(final.type, final.name, final.qualifiers.precision)
    return b.locals[key]


def _view(b: Builder, place: Place, type: Type) -> Place:
    """Some built-in inputs are another one transposed, or its first 64 bits."""
    view = b.local(type)
    value = load(b, place if type.is_matrix else place._replace(swizzle=(0, 1)))
    store(b, view, b.op("OpTranspose" if type.is_matrix else "OpBitcast", type, value))
    return view


def member_place(b: Builder, whole: Place, member: Variable) -> Place:
    struct = whole.type
    assert isinstance(struct, Struct)
    if member.name not in struct.indices:
        raise UnsupportedError(f"{member.name} as a member of {struct.name}")
    if member.semantic:
        b.used_builtins.add(member.semantic)
    index = struct.indices[member.name]
    offset = extent(struct, whole.form.rules).offsets[index] if whole.form.rules else 0
    place = _step(
        whole,
        struct.members[index].type,
        b.types.sint(index),
        member_form(whole.form, struct, index),
        offset,
    )
    return (
        place._replace(flags=place.flags | member.qualifiers.flags)
        if member.qualifiers.flags
        else place
    )


def _step(whole: Place, type: Type, index: Id, form: Form, offset: int) -> Place:
    alignment = whole.alignment and gcd(whole.alignment, offset)
    return Place(
        whole.base, whole.storage, type, form, (*whole.indices, index), (), whole.flags, alignment
    )


def _components(b: Builder, whole: Place, components: Sequence[int]) -> Place:
    chosen = [whole.swizzle[each] for each in components] if whole.swizzle else components
    if len(chosen) > 1:
        return whole._replace(swizzle=chosen)
    if whole.type.is_scalar:
        return whole._replace(swizzle=())
    return element_place(b, whole, b.types.uint(chosen[0]))


def _spilled(b: Builder, node: Expression) -> Place:
    """Only what is in memory can be indexed by a variable."""
    value = b.value(node)
    if node.value is None:
        place = b.local(node.type, precision=node.precision)
        store(b, place, value)
        return place
    if value not in b.places:
        b.places[value] = b.global_variable("Private", node.type, PLAIN, value)
    return b.places[value]


def pointer(b: Builder, place: Place) -> Id:
    if not place.indices:
        return place.base
    type = b.types.pointer(place.storage, place.type, place.form)
    return mark_nonuniform(b, b.op("OpAccessChain", type, place.base, *place.indices), place.flags)


def load(b: Builder, place: Place, precision: int = 0) -> Id:
    type = place.type
    value = b.op(
        "OpLoad",
        b.types.of(type, place.form),
        pointer(b, place),
        *memory_operands(b, place, False),
        precision=precision,
    )
    mark_nonuniform(b, value, place.flags)
    if place.form.rules:
        value = _reformed(b, value, type, place.form, PLAIN)
    return swizzled(b, value, type, place.swizzle, precision) if place.swizzle else value


def store(b: Builder, place: Place, value: Id) -> None:
    # One store for each component: another invocation may be writing the others.
    for position, component in enumerate(place.swizzle):
        target = _components(b, place._replace(swizzle=()), [component])
        store(b, target, b.extract(value, target.type, position))
    if not place.swizzle:
        value = _reformed(b, value, place.type, PLAIN, place.form) if place.form.rules else value
        b.do("OpStore", pointer(b, place), value, *memory_operands(b, place, True))


def _reformed(b: Builder, value: Id, type: Type, source: Form, target: Form) -> Id:
    """Copies a value into or out of the layout of a buffer."""
    wanted = b.types.of(type, target)
    if wanted == b.types.of(type, source):
        return value
    if isinstance(type, Numeric):
        zero, one = (b.types.filled(type.of_kind(UINT), number) for number in (0, 1))
        return (
            b.op("OpINotEqual", wanted, value, zero)
            if source.rules
            else b.op("OpSelect", wanted, value, one, zero)
        )
    if b.module.version >= (1, 4) and BOOL not in type.kinds():
        return b.op("OpCopyLogical", wanted, value)
    if type.has_specialized_size:
        raise UnsupportedError("a copy of an array with a specialized size to or from a buffer")
    ids = []
    for index, part in enumerate(checked_parts(type)):
        forms = [
            member_form(each, type, index) if isinstance(type, Struct) else each
            for each in (source, target)
        ]
        ids.append(_reformed(b, b.extract(value, b.types.of(part, forms[0]), index), part, *forms))
    return b.op("OpCompositeConstruct", wanted, *ids)


def swizzled(
    b: Builder, vector: Id, type: Type, components: Sequence[int], precision: int = 0
) -> Id:
    assert isinstance(type, Numeric)
    result = numeric(type.kind, len(components))
    if type.is_scalar:
        return b.compose(result, [vector] * len(components), precision)
    if result.is_scalar:
        return b.extract(vector, result, *components, precision=precision)
    return b.op("OpVectorShuffle", result, vector, vector, *components, precision=precision)


# The rules for expressions


def reference(b: Builder, node: nodes.Reference) -> Id:
    if node.specialized:
        return specialization(b, node.root)
    return load(b, place_of(b, node), node.precision)


def part(b: Builder, node: Expression) -> Id:
    whole = node.operands[0]
    position = node.operands[-1].fixed_value
    is_dynamic = isinstance(node, nodes.Index) and not position
    if (node.root and whole.value is None) or (is_dynamic and not whole.type.is_vector):
        return load(b, place_of(b, node), node.precision)
    value = b.value(whole)
    if isinstance(node, nodes.Swizzle):
        return swizzled(b, value, whole.type, node.components, node.precision)
    if is_dynamic:
        return b.op(
            "OpVectorExtractDynamic",
            node.type,
            value,
            b.value(node.operands[1]),
            precision=node.precision,
        )
    indices = (node.index,) if isinstance(node, nodes.Field) else position or ()
    return b.extract(value, node.type, *indices, precision=node.precision)


def length(b: Builder, node: nodes.Length) -> Id:
    array = node.operands[0]
    if isinstance(array.type, Cooperative):
        return converted(
            b,
            b.op("OpCooperativeMatrixLengthKHR", UINT_TYPE, b.types.of(array.type)),
            UINT_TYPE,
            INT,
        )
    assert isinstance(array.type, Array)
    if array.type.extent:
        return converted(b, b.value(array.type.extent), array.type.extent.type, INT)
    if isinstance(array, nodes.Field):
        block = place_of(b, array.operands[0])
    else:
        assert array.root and array.root.block
        block = b.places[array.root.block.key]
    assert isinstance(block.type, Struct)
    if block.alignment:
        raise UnsupportedError("the length of an array with no size in a buffer reference")
    count = b.op("OpArrayLength", UINT_TYPE, pointer(b, block), len(block.type.members) - 1)
    return converted(b, count, UINT_TYPE, INT)


def invert_y(b: Builder, *stages: Stage) -> None:
    """Negates the position's y, if the settings ask for that, as a vertex leaves these stages."""
    position = b.places.get("gl_Position")
    if b.settings.inverts_y and position and b.program.dialect.stage in stages:
        y = _components(b, position, [1])
        store(b, y, b.op("OpFNegate", y.type, load(b, y)))

"""Types in glslang's words, for its tree and its log."""

from __future__ import annotations

import re

from shaderlens.model import nodes
from shaderlens.model.extension_types import Foreign, LongVector, Tensor
from shaderlens.model.mangling import template_numbers
from shaderlens.model.nodes import Expression
from shaderlens.model.program import PER_VERTEX_FLAGS
from shaderlens.model.symbols import PRECISION_NAMES, Intrinsic, Qualifiers, Variable
from shaderlens.model.types import (
    Array,
    Cooperative,
    Numeric,
    Parameterized,
    Pointer,
    Struct,
    Type,
    is_block,
)
from shaderlens.target.dialect import Dialect
from shaderlens.target.stage import Stage

TEMPORARY = Qualifiers("local")

_STORAGE = {
    "local": "temp",
    "rayPayloadEXT": "rayPayloadNV",
    "rayPayloadInEXT": "rayPayloadInNV",
    "hitAttributeEXT": "hitAttributeNV",
    "callableDataEXT": "callableDataNV",
    "callableDataInEXT": "callableDataInNV",
}
_FLAG_ORDER = """invariant precise centroid smooth flat noperspective pervertexNV pervertexEXT
    __explicitInterpAMD perprimitiveEXT perviewNV taskNV patch sample
    coherent devicecoherent queuefamilycoherent workgroupcoherent
    subgroupcoherent shadercallcoherent nonprivate volatile nontemporal restrict readonly
    writeonly specialized nonuniformEXT spirv_by_reference spirv_literal""".split()
_FLAG_NAMES = {
    "precise": "noContraction",
    "perprimitiveEXT": "perprimitiveNV",
    "specialized": "specialization-constant",
    "nonuniformEXT": "nonuniform",
}
_LAYOUT_ORDER = (
    "location component index set binding stream matrix packing offset align format xfb_buffer"
    " xfb_offset xfb_stride input_attachment_index constant_id push_constant buffer_reference"
    " buffer_reference_align record passthrough viewport_relative secondary_view_offset"
    " buffer_type descriptor_heap descriptor_stride bank member_offset"
).split()
# A few built-in variables have a storage of their own.
_OWN_STORAGE = {
    "gl_Position": "gl_Position",
    "gl_PointSize": "gl_PointSize",
    "gl_ClipVertex": "gl_ClipVertex",
    "gl_FragCoord": "gl_FragCoord",
    "gl_FrontFacing": "gl_FrontFacing",
    "gl_PointCoord": "gl_PointCoord",
    "gl_FragColor": "fragColor",
    "gl_FragData": "fragColor",
    "gl_FragDepth": "gl_FragDepth",
    "gl_FragDepthEXT": "gl_FragDepth",
    "gl_VertexID": "gl_VertexId",
    "gl_InstanceID": "gl_InstanceId",
}
_WITHOUT_PRECISION = ("Position", "PointSize", "ClipDistance", "CullDistance")
_BUILTIN_NAMES = {
    "LaunchIdKHR": "LaunchIdNV",
    "RayTminKHR": "ObjectRayTminNV",
    "RayTmaxKHR": "ObjectRayTmaxNV",
    "FrontFacing": "Face",
    "NumWorkgroups": "NumWorkGroups",
    "WorkgroupId": "WorkGroupID",
    "WorkgroupSize": "WorkGroupSize",
    "PatchVertices": "PatchVertices",
    "DrawIndex": "DrawId",
    "SampleId": "SampleId",
    "VertexId": "VertexId",
    "InstanceId": "InstanceId",
}


def describe(type: Type, qualifiers: Qualifiers, dialect: Dialect, builtin: str = "") -> str:
    storage, precision, flags, layout = qualifiers
    items = [_layout_item(key, layout[key]) for key in _LAYOUT_ORDER if key in layout]
    words = [f"layout( {' '.join(items)})" if items else ""]
    words += [_FLAG_NAMES.get(flag, flag) for flag in _FLAG_ORDER if flag in flags]
    words.append(_storage(storage, flags))
    while isinstance(type, Array):
        is_runtime = not type.length and storage == "buffer"
        words.append(
            "runtime-sized array of"
            if is_runtime
            else f"{type.length}-element array of"
            if type.length
            else "unsized 1-element array of"
        )
        type = type.element
    words[-1] += _template(type)
    if precision and dialect.obeys_precision:
        words.append(PRECISION_NAMES[precision])
    if isinstance(type, Struct):
        members = (
            f"{describe_variable(each, dialect, is_member=True)} {each.name}"
            for each in type.members
        )
        return " ".join([*words, f"{basic_name(type)}{{{', '.join(members)}}}"])
    return " ".join([*words, _shape(type), *filter(None, [builtin])])


def describe_variable(variable: Variable, dialect: Dialect, is_member: bool = False) -> str:
    decorations = "".join(
        _decoration(each) for each in variable.intrinsics if "decorate" in each.keyword
    )
    qualifiers = shown_qualifiers(variable, dialect, is_member)
    return decorations + describe(variable.type, qualifiers, dialect, builtin_name(variable))


def _decoration(intrinsic: Intrinsic) -> str:
    words = (
        each.root.name if each.root and not each.value else each.label
        for each in intrinsic.operands
        if isinstance(each, Expression)
    )
    return f"{intrinsic.keyword}({', '.join([str(intrinsic.id), *words])}) "


def shown_qualifiers(variable: Variable, dialect: Dialect, is_member: bool = False) -> Qualifiers:
    storage, precision, flags, layout = variable.qualifiers
    layout = {**layout, **variable.placement}
    is_varying = (dialect.stage, storage) in ((Stage.VERTEX, "out"), (Stage.FRAGMENT, "in"))
    has_own = (
        variable.is_builtin
        and variable.name in _OWN_STORAGE
        and dialect.stage in (Stage.VERTEX, Stage.FRAGMENT)
    )
    if variable.name == "gl_FragColor" and "source" not in dialect.target.apis:
        return Qualifiers(storage, precision, flags, {"location": 0})
    if variable.is_builtin and dialect.stage is not Stage.FRAGMENT:
        flags -= {"flat"}
    is_interpolated = is_varying and not is_member and not has_own and not is_block(variable.type)
    if is_interpolated and flags.isdisjoint(("flat", "noperspective", *PER_VERTEX_FLAGS)):
        flags |= {"smooth"}
    if variable.specialized:
        flags |= {"specialized"}
    if storage == "out" and dialect.stage is Stage.GEOMETRY:
        layout = {"stream": 0, **layout}
    if variable.is_builtin and not dialect.is_es and variable.semantic in _WITHOUT_PRECISION:
        precision = 0
    layout = {key: value for key, value in layout.items() if key != "constant_id"}
    return Qualifiers(_OWN_STORAGE[variable.name] if has_own else storage, precision, flags, layout)


def builtin_name(variable: Variable) -> str:
    if not variable.is_builtin or (
        variable.qualifiers.storage in ("const", "uniform") and not variable.semantic
    ):
        return ""
    if "Ray" in variable.semantic or variable.semantic.startswith(
        ("Launch", "Hit", "Object", "World", "InstanceCustom")
    ):
        return _BUILTIN_NAMES.get(variable.semantic) or variable.name[3:].replace("EXT", "NV")
    return _BUILTIN_NAMES.get(variable.semantic) or variable.name[3:]


def describe_expression(node: Expression, dialect: Dialect) -> str:
    qualifiers, builtin = TEMPORARY, ""
    part = node.operands[0] if isinstance(node, nodes.Index) else node
    variable = (
        part.root
        if isinstance(part, nodes.Reference)
        else part.member
        if isinstance(part, nodes.Field)
        else None
    )
    if node.value:
        qualifiers = Qualifiers("const", flags=frozenset(("specialized",) * node.specialized))
    elif variable and (part is node or isinstance(part.type, Array)):
        is_member = isinstance(part, nodes.Field) or variable.block is not None
        qualifiers, builtin = shown_qualifiers(variable, dialect, is_member), builtin_name(variable)
        qualifiers = (
            qualifiers
            if part is node
            else qualifiers._replace(storage="local", flags=qualifiers.flags - {"const"})
        )
    elif isinstance(node, nodes.Call):
        qualifiers = Qualifiers("global")
    elif isinstance(node, nodes.Copy):
        qualifiers = Qualifiers("local", flags=node.flags)
    is_bare = isinstance(node, nodes.Literal) or (
        variable and not qualifiers.precision and variable.is_builtin
    )
    return describe(
        node.type,
        qualifiers._replace(precision=0 if is_bare else shown_precision(node)),
        dialect,
        builtin,
    )


def shown_precision(node: Expression) -> int:
    is_call = isinstance(node, nodes.Call) and not node.type.has_kind("bool")
    return node.precision or node.operation * is_call


def basic_name(type: Type) -> str:
    base = type.base
    if isinstance(base, Struct):
        return "block" if base.is_block else "structure"
    if isinstance(base, Pointer):
        return "reference"
    if isinstance(base, Numeric | Cooperative):
        return base.kind.name
    if isinstance(base, Tensor):
        return base.texel.name
    return re.split("[<(]", base.name)[0].replace("StructureEXT", "StructureNV") or base.name


def _template(type: Type) -> str:
    if isinstance(type, Tensor):
        return f"<{type.rank}>"
    if not isinstance(type, Parameterized | LongVector) or isinstance(type, Foreign):
        return ""
    keyword = "" if type.keyword == "coopmatNV" else f" {type.keyword}"
    return f"{keyword}<{', '.join(map(str, template_numbers(type)))}>"


def _layout_item(key: str, value: object) -> str:
    return (
        "shaderRecordNV"
        if key == "record"
        else value
        if isinstance(value, str)
        else f"{key}={value}"
    )


def _storage(storage: str, flags: frozenset[str]) -> str:
    if "const" in flags:
        return "const (read only)"
    if storage == "parameter":
        return "".join(direction for direction in ("in", "out") if direction in flags)
    return _STORAGE.get(storage, storage)


def _shape(type: Type) -> str:
    if isinstance(type, Numeric) and type.is_matrix:
        return f"{type.columns}X{type.rows} matrix of {type.kind.name}"
    if isinstance(type, Numeric) and type.is_vector and not isinstance(type, LongVector):
        return f"{type.rows}-component vector of {type.kind.name}"
    return basic_name(type)

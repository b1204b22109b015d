"""What can be written to."""

from __future__ import annotations

from shaderlens.check.context import Context
from shaderlens.diagnostics.codes import Code
from shaderlens.model import nodes
from shaderlens.model.nodes import Expression
from shaderlens.model.types import ERROR, Opaque

_READ_ONLY_STORAGE = {"const": "a const", "uniform": "a uniform", "in": "shader input"}


def access_path(node: Expression) -> list[Expression]:
    """The root of an expression such as `a.b[i].xy`, then each step from it."""
    path = [node]
    while isinstance(path[-1], (nodes.Index, nodes.Field, nodes.Swizzle)):
        path.append(path[-1].operands[0])
    return path[::-1]


def is_writable(node: Expression) -> bool:
    return not _why_not_writable(node)


def require_writable(ctx: Context, node: Expression, token: str) -> bool:
    reason = _why_not_writable(node)
    if reason and node.type is not ERROR:
        ctx.error(Code.NOT_WRITABLE, node, token, reason)
    return not reason


def _why_not_writable(node: Expression) -> str:
    root = node.root
    if root is None:
        return "l-value required (can't modify a const)" if node.value else "l-value required"
    if root.value and not isinstance(node, nodes.Reference):
        return "l-value required (can't modify a const)"
    what = _READ_ONLY_STORAGE.get(root.qualifiers.storage)
    if "const" in node.flags:
        what = "a const"
    elif isinstance(node.type, Opaque) and root.qualifiers.storage not in (
        "local",
        "global",
        "out",
    ):
        what = what or "a sampler"
    elif "readonly" in node.flags:
        what = "a readonly buffer"
    if what:
        return f'l-value required "{root.name}" (can\'t modify {what})'
    for step in access_path(node):
        if isinstance(step, nodes.Swizzle) and len({*step.components}) < len(step.components):
            return "l-value of swizzle cannot have duplicate components"
    return ""

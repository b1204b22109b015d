"""The rules that every language starts from."""

from collections.abc import Callable
from typing import Any

from shaderlens.check import operators, statements
from shaderlens.check.context import Context
from shaderlens.model.nodes import Node
from shaderlens.syntax import nodes as syntax

SHARED_RULES: dict[type, Callable[[Context, Any], Node]] = {
    syntax.Comma: operators.comma,
    syntax.Compound: statements.compound,
    syntax.Empty: statements.empty,
    syntax.InitializerList: operators.stray_list,
    syntax.If: statements.branch,
    syntax.Loop: statements.loop,
    syntax.Switch: statements.switch,
    syntax.Label: statements.stray_label,
    syntax.Jump: statements.jump,
}

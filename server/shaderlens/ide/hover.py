"""What is under the cursor: its type, qualifiers and precision."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from shaderlens.analysis.result import Analysis
from shaderlens.check.context import Checked
from shaderlens.model import nodes
from shaderlens.model.nodes import Expression
from shaderlens.model.spelling import Spelling
from shaderlens.model.symbols import HIGHP, PRECISION_NAMES, Qualifiers, Variable
from shaderlens.model.types import ERROR, Numeric
from shaderlens.source.text import Located, Span
from shaderlens.target.dialect import Dialect

_Subject = Expression | Variable | nodes.Definition


class Hover(NamedTuple):
    span: Span
    code: str
    notes: list[str]
    """Plain sentences of ours: none of the user's text is in them."""


def hover(analysis: Analysis, offset: int) -> Hover | None:
    source_map = analysis.preprocessed.map
    position = source_map.output_offset(offset)
    part = None if position is None else analysis.part_at(position)
    if position is None or part is None:
        return None
    base, checked = part
    for at, subject in _subjects(checked):
        if at.start <= position - base < at.end and (
            code := _code(subject, analysis.frontend.spelling)
        ):
            span, _ = source_map.span(base + at.start, base + at.end)
            return Hover(
                span, code, list(_notes(subject, analysis.dialect, analysis.frontend.spelling))
            )
    return None


def _subjects(checked: Checked) -> Iterator[tuple[Located, _Subject]]:
    for root in (*checked.items, *checked.asides):
        for node in root.walk():
            if isinstance(node, Expression) and node.mark:
                yield node.mark, node
            elif isinstance(node, nodes.Definition):
                yield node, node
    yield from ((variable, variable) for variable in checked.declared)


def _code(subject: _Subject, spelling: Spelling) -> str:
    if isinstance(subject, nodes.Definition | nodes.Call):
        return spelling.prototype(subject.function)
    if subject.type.base is ERROR:
        return ""
    if isinstance(subject, Variable):
        text = spelling.declaration(subject.name, subject.type, subject.qualifiers)
    elif isinstance(subject, nodes.Reference | nodes.Field):
        variable = subject.root if isinstance(subject, nodes.Reference) else subject.member
        text = spelling.declaration(variable.name, subject.type, variable.qualifiers)
    else:
        text = spelling.declaration("", subject.type, Qualifiers("local", subject.precision))
    if subject.value and isinstance(subject.type, Numeric):
        text += f" = {spelling.constant(subject.type, subject.value)}"
    return text


def _notes(subject: _Subject, dialect: Dialect, spelling: Spelling) -> Iterator[str]:
    result, operation = _precisions(subject)
    if operation and operation != result:
        outcome = PRECISION_NAMES[result] or (isinstance(subject, Expression) and subject.type.name)
        yield f"{outcome} result, operation at {PRECISION_NAMES[operation]}"
    elif result and isinstance(subject, nodes.Call | nodes.Definition):
        yield f"{PRECISION_NAMES[result]} result"
    elif result and not spelling.writes_precision:
        yield PRECISION_NAMES[result]
    elif not result and isinstance(subject, Expression) and subject.type.takes_precision:
        yield "No operand or consumer gives it a precision, so it has at least the default one."
    if not dialect.obeys_precision and {result, operation} - {0, HIGHP}:
        yield "Desktop OpenGL ignores precision qualifiers."
    if not isinstance(subject, nodes.Definition) and subject.specialized and subject.value:
        yield "The value is a default: a specialization constant decides it."


def _precisions(subject: _Subject) -> tuple[int, int]:
    if isinstance(subject, Variable):
        return subject.qualifiers.precision, 0
    if isinstance(subject, nodes.Definition):
        return subject.function.precision, 0
    return subject.precision, subject.operation

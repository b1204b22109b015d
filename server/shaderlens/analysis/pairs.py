"""A vertex and a fragment shader that belong together, checked against each other."""

from __future__ import annotations

from collections.abc import Iterator

from shaderlens.analysis.raising import raising
from shaderlens.analysis.result import Analysis
from shaderlens.check.linking import problem_at
from shaderlens.diagnostics.codes import Code
from shaderlens.diagnostics.diagnostic import Diagnostic, Note
from shaderlens.model.program import interface_type, link_name
from shaderlens.model.symbols import PRECISION_NAMES, Variable
from shaderlens.model.types import ERROR, Array, Numeric, Struct, Type
from shaderlens.target.stage import Stage


def pair_problems(vertex: Analysis, fragment: Analysis) -> Iterator[tuple[Analysis, Diagnostic]]:
    """Each with the analysis of the file that it is in. Most are given for both files."""
    outputs = vertex.linker.varyings("out")
    for read in fragment.linker.varyings("in"):
        location, name = read[1].qualifiers.layout.get("location"), link_name(read[1])
        by_name = next((each for each in outputs if link_name(each[1]) == name), None)
        by_location = next((each for each in outputs if _takes(each[1], location, read[1])), None)
        written = by_location or by_name
        if written is None:
            yield (
                fragment,
                _placed(
                    fragment,
                    read,
                    Code.STAGE_MISMATCH,
                    "the vertex shader has no output for this input",
                ),
            )
        elif reason := _mismatch(written[1], read[1], is_fed=by_location is not None):
            yield from _on_both(vertex, written, fragment, read, Code.STAGE_MISMATCH, reason)
    theirs = {
        each.name: (base, each) for base, each in vertex.linker.varyings("uniform") if each.name
    }
    for own in (
        fragment.linker.varyings("uniform")
        if vertex.dialect.is_es and fragment.dialect.is_es
        else ()
    ):
        other = theirs.get(own[1].name)
        if other and other[1].qualifiers.precision != own[1].qualifiers.precision:
            one, two = (PRECISION_NAMES[each[1].qualifiers.precision] for each in (other, own))
            reason = f"it is {one} in the vertex shader and {two} in the fragment shader"
            for analysis, diagnostic in _on_both(
                vertex, other, fragment, own, Code.UNIFORM_PRECISION, reason
            ):
                base, variable = own if analysis is fragment else other
                is_lower = variable.qualifiers.precision < max(
                    own[1].qualifiers.precision, other[1].qualifiers.precision
                )
                wanted = max(one, two, key=PRECISION_NAMES.index)
                yield (
                    analysis,
                    diagnostic._replace(
                        remedies=raising(analysis, [(base, variable)] * is_lower, wanted)
                    ),
                )


def _takes(output: Variable, location: int | None, read: Variable) -> bool:
    layout = output.qualifiers.layout
    is_same_part = layout.get("component", 0) == read.qualifiers.layout.get("component", 0)
    return location is not None and layout.get("location") == location and is_same_part


def _shape(type: Type) -> object:
    """Equal for two files' declarations of one type."""
    if isinstance(type, Struct):
        return [_shape(each.type) for each in type.members]
    if isinstance(type, Numeric):
        return type.kind.category, type.kind.bits, type.rows, type.columns
    return (type.length, _shape(type.element)) if isinstance(type, Array) else type.name


def _mismatch(written: Variable, read: Variable, is_fed: bool) -> str:
    locations = [each.qualifiers.layout.get("location") for each in (written, read)]
    if not is_fed and None not in locations:
        return f"it is written at location {locations[0]} and read at location {locations[1]}"
    given, wanted = written.type, interface_type(read, Stage.FRAGMENT)
    if ERROR not in given.leaves | wanted.leaves and _shape(given) != _shape(wanted):
        return f"it is written as `{given}` and read as `{wanted}`"
    return ""


def _placed(analysis: Analysis, at: tuple[int, Variable], code: Code, reason: str) -> Diagnostic:
    base, variable = at
    return analysis.preprocessed.map.place(
        problem_at(
            code, base, variable, variable.name or variable.type.base.name, reason, "warning"
        ),
        0,
    )


def _on_both(
    vertex: Analysis,
    written: tuple[int, Variable],
    fragment: Analysis,
    read: tuple[int, Variable],
    code: Code,
    reason: str,
) -> Iterator[tuple[Analysis, Diagnostic]]:
    one, other = _placed(vertex, written, code, reason), _placed(fragment, read, code, reason)
    yield vertex, one._replace(notes=(Note(other.span, "in the fragment shader"),))
    yield fragment, other._replace(notes=(Note(one.span, "in the vertex shader"),))

"""Shaders inside JavaScript, TypeScript and HTML."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from shaderlens.source.text import Excerpt, Source, blank

_START = re.compile(
    r"""(?: (?<![\w$.`])glsl(?:ify)? | /\*\s*glsl\s*\*/\s* | //\s*glsl[ \t]*\n[^`\n]* ) (`)
    | <script\b ([^>]*\btype\s*=\s*["']?x-shader/[^>]*) >""",
    re.VERBOSE | re.IGNORECASE,
)
_IN_TEMPLATE = re.compile(r"\\.|`|\$\{", re.DOTALL)
_IN_HOLE = re.compile(r"""[{}`]|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'""")
_SCRIPT_END = re.compile(r"</script|\Z", re.IGNORECASE)
_NAME_BEFORE = re.compile(r"""(\w+)["']?\s*(?::[\w\s]*)?[:=]\s*$""")
_NUMBER_BEFORE = re.compile(r"(?:\d\.|\w)*$")
_NUMBER_AFTER = re.compile(r"(?:\.(?![a-z])|\w)*")
_AFTER_STATEMENT = re.compile(r"\s*(?:;|$|(?=//|\$\{|\}))")
_LONGEST_LINE = 200
_Range = tuple[int, int]


class Embedded(NamedTuple):
    source: Source
    """The host's text up to the shader's end, with all else blank and each `${…}` a name."""
    start: int
    name: str
    """What the host calls it."""
    holes: list[_Range]
    assumed: frozenset[str]
    is_partial: bool


def shaders_inside(host: Source) -> Iterator[Embedded]:
    text, position = host.text, 0
    while found := _START.search(text, position):
        start, holes = found.end(), list[_Range]()
        if found[1]:
            position = _template_end(text, start, holes)
            before = _NAME_BEFORE.search(text, max(found.start() - 80, 0), found.start())
            name = before[1] if before else ""
        else:
            end = _SCRIPT_END.search(text, start)
            position = end.start() if end else len(text)
            name = re.split(r"""[\s"']""", found[2].partition("x-shader/")[2])[0]
        yield _cut_out(host, start, position, name, holes)


def _template_end(text: str, position: int, holes: list[_Range]) -> int:
    while (found := _IN_TEMPLATE.search(text, position)) and found[0] != "`":
        position = _hole_end(text, found.end()) if found[0] == "${" else found.end()
        holes.append((found.start(), position))
    return found.start() if found else len(text)


def _hole_end(text: str, position: int) -> int:
    depth = 1
    while depth and (found := _IN_HOLE.search(text, position)):
        depth += (found[0] == "{") - (found[0] == "}")
        position = _template_end(text, found.end(), []) + 1 if found[0] == "`" else found.end()
    return min(position, len(text)) if not depth else len(text)


def _cut_out(host: Source, start: int, end: int, name: str, holes: list[_Range]) -> Embedded:
    text, assumed = host.text, set[str]()
    parts, copied, is_partial = [blank(text[:start])], start, False
    for hole in (each for each in holes if each[0] >= copied):
        first, last, is_operand = _widened(text, copied, *hole)
        filling = blank(text[first : min(last, end)])
        if text[copied:first].rstrip().endswith("precision"):
            filling = ("highp" if len(filling) > 4 else "lowp").ljust(len(filling))
        elif is_operand:
            assumed.add(
                word := f"h{len(assumed):x}".ljust(len(filling.partition("\n")[0][:4]), "z")
            )
            filling = word + filling[len(word) :]
        is_partial |= not is_operand and text[hole[0]] == "$"
        parts += [text[copied:first], filling]
        copied = min(last, end)
    source = Excerpt(host, "".join([*parts, text[copied:end]]))
    return Embedded(
        source,
        start,
        name,
        [each for each in holes if text[each[0]] == "$"],
        frozenset(assumed),
        is_partial,
    )


def _widened(text: str, earliest: int, first: int, last: int) -> tuple[int, int, bool]:
    """All the text that a hole or an escape is a part of, and whether that is an operand."""
    before = text[max(text.rfind("\n", 0, first) + 1, earliest) : first]
    after = text[last : last + _LONGEST_LINE].partition("\n")[0]
    if text[first] == "\\":
        return first, last, False
    if before.lstrip().startswith(("#version", "#extension")):
        return first - len(before), last + len(after), False
    if before.strip()[-1:] in ("", ";", "{", "}") and (rest := _AFTER_STATEMENT.match(after)):
        return first, last + rest.end(), False
    joined = _NUMBER_BEFORE.findall(before[-_LONGEST_LINE:])[0], _NUMBER_AFTER.findall(after)[0]
    return first - len(joined[0]), last + len(joined[1]), True

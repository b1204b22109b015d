"""The interface of a shader, and its source lines, as metadata."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from shaderlens.llvm.code import Line
from shaderlens.llvm.reader import innermost
from shaderlens.llvm.translation import Translation, quoted
from shaderlens.llvm.types import Ty
from shaderlens.spirv.module import Enum, Id, Operand

_GROUPS = {"Input": "inputs", "Output": "outputs", "Private": "", "Workgroup": ""}
_UNLISTED = ("RelaxedPrecision", "ColMajor")


class Metadata:
    def __init__(self) -> None:
        self._nodes: dict[str, str] = {}
        self._named: defaultdict[str, list[str]] = defaultdict(list)

    def node(self, text: str) -> str:
        return self._nodes.setdefault(text, f"!{len(self._nodes)}")

    def tuple(self, *items: str) -> str:
        return self.node(f"!{{{', '.join(items)}}}")

    def name(self, name: str, node: str) -> None:
        self._named[name].append(node)

    def lines(self) -> list[Line]:
        named = (f"!{name} = !{{{', '.join(nodes)}}}" for name, nodes in self._named.items())
        return [
            Line(each)
            for each in (
                "",
                *named,
                "",
                *(f"{number} = {text}" for text, number in self._nodes.items()),
            )
        ]


def _text(text: str) -> str:
    return "!" + quoted(text.encode(errors="replace"))


def _pairs(whole: Translation, marks: Mapping[str, Sequence[Operand]]) -> Iterator[str]:
    for name, operands in marks.items():
        known = (
            whole.reader.constants.get(each, (0,))[0] or 0 if isinstance(each, Id) else each
            for each in operands
        )
        values = [
            f"i32 {int(each)}"
            if isinstance(each, int)
            else _text(getattr(each, "name", None) or getattr(each, "text", str(each)))
            for each in known
        ]
        yield from [_text(name), *values] * (name not in _UNLISTED)


def _described(
    whole: Translation, data: Metadata, name: str, type: Ty, marks: Mapping[str, Sequence[Operand]]
) -> list[str]:
    strides: dict[str, Sequence[Operand]] = (
        {"ArrayStride": [type.stride]} if type.sort == "array" and "Offset" in marks else {}
    )
    precision = "mediump" if "RelaxedPrecision" in marks else "highp"
    members = (
        data.tuple(*_described(whole, data, each.name, each.type, each.decorations))
        for each in innermost(type).members
    )
    return [
        _text(name),
        _text(type.name),
        _text(precision),
        data.tuple(*_pairs(whole, {**marks, **strides})),
        data.tuple(*members),
    ]


def describe_interface(whole: Translation, data: Metadata) -> None:
    model = whole.reader.entry.operands[0]
    assert isinstance(model, Enum)
    modes = whole.reader.modes | (
        {"LocalSize": tuple(whole.reader.workgroup_size)}
        if "LocalSize" in whole.reader.modes
        else {}
    )
    data.name(
        "shaderlens.entry",
        data.tuple(
            f"ptr {whole.symbols[whole.entry]}",
            _text(model.name),
            data.tuple(*_pairs(whole, modes)),
        ),
    )
    for each in whole.reader.globals:
        if group := _GROUPS.get(each.storage, "uniforms"):
            items = _described(whole, data, each.name, each.type, each.decorations)
            data.name(
                f"shaderlens.{group}",
                data.tuple(f"ptr {whole.symbols[each.id]}", _text(each.storage), *items),
            )


def add_source_lines(whole: Translation, data: Metadata) -> None:
    def place(origin: int) -> tuple[str, int, int]:
        source, start, _ = whole.module.locate(max(origin, 0))
        line, column = source.position(start)
        return (
            data.node(f'!DIFile(filename: {_text(source.path)[1:]}, directory: "")'),
            line + 1,
            min(column + 1, 65535),
        )

    main = place(whole.reader.routines[whole.entry].header.origin)[0]
    unit = data.node(
        f'distinct !DICompileUnit(language: DW_LANG_C, file: {main}, producer: "shaderlens",'
        " emissionKind: LineTablesOnly)"
    )
    data.name("llvm.dbg.cu", unit)
    data.name("llvm.module.flags", data.tuple("i32 2", _text("Debug Info Version"), "i32 3"))
    signature = data.node("!DISubroutineType(types: !{})")
    for number, (name, lines) in enumerate(whole.functions):
        file, first, _ = place(lines[0].origin)
        names = f'name: {_text(name)[1:]}, linkageName: "{number}"'
        scope = data.node(
            f"distinct !DISubprogram({names}, file: {file}, line: {first}, type: {signature},"
            f" spFlags: DISPFlagDefinition, unit: {unit})"
        )
        lines[0] = lines[0]._replace(text=f"{lines[0].text[:-1]}!dbg {scope} {{")
        for at, (text, origin) in enumerate(lines):
            if at and origin >= 0:
                own, line, column = place(origin)
                within = (
                    scope
                    if own == file
                    else data.node(
                        f"!DILexicalBlockFile(scope: {scope}, file: {own}, discriminator: 0)"
                    )
                )
                lines[at] = Line(
                    f"{text}, !dbg "
                    + data.node(f"!DILocation(line: {line}, column: {column}, scope: {within})"),
                    origin,
                )

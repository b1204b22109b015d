"""Runs the examples in `rules/*.md`.

A code block's info string is `glsl STAGE [TARGET]`, or the same with `hlsl`, where the stage
may be `-`. A line that must have a diagnostic ends in
`// error: CODE` or `// warning: CODE`, and no other line may have one. `// ^ TEXT` says that
hovering on the line above, at the caret, shows that text. A block with no error must also
compile to valid SPIR-V.
"""

import re
from pathlib import Path

import pytest

from rigs.shaders import analyze, compiled, line_of
from rigs.tools import validate
from shaderlens.ide.cursor import Cursor
from shaderlens.ide.hover import hover

_HEADING_OR_BLOCK = re.compile(r"^## (.*?)$|^```([gh]lsl .*?)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def examples():
    for page in sorted(Path(__file__).with_name("rules").glob("*.md")):
        title = ""
        for heading, info, text in _HEADING_OR_BLOCK.findall(page.read_text(encoding="utf-8")):
            title = heading or title
            if text:
                yield pytest.param(text, *[*info.split(), None][:3], id=f"{page.stem}: {title}")


@pytest.mark.parametrize(("text", "language", "stage", "target"), list(examples()))
def test_rule(text, language, stage, target):
    stage = stage.strip("-") or None
    analysis = analyze(text, stage, target, language=language)
    expected, code_line = [], 0
    for number, line in enumerate(text.split("\n")):
        expected += [(number + 1, *each) for each in re.findall(r"(error|warning): ([\w-]+)", line)]
        if mark := re.fullmatch(r"(\s*//\s*)\^ (.*)", line):
            found = hover(
                Cursor(
                    analysis, analysis.source, analysis.source.line_start(code_line) + len(mark[1])
                )
            )
            assert found, line
            assert mark[2] in [found.code, *found.notes]
        else:
            code_line = number
    actual = [(line_of(each), each.severity, each.code.value) for each in analysis.diagnostics]
    assert actual == expected, [each.message for each in analysis.diagnostics]
    if not expected and (stage or "main(" in text):
        environment = {"opengl": "opengl4.5", None: "vulkan1.0"}.get(target, target)
        validate(compiled(text, stage, target, language=language), environment)

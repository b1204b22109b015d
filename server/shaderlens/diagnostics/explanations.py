"""What each code means. An example is a part of a GLSL 450 fragment shader, or says `// HLSL`."""

from __future__ import annotations

import os
from typing import NamedTuple

from shaderlens.diagnostics.codes import Code


class Explanation(NamedTuple):
    text: str
    example: str

    @property
    def language(self) -> str:
        return "hlsl" if self.example.startswith("// HLSL") else "glsl"


def explanations() -> dict[Code, Explanation]:
    with open(
        os.path.join(os.path.dirname(__file__), "explanations.txt"), encoding="utf-8"
    ) as file:
        entries = [entry.splitlines() for entry in f"\n{file.read()}".split("\n= ")[1:]]
    return {
        Code(code): Explanation(text, "\n".join(line.strip() for line in example))
        for code, text, *example in entries
    }

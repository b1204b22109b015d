"""What ten times as much of one thing costs, in time and in memory."""

from __future__ import annotations

import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from shaderlens.project.project import Project
from shaderlens.project.shader import Shader
from shaderlens.source.text import Source
from timing import seconds
from workload import in_language, shader

_SMALL = 1_000
_TURNS = 7


def _repeated(line: str, count: int) -> str:
    return shader(0) + "".join(line.format(number) + "\n" for number in range(count))


_TEXTS: dict[str, Callable[[int], str]] = {
    "Lines": shader,
    "Lines in one function": lambda count: (
        shader(0) + "void f(float x) {\n" + "x += x * 0.5;\n" * count + "}"
    ),
    "Functions": partial(_repeated, "float f{0}(float x) {{ return x * {0}.0; }}"),
    "Macros": partial(_repeated, "#define M{0}(x) x * {0}.0\nfloat g{0} = M{0}(PI);"),
    "Includes": lambda count: _repeated('#include "{0}.h"', count // 2),
    "Errors": partial(_repeated, "float f{0}() {{ return missing{0}; }}"),
}


def _cost(folder: Path, name: str, text: str) -> tuple[float, int]:
    def analyze() -> None:
        Shader(project, path).analyze(Source(path, text))

    project, path = Project([str(folder)]), str(folder / name)
    time = min(seconds(analyze) for _ in range(_TURNS))
    tracemalloc.start()
    analyze()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return time, peak


def growth(folder: Path, language: str) -> Iterator[tuple[str, float, float]]:
    """Of a first analysis, in process."""
    for number in range(5 * _SMALL):
        (folder / f"{number}.h").write_text(f"float h{number}() {{ return 1.0; }}\n")
    for what, text in _TEXTS.items():
        small, large = (
            _cost(folder, f"grown.frag.{language}", in_language(text(count), language))
            for count in (_SMALL, 10 * _SMALL)
        )
        yield f"{what}, {language.upper()}", large[0] / small[0], large[1] / small[1]

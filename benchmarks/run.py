"""Times shaderlens beside glslang. Each ratio comes from one run, with the two taking turns."""

from __future__ import annotations

import compileall
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter

import shaderlens
from editor import Editor
from reference import Glslang
from workload import shader

_EDITED_LINE = "    float weight = 0.5;"
_TYPED = "sum += texture(albedo, vec2(st.y, weight)).rgb * (1.0 - p.x);"

Row = tuple[str, int, float, float]


def seconds(action: Callable[[], object]) -> float:
    start = perf_counter()
    action()
    return perf_counter() - start


def editing(lines: int, glslang: Glslang) -> Iterator[Row]:
    text, editor = shader(lines, seed=lines), Editor()
    assert glslang.accepts(text)
    assert editor.open(shader(100)) == []
    opening = seconds(partial(editor.open, text))
    places = [number for number, line in enumerate(text.split("\n")) if line == _EDITED_LINE]
    rng = random.Random(0)
    theirs, digits, typing = [], [], []
    for _ in range(60):
        theirs.append(seconds(partial(glslang.accepts, text)))
        digit = partial(editor.type, rng.choice(places), len(_EDITED_LINE) - 1, rng.choice("123"))
        digits.append(seconds(digit))
    for line in sorted(rng.sample(places, 4), reverse=True):
        assert editor.type(line + 1, 0, "    \n") == []
        for column, character in enumerate(_TYPED, 4):
            typing.append(seconds(partial(editor.type, line + 1, column, character)))
    assert editor.type(0, 0, "") == []
    editor.close()
    yield "Keystroke to diagnostics, median", lines, median(digits), median(theirs)
    yield "Typing a statement, 95th percentile", lines, quantiles(typing, n=20)[-1], median(theirs)
    yield "Opening a file", lines, opening, median(theirs)


def compiling(lines: int) -> Row:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.frag").write_text(shader(lines, seed=lines))
        commands = ([sys.executable, "-m", "shaderlens", "compile"], ["glslang", "--quiet", "-V"])
        runs = [
            partial(subprocess.run, [*each, "a.frag"], cwd=folder, check=True) for each in commands
        ]
        ours, theirs = zip(*([seconds(run) for run in runs] for _ in range(15)), strict=True)
    return "Cold compile, whole process", lines, median(ours), median(theirs)


def main() -> None:
    compileall.compile_dir(Path(shaderlens.__file__).parent, quiet=1)  # As installing does.
    glslang = Glslang()
    rows = [row for lines in (300, 1_000, 10_000) for row in editing(lines, glslang)]
    rows += [compiling(lines) for lines in (100, 1_000)]
    order = list(dict.fromkeys(row[0] for row in rows))
    print("| What | Lines | shaderlens | glslang | Speed-up |\n|---|--:|--:|--:|--:|")
    for what, lines, ours, theirs in sorted(rows, key=lambda row: order.index(row[0])):
        times = f"{ours * 1000:.1f} ms | {theirs * 1000:.1f} ms"
        print(f"| {what} | {lines:,} | {times} | {theirs / ours:.2f}\N{MULTIPLICATION SIGN} |")


if __name__ == "__main__":
    main()

"""Times shaderlens beside its peers, and prints a table. Each ratio comes from this one run."""

from __future__ import annotations

import argparse
import compileall
import tempfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import commands
import shaderlens
from editing import Session, on_real_file
from reference import Glslang
from timing import Row
from workload import shader

_GROUPS = ("editing", "compiling", "checking", "drawing")


def measured(arguments: argparse.Namespace, scratch: Path) -> Iterator[Row]:
    groups, languages = arguments.only or _GROUPS, arguments.language or ("glsl", "hlsl")
    if "editing" in groups:
        glslang = Glslang()
        for language, lines in product(languages, (300, 1_000, 10_000)):
            yield from Session(scratch, lines, language, glslang).rows()
        for root, name in arguments.file:
            yield from on_real_file(Path(root, name).resolve(), Path(root).resolve(), glslang)
        yield commands.starting(scratch)
    for language, lines in product(languages, (100, 1_000)) if "compiling" in groups else ():
        yield from commands.compiling(scratch, lines, language)
    if "checking" in groups:
        (generated := scratch / "many").mkdir()
        for seed in range(100):
            (generated / f"{seed}.frag").write_text(shader(60, seed))
        yield commands.checking(arguments.folder.resolve() if arguments.folder else generated)
    if "drawing" in groups:
        yield from commands.drawing(scratch)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--only", action="append", choices=_GROUPS)
    add("--language", action="append", choices=("glsl", "hlsl"))
    add("--folder", type=Path, help="real shaders to check, in place of generated ones")
    add("--file", nargs=2, action="append", default=[], metavar=("ROOT", "FILE"), help="to edit")
    compileall.compile_dir(Path(shaderlens.__file__).parent, quiet=1)  # As installing does.
    with tempfile.TemporaryDirectory() as scratch:
        rows = list(measured(parser.parse_args(), Path(scratch).resolve()))
    order, times = list(dict.fromkeys(each.what for each in rows)), "\N{MULTIPLICATION SIGN}"
    print("| What | Input | shaderlens | Peer | Speed-up | Goal |\n|---|---|--:|--:|--:|--:|")
    for what, input, ours, theirs, goal in sorted(rows, key=lambda row: order.index(row.what)):
        cells = [what, input, *(f"{each * 1000:,.1f} ms" for each in (ours, theirs))]
        cells += [f"{theirs / ours:.2f}{times}", f"{goal:g}{times}" if goal else ""]
        print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main()

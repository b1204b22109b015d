"""Analysing successive versions of one file, redoing only what an edit affects."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from functools import cached_property, partial
from weakref import WeakValueDictionary

from shaderlens.analysis.result import Analysis
from shaderlens.check.context import DIALECT, Checked
from shaderlens.diagnostics.codes import Code
from shaderlens.incremental.environment import Environment, Memo, State
from shaderlens.incremental.pieces import recut
from shaderlens.languages.glsl import state, version
from shaderlens.languages.glsl.language import check_chunk, lexicon_of
from shaderlens.languages.glsl.link import Part
from shaderlens.preprocess.output import Output
from shaderlens.preprocess.preprocessor import Preprocessor
from shaderlens.source.files import FileProvider, from_disk
from shaderlens.source.text import Source
from shaderlens.syntax.chunks import Chunk, chunks_of, section_end
from shaderlens.syntax.parse import Lexicon, Parsed, parse
from shaderlens.syntax.reader import MAX_DEPTH
from shaderlens.target.dialect import Dialect, dialect_of
from shaderlens.target.options import TARGETS, Options

MAX_REPAIRED_DECLARATIONS = 100

_REPAIRED = "#repaired"

# Each pass over a tree takes a few Python frames for a level, and none takes the C stack.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 12 * MAX_DEPTH))


class _Declaration:
    def __init__(self, chunk: Chunk) -> None:
        self.chunk = chunk
        self.memo: Memo[Checked] = []
        self._sound: tuple[Lexicon, Parsed] | None = None

    def check(self, env: Environment) -> Checked:
        words = lexicon_of(env.get(DIALECT))
        if self._sound and self._sound[0] == words:
            parsed = self._sound[1]
        else:
            parsed = parse(self.chunk, words, partial(_may_repair, env))
            self._sound = None if parsed.problems else (words, parsed)
        return check_chunk(env, self.chunk[0], parsed)


def _may_repair(env: Environment) -> bool:
    """Repairs are slow, and a file that needs very many is not a shader."""
    count: int = env.get(_REPAIRED) or 0
    env.set(_REPAIRED, min(count + 1, MAX_REPAIRED_DECLARATIONS))
    return count < MAX_REPAIRED_DECLARATIONS


class _Section:
    def __init__(self, text: str, known: WeakValueDictionary[Chunk, _Declaration]) -> None:
        self.text = text
        self.declarations = [
            (offset, known.setdefault(chunk, _Declaration(chunk)))
            for offset, chunk in chunks_of(text)
        ]

    @cached_property
    def needs_vulkan(self) -> bool:
        return version.needs_vulkan(self.text)


class Analyzer:
    def __init__(self, options: Options, provider: FileProvider = from_disk) -> None:
        self.options = options
        self.consulted: frozenset[str] = frozenset()
        """The keys of the files that the newest analysis looked for."""
        self._preprocessor = Preprocessor(provider, options)
        self._origin = State()
        self._sections: list[_Section] = []
        self._declarations: WeakValueDictionary[Chunk, _Declaration] = WeakValueDictionary()

    def analyze(self, source: Source) -> Analysis:
        return next(filter(None, self.steps(source)))

    def steps(self, source: Source) -> Iterator[Analysis | None]:
        """Yields None after each piece of work, then the result. It may be dropped at any point."""
        output, dialect = self._prepare(source)
        self.consulted = frozenset(output.consulted)
        values: dict[str, object] = {DIALECT: dialect}
        if any(diagnostic.code is Code.INCLUDE for diagnostic in output.diagnostics):
            values[state.INCOMPLETE] = True
        env = Environment(self._origin, values)
        parts: list[Part] = []
        base = 0
        for section in self._sections:
            for offset, declaration in section.declarations:
                trace = env.recall(declaration.memo)
                if trace is None:
                    trace = env.record(declaration.memo, declaration.check, env)
                    yield None
                parts.append((base + offset, trace.result))
            base += len(section.text)
        yield Analysis(source, self.options, output, parts, env.values)

    def _prepare(self, source: Source) -> tuple[Output, Dialect]:
        stage, target = self.options.stage, self.options.target
        declared = version.version_of(source.text, self.options)
        opengl, vulkan = (
            dialect_of(
                declared.number, declared.profile, stage, target or TARGETS[name], frozenset()
            )
            for name in ("opengl", "vulkan1.4")
        )
        output = self._preprocess(source, opengl, opengl)
        if target or not declared.suits_vulkan:
            return output, opengl
        texts = (each.text for each in (source, *output.consulted.values()) if each)
        if any(map(version.asks_for_vulkan, texts)):
            return self._preprocess(source, opengl, vulkan), vulkan
        return output, vulkan if any(each.needs_vulkan for each in self._sections) else opengl

    def _preprocess(self, source: Source, dialect: Dialect, for_macros: Dialect) -> Output:
        macros = version.predefined_macros(for_macros, self.options.defines)
        output = self._preprocessor.run(source, dialect, macros)
        self._sections = recut(
            self._sections,
            output.text,
            section_end,
            lambda text: _Section(text, self._declarations),
        )
        return output

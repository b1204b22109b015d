"""Analysing successive versions of one file, redoing only what an edit affects."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from weakref import WeakValueDictionary

from mypy_extensions import mypyc_attr

from shaderlens.analysis.result import Analysis
from shaderlens.analysis.steps import finished
from shaderlens.check.chunks import check_chunk
from shaderlens.check.context import DIALECT, INCOMPLETE, Checked, Part, excuse_key
from shaderlens.diagnostics.faults import fault_problem
from shaderlens.incremental.environment import Environment, Memo, State
from shaderlens.incremental.pieces import Cut, Piece
from shaderlens.languages.frontend import Frontend, VulkanSigns, frontend_for
from shaderlens.preprocess.includes import Finder
from shaderlens.preprocess.output import Output
from shaderlens.preprocess.preprocessor import Preprocessor
from shaderlens.preprocess.tokens import IDENTIFIER
from shaderlens.source.files import FileProvider, from_disk
from shaderlens.source.text import Source
from shaderlens.syntax.chunks import Chunk, chunks_of
from shaderlens.syntax.parse import Parsed, parse
from shaderlens.target.dialect import Dialect
from shaderlens.target.options import Options

MAX_REPAIRED_DECLARATIONS = 100

_REPAIRED = "#repaired"
_REDUCING = ("mediump", "lowp", "min1", "half", "16_t", "16vec", "16mat")


@mypyc_attr(weakrefs=True)
class _Declaration:
    def __init__(self, chunk: Chunk) -> None:
        self.chunk = chunk
        self.memo: Memo[Checked] = []
        self._sound: tuple[str, Parsed] | None = None

    def check(self, frontend: Frontend, env: Environment) -> Checked:
        try:
            return self._check(frontend, env)
        except Exception as error:
            for name in IDENTIFIER.findall(self.chunk[0].partition("=")[0].partition("(")[0]):
                env.set(excuse_key(name), True)
            checked = Checked()
            checked.problems.append(fault_problem(error, "this declaration"))
            return checked

    def _check(self, frontend: Frontend, env: Environment) -> Checked:
        text = self.chunk[0]
        masked = frontend.mask(env, text)
        if self._sound and self._sound[0] == masked:
            parsed = self._sound[1]
        else:
            parsed = parse(frontend.grammar, self.chunk, masked, partial(_may_repair, env))
            self._sound = None if parsed.problems else (masked, parsed)
        return check_chunk(frontend.context(env, parsed.directives), text, parsed)


def _may_repair(env: Environment) -> bool:
    """Repairs are slow, and a file that needs very many is not a shader."""
    count: int = env.get(_REPAIRED) or 0
    env.set(_REPAIRED, min(count + 1, MAX_REPAIRED_DECLARATIONS))
    return count < MAX_REPAIRED_DECLARATIONS


class _Section(Piece):
    def __init__(
        self, frontend: Frontend, known: WeakValueDictionary[Chunk, _Declaration], text: str
    ) -> None:
        super().__init__(text)
        self._needs_vulkan: bool | None = None
        self.is_reducing = any(each in text for each in _REDUCING)
        self.declarations = [
            (offset, known.setdefault(chunk, _Declaration(chunk)))
            for offset, chunk in chunks_of(text, frontend.grammar.cutting)
        ]

    def needs_vulkan(self, signs: VulkanSigns) -> bool:
        if self._needs_vulkan is None:
            self._needs_vulkan = signs.is_needed(self.text)
        return self._needs_vulkan


@mypyc_attr(weakrefs=True)
class Analyzer:
    def __init__(
        self,
        options: Options,
        provider: FileProvider = from_disk,
        find: Finder = lambda _, __: None,
    ) -> None:
        self.options = options
        self.consulted: frozenset[str] = frozenset()
        """The keys of the files that the newest analysis looked for."""
        self._preprocessor = Preprocessor(provider, find, options)
        self._frontend = frontend_for(options.language)
        self._origin = State()
        self._sections: Cut[_Section] = Cut()
        self._declarations: WeakValueDictionary[Chunk, _Declaration] = WeakValueDictionary()

    def analyze(self, source: Source) -> Analysis:
        return finished(self.steps(source))

    def steps(self, source: Source) -> Iterator[Analysis | None]:
        """Yields None after each piece of work, then the result. It may be dropped at any point."""
        output, dialect = self._prepare(source)
        self.consulted = frozenset(output.consulted)
        sections = self._sections.pieces
        values: dict[str, object] = {DIALECT: dialect}
        values |= {excuse_key(name): True for name in self.options.assumed}
        if output.is_partial or self.options.is_partial:
            values[INCOMPLETE] = True
        env = Environment(self._origin, values)
        parts: list[Part] = []
        base = 0
        for section in sections:
            for offset, declaration in section.declarations:
                trace = env.recall(declaration.memo)
                if trace is None:
                    trace = env.record(declaration.memo, declaration.check, self._frontend, env)
                    yield None
                parts.append((base + offset, trace.result))
            base += section.size
        is_reducing = any(each.is_reducing for each in sections)
        yield Analysis(source, self.options, output, parts, env.values, is_reducing)

    def _prepare(self, source: Source) -> tuple[Output, Dialect]:
        usual, signs = self._frontend.dialect(source.text, self.options), self._frontend.vulkan
        output = self._preprocess(source, usual, usual)
        if self.options.target or not signs or not (vulkan := signs.dialect(usual)):
            return output, usual
        texts = (each.directives for each in (source, *output.consulted.values()) if each)
        if any(map(signs.is_asked_for, texts)):
            return self._preprocess(source, usual, vulkan), vulkan
        return output, vulkan if any(
            each.needs_vulkan(signs) for each in self._sections.pieces
        ) else usual

    def _preprocess(self, source: Source, dialect: Dialect, for_macros: Dialect) -> Output:
        frontend = self._frontend
        output = self._preprocessor.run(
            source, dialect, frontend.macros(for_macros, self.options.defines)
        )
        make = partial(_Section, frontend, self._declarations)
        self._sections.recut(output.text, frontend.grammar.cutting.section_end, make)
        return output

"""`#version`, `#extension` and `#pragma`."""

from __future__ import annotations

import re

from shaderlens.check.context import DIALECT, Context
from shaderlens.diagnostics.codes import Code
from shaderlens.languages.glsl import state
from shaderlens.languages.glsl.version import STAGES, parse_version
from shaderlens.syntax.nodes import Word
from shaderlens.target.extensions import available_extensions, is_implemented

_WORD = re.compile(r"\w+|\S")
_BEHAVIORS = ("require", "enable", "warn", "disable")


def obey(ctx: Context, line: Word) -> None:
    words = [
        Word((line.start + word.start(), line.start + word.end()), word[0])
        for word in _WORD.finditer(line.text)
    ]
    if len(words) > 1 and words[1].text in _DIRECTIVES:
        _DIRECTIVES[words[1].text](ctx, line, words[2:])


def _version(ctx: Context, line: Word, _: list[Word]) -> None:
    version = parse_version(line.text.partition("version")[2])
    ctx.env.set(state.HAS_VERSION, True)
    stage = STAGES.get(ctx.dialect.stage) if ctx.dialect.stage else None
    if version.fault:
        ctx.error(Code.VERSION, line, "#version", version.fault)
    elif ctx.dialect.is_vulkan and not version.suits_vulkan:
        reason = "Vulkan needs version 140 or 310 es or higher, without the compatibility profile"
        ctx.error(Code.VERSION, line, "#version", reason, "leave the target unset to compile it")
    elif stage:
        ctx.require(stage, line)


def _extension(ctx: Context, line: Word, words: list[Word]) -> None:
    texts = [word.text for word in words]
    if len(words) != 3 or texts[1] != ":":
        ctx.error(Code.EXTENSION, line, "#extension", "expected `NAME : BEHAVIOR`")
    elif texts[2] not in _BEHAVIORS:
        ctx.error(Code.EXTENSION, words[2], "#extension", f"behavior not supported: {texts[2]}")
    elif texts[0] == "all" and texts[2] in ("require", "enable"):
        reason = "extension 'all' cannot have 'require' or 'enable' behavior"
        ctx.error(Code.EXTENSION, line, "#extension", reason)
    else:
        _switch_extension(ctx, words[0], texts[2])


def _switch_extension(ctx: Context, name: Word, behavior: str) -> None:
    available = available_extensions(ctx.dialect)
    affected = available if name.text == "all" else available.get(name.text, ())
    if not affected and behavior != "disable" and not is_implemented(name.text):
        report = ctx.error if behavior == "require" else ctx.warn
        reason = f"extension not supported: {name.text}; shaderlens does not know what it declares"
        report(Code.UNSUPPORTED, name, "#extension", reason)
        ctx.env.set(state.INCOMPLETE, True)
    enabled = ctx.dialect.extensions
    changed = enabled.difference(affected) if behavior == "disable" else enabled.union(affected)
    ctx.dialect = ctx.dialect.with_extensions(changed)
    ctx.env.set(DIALECT, ctx.dialect)


def _pragma(ctx: Context, line: Word, words: list[Word]) -> None:
    name, *rest = [word.text for word in words] or [""]
    if name in ("optimize", "debug") and (len(rest) != 3 or rest[::2] != ["(", ")"]):
        ctx.error(Code.DIRECTIVE, line, "#pragma", f"{name} pragma syntax is incorrect")
    elif [name, *rest] == ["STDGL", "invariant", "(", "all", ")"]:
        state.set_mode(ctx, "out", "invariant", True)


_DIRECTIVES = {"version": _version, "extension": _extension, "pragma": _pragma}

"""What is large works, and what is too large gets an ordinary error."""

import os

import pytest

from rigs.shaders import analyze, compiled
from rigs.tools import validate
from shaderlens.cli.main import main

FRAMES = {
    "glsl": "#version 450\nin float x; out float y; %s void main() { %s }",
    "hlsl": "%s void main(float x : X, out float y : SV_Target) { %s }",
}
LARGE = {
    "sum": ("", "y = x" + " + x" * 5_000 + ";"),
    "calls": ("", "y = " + "sin(" * 5_900 + "x" + ")" * 5_900 + ";"),
    "chain": ("", "".join(f"if (x < {n}.0) y = {n}.0; else " for n in range(1_000)) + "y = x;"),
    "table": (f"STATIC const float t[100000] = {{{'1.5, 2.0, ' * 50_000}}};", "y = t[int(x)];"),
}
DOUBLING = "".join(f"\n#define M{n} M{n - 1} M{n - 1}" for n in range(1, 40))
TOO_LARGE = {
    "brackets": ("", "y = " + "(" * 20_000 + "x" + ")" * 20_000 + ";"),
    "blocks": ("", "{" * 20_000 + "}" * 20_000),
    "macros": (f"\n#define M0 x;{DOUBLING}\n", "M39"),
    "calls": ("\n#define F(a) a\n", "y = " + "F(" * 5_000 + "x" + ")" * 5_000 + ";"),
    "conditionals": ("\n#if " + "(" * 5_000 + "1" + ")" * 5_000 + "\n#endif\n", ""),
    "includes": ('\n#include "self"\n', ""),
    "text": ("/*" + " " * 9_000_000 + "*/", ""),
}


def shader(language, parts):
    return (FRAMES[language] % parts).replace("STATIC", "static" * (language == "hlsl"))


@pytest.mark.parametrize("language", FRAMES)
@pytest.mark.parametrize("name", LARGE)
def test_below_the_limits_it_checks(name, language):
    assert analyze(shader(language, LARGE[name]), language=language).diagnostics == []


@pytest.mark.parametrize("language", FRAMES)
@pytest.mark.parametrize("name", ["sum", "calls"])
def test_a_very_deep_expression_compiles(name, language):
    validate(compiled(shader(language, LARGE[name]), language=language))


@pytest.mark.parametrize("language", FRAMES)
@pytest.mark.parametrize("name", TOO_LARGE)
def test_past_a_limit_comes_an_error(name, language):
    files = {"self": '#include "self"\n#include "self"\n'}
    found = analyze(shader(language, TOO_LARGE[name]), files=files, language=language).diagnostics
    assert found[0].code == "limit"


@pytest.mark.skipif(os.name == "nt", reason="Windows has no named pipes in folders")
def test_an_include_that_is_not_a_regular_file_is_refused(tmp_path, capsys):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "a.frag").write_text('#version 450\n#include "pipe"\nvoid main() {}')
    assert main(["check", str(tmp_path / "a.frag")]) == 1
    assert "pipe" in capsys.readouterr().out

import shutil
import subprocess

import pytest

from rigs.tools import ROOT, program

GRAMMARS = ROOT / "grammar"


@pytest.fixture(params=["glsl", "hlsl"])
def copy(request, tmp_path):
    return shutil.copytree(GRAMMARS, tmp_path / "grammar") / request.param


def test_the_corpus(copy, tmp_path, monkeypatch):
    monkeypatch.setenv("TREE_SITTER_LIBDIR", str(tmp_path))
    done = subprocess.run(
        [program("tree-sitter"), "test"], cwd=copy, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_committed_parser_is_not_stale(copy):
    shutil.rmtree(copy / "src")
    subprocess.run(
        [program("tree-sitter"), "generate", "--js-runtime", "native"], cwd=copy, check=True
    )
    for name in ("parser.c", "grammar.json", "node-types.json"):
        is_current = (copy / "src" / name).read_text() == (
            GRAMMARS / copy.name / "src" / name
        ).read_text()
        assert is_current, f"run `tree-sitter generate --js-runtime native` in grammar/{copy.name}"

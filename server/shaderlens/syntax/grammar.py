"""The generated parser."""

from __future__ import annotations

from tree_sitter import Language, LogType, Node, Parser

from shaderlens.syntax import _glsl

LANGUAGE = Language(_glsl.language())

_BYTES_READ = 64
_PARSER = Parser(LANGUAGE)


def parse_tree(text: str) -> Node:
    """Offsets in the tree are offsets in the text, because each character is one byte."""
    return _PARSER.parse(text.encode("ascii", "replace")).root_node


def first_failure(text: str) -> int:
    """The end of the last token that the grammar could take.

    The tree cannot say: recovery may give up on a whole function for one token. The log can.
    """
    data = text.replace("\n", " ").encode("ascii", "replace")
    reached, has_failed = 0, False

    def log(_: LogType, step: str) -> None:
        nonlocal reached, has_failed
        has_failed = has_failed or step.startswith("resume")
        if not has_failed and step.startswith("process"):
            reached = max(reached, int(step.rpartition(":")[2]))

    parser = Parser(LANGUAGE)
    parser.logger = log
    parser.parse(lambda offset, _: b"" if has_failed else data[offset : offset + _BYTES_READ])
    return reached

"""The generated parser."""

from __future__ import annotations

from tree_sitter import Language, LogType, Node, Parser

from shaderlens.syntax import _glsl

LANGUAGE = Language(_glsl.language())

_PARSER = Parser(LANGUAGE)


def parse_tree(text: str) -> Node:
    """Offsets in the tree are offsets in the text, because each character is one byte."""
    return _PARSER.parse(text.encode("ascii", "replace")).root_node


def first_failure(text: str) -> int:
    """The end of the last token that the grammar could take.

    The tree cannot say: recovery may give up on a whole function for one token. The log can.
    """
    steps: list[str] = []
    parser = Parser(LANGUAGE)
    parser.logger = lambda kind, step: steps.append(step) if kind is LogType.PARSE else None
    parser.parse(text.replace("\n", " ").encode("ascii", "replace"))
    reached = 0
    for step in steps:
        if step.startswith("resume"):
            break
        if step.startswith("process"):
            reached = max(reached, int(step.rpartition(":")[2]))
    return reached

"""Finding the smallest change that gets the parser past a syntax error.

That change says what was expected, and it lets the rest of the function be checked.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain, islice

from tree_sitter import Node

from shaderlens.diagnostics.diagnostic import Problem
from shaderlens.syntax.edits import Repair, phrase_around, syntax_error
from shaderlens.syntax.grammar import Grammar

_TOKEN = re.compile(r'\d[\w.]*|\w+|"[^"\n]*"|\'.\'|[<>]{2}=?|[-+&|^]{2}|[-+*/%&|^=!<>]=|\S')
_UNFINISHED_LINE = re.compile(r"([^\s;{}])[ \t]*\n(?!\s*\{)")
_FINISHED_LINE = re.compile(r"[;{}][ \t]*\n")  # Not a `;` in the head of a loop.
_SIGHT = 300
_NOT_NAMES = frozenset(("return", "if", "else", "for", "while", "do", "switch", "case"))
_CLOSERS = {"(": ")", "[": "]"}
_MISSING_TOKENS = (")", "]", " _ ", ",", "(", "=", ":", ";", "+", "_)", "[")
_PHRASE_STAND_INS = ("", ";", "if(_)", "else if(_)", "_ _()", "struct _")


def find_repair(grammar: Grammar, text: str, tree: Node) -> Repair | None:
    """Gives a repair for the first error, if any helps."""
    skeleton, suspect = _without_sound_statements(text, tree), _near_first_error(text, tree)
    # Finding the exact failure is slow, and while typing it is most often at the end of a line.
    for line in chain(
        islice(_UNFINISHED_LINE.finditer(skeleton, suspect), 2), _first_unclosed_line(text)
    ):
        for repair in _Failure(text, line.end(1)).completions():
            if grammar.takes(repair.applied_to(_up_to(skeleton, line.end()))):
                return repair
    offset = grammar.first_failure(skeleton)
    failure, skeleton = _Failure(text, offset), _up_to(skeleton, offset)
    tried: list[tuple[Repair, str]] = []
    for repair in failure.small_repairs():
        repaired = repair.applied_to(skeleton)
        if grammar.takes(repaired):
            return repair
        tried.append((repair, repaired))
    # The next line may lack its `;` too. That is no reason to give up both.
    for repair, repaired in tried[:1]:
        if (
            repair.text == ";"
            and repair.before(grammar.first_failure(repaired)) >= failure.line_end
        ):
            return repair
    tried += [(repair, repair.applied_to(skeleton)) for repair in failure.phrase_repairs()]
    best, best_reach = None, failure.phrase_end
    for repair, repaired in tried:
        sound = grammar.takes(repaired)
        reach = len(text) + 1 if sound else repair.before(grammar.first_failure(repaired))
        if reach > best_reach or (best is None and reach == best_reach < len(text)):
            best, best_reach = repair, reach
    return best


def likeliest_closing(text: str) -> Repair | None:
    """It ends the statement on the first line that leaves a bracket open."""
    for line in _first_unclosed_line(text):
        ending, with_operand, *_ = _Failure(text, line.end(1)).completions()
        return ending if line[1].isalnum() or line[1] in "_()]" else with_operand
    return None


def _first_unclosed_line(text: str) -> Iterator[re.Match[str]]:
    for line in _UNFINISHED_LINE.finditer(text) if text.count("(") > text.count(")") else ():
        if _closers(list(_TOKEN.finditer(text, text.rfind("\n", 0, line.start()) + 1, line.end()))):
            yield line
            return


def _up_to(skeleton: str, offset: int) -> str:
    """Keeps only the braces of what lies far ahead: other errors there make each trial slow."""
    if len(skeleton) - offset < 2 * _SIGHT:
        return skeleton
    line = _FINISHED_LINE.search(skeleton, offset + _SIGHT, offset + 2 * _SIGHT)
    phrase_end = phrase_around(skeleton, offset, offset + _SIGHT)[1]
    end = line.end() if line else min(phrase_end, offset + 2 * _SIGHT)
    return skeleton[:end] + "}" * (skeleton.count("{", 0, end) - skeleton.count("}", 0, end))


def _near_first_error(text: str, node: Node) -> int:
    while child := next((each for each in node.children if each.has_error), None):
        node = child
    return max(len(text[: node.start_byte].rstrip()) - 1, 0)


class _Failure:
    def __init__(self, text: str, offset: int) -> None:
        self._text = text
        self._phrase_start, self.phrase_end = phrase_around(text, offset, offset)
        self._found = _TOKEN.search(text, offset)
        reach = max(self._phrase_start - 1, offset - 20 * _SIGHT, 0)
        start = self._found.start() if self._found else offset
        self.line_end = start + len(text[start : self.phrase_end].partition("\n")[0].rstrip())
        self._before = list(_TOKEN.finditer(text, reach, offset))

    def small_repairs(self) -> Iterator[Repair]:
        """Likeliest first."""
        found, before = self._found, self._before
        following = [*(token.start() for token in before[1:]), found.start() if found else -1]
        # What is being typed most often stops at the end of a line.
        for count in range(len(before), max(len(before) - 4, 0), -1):
            gap = self._text[before[count - 1].end() : following[count - 1]]
            if "\n" in gap or (count == len(before) and (not found or found[0] == "}")):
                yield from self._completions(before[:count])
        if before:
            yield from (self._insertion(before[-1], text) for text in _MISSING_TOKENS)
            yield self._insertion(before[-1], _closers(before))
        for token in filter(None, (found, *before[:-3:-1])):
            if token[0] not in "{}":
                problem = syntax_error(*token.span(), token[0], f"unexpected '{token[0]}'")
                yield Repair(*token.span(), " ", problem)
        if found and found[0] not in "{}":
            for text in (";", ")", ",", " _ "):
                yield Repair(*found.span(), text, self._unexpected(text))

    def completions(self) -> Iterator[Repair]:
        return self._completions(self._before) if self._before else iter(())

    def phrase_repairs(self) -> Iterator[Repair]:
        for text in _PHRASE_STAND_INS:
            yield Repair(self._phrase_start, self.phrase_end, text, self._unexpected(""))

    def _completions(self, tokens: list[re.Match[str]]) -> Iterator[Repair]:
        closers = _closers(tokens)
        for text in (f"{closers};", f" _{closers};", closers, f" _{closers}"):
            if text:
                yield self._insertion(tokens[-1], text)

    def _insertion(self, after: re.Match[str], text: str) -> Repair:
        reason = f"expected {_describe(text, after[0])} after it"
        return Repair(after.end(), after.end(), text, syntax_error(*after.span(), after[0], reason))

    def _unexpected(self, wanted: str) -> Problem:
        token = self._found or (self._before[-1] if self._before else None)
        start, end = token.span() if token else (0, 0)
        spelling = self._text[start:end]
        reason = f"unexpected '{spelling}'" if self._found else "unexpected end of declaration"
        if wanted and self._before:
            reason += f", expected {_describe(wanted, self._before[-1][0])}"
        return syntax_error(start, end, spelling, reason)


def _closers(tokens: list[re.Match[str]]) -> str:
    wanted: list[str] = []
    for token in tokens:
        if token[0] in _CLOSERS:
            wanted.append(_CLOSERS[token[0]])
        elif wanted and token[0] == wanted[-1]:
            wanted.pop()
    return "".join(reversed(wanted))


def _describe(inserted: str, previous: str) -> str:
    first = inserted.strip()[:1]
    if first == "_":
        is_name = previous == "." or (previous.isidentifier() and previous not in _NOT_NAMES)
        return "a name" if is_name else "an expression"
    return "an operator" if first == "+" else f"'{first}'"


def _without_sound_statements(text: str, tree: Node) -> str:
    """Reduces each statement that has no error to `;`, so that trials cost little."""
    skeleton = bytearray(text, "ascii", "replace")
    pending = [tree]
    while pending:
        parent = pending.pop()
        previous = ""
        for node in parent.children:
            start, end = node.byte_range
            if node.has_error:
                pending.append(node)
            elif previous in (";", "{", "}") and _is_statement(node, parent):
                following = _TOKEN.search(text, end)
                if not following or following[0] not in ("else", "while"):
                    skeleton[start:end] = b";".rjust(end - start)
            previous = text[end - 1] if end > start else ""
    return skeleton.decode()


def _is_statement(node: Node, parent: Node) -> bool:
    if node.type == "variable_declaration":
        return parent.type == "compound_statement"
    return node.type.endswith("_statement") and node.type != "compound_statement"

"""Showing the grammar what a dialect changes about parsing."""

from __future__ import annotations

import re
from functools import lru_cache

from shaderlens.builtins.keywords import builtin_type, keywords
from shaderlens.check.context import DIALECT
from shaderlens.incremental.environment import Environment
from shaderlens.languages.glsl import features, templates
from shaderlens.languages.glsl.qualifiers import KINDS
from shaderlens.preprocess.tokens import only_words
from shaderlens.target.dialect import Dialect

_NAME_IN_PARENTHESES = r"(\b\w++\s*+|\]\s*+|)\((\s*+[A-Za-z_]\w*+\s*+)\)(?=(\s*+[\w(!~])?)"


def masked(env: Environment, text: str) -> str:
    """Hides the grammar's keywords that are only names here, and marks the casts."""
    dialect: Dialect = env.get(DIALECT)
    for word in _plain_words(dialect).intersection(only_words(text).split()):
        text = re.sub(rf"\b{word}\b", "_" * len(word), text)
    return _mark_casts(text, dialect) if features.CAST.is_in(dialect) else text


@lru_cache(maxsize=64)
def _plain_words(dialect: Dialect) -> frozenset[str]:
    return frozenset((*KINDS, *templates.KEYWORDS, "precision")).difference(keywords(dialect))


def _mark_casts(text: str, dialect: Dialect) -> str:
    def mark(match: re.Match[str]) -> str:
        callee, name, operand = match.groups()
        is_type = name.strip() in keywords(dialect) and builtin_type(name.strip())
        is_cast = callee.strip() in ("", "return", "else", "case") and (operand or is_type)
        return f"{callee}`{name}`" if is_cast else match[0]

    return re.sub(_NAME_IN_PARENTHESES, mark, text)

"""GLSL's rules, put together, and the checking of one chunk by them."""

from __future__ import annotations

import re
from functools import lru_cache

from shaderlens.builtins.keywords import builtin_type, keywords
from shaderlens.check.context import Checked, Context, Language
from shaderlens.check.rules import SHARED_RULES
from shaderlens.diagnostics.codes import Code
from shaderlens.incremental.environment import Environment
from shaderlens.languages.glsl import (
    calls,
    cooperative,
    features,
    literals,
    pointers,
    state,
    templates,
)
from shaderlens.languages.glsl.attributes import attributed
from shaderlens.languages.glsl.blocks import declare_block
from shaderlens.languages.glsl.conversions import converts
from shaderlens.languages.glsl.defaults import qualify
from shaderlens.languages.glsl.directives import obey
from shaderlens.languages.glsl.functions import declare_function
from shaderlens.languages.glsl.qualifiers import KINDS
from shaderlens.languages.glsl.restrictions import RESTRICTIONS
from shaderlens.languages.glsl.specifiers import precision_statement
from shaderlens.languages.glsl.variables import declare_variables
from shaderlens.model import nodes
from shaderlens.syntax import nodes as syntax
from shaderlens.syntax.parse import Lexicon, Parsed
from shaderlens.target.dialect import Dialect


def _precision(ctx: Context, node: syntax.DefaultPrecision) -> nodes.Node:
    precision_statement(ctx, node)
    return nodes.Declarations(node, [])


def _operate(
    ctx: Context, node: syntax.Binary, left: nodes.Expression, right: nodes.Expression
) -> nodes.Expression | None:
    return pointers.other_operation(ctx, node, left, right) or cooperative.other_operation(
        ctx, node, left, right
    )


GLSL = Language(
    rules={
        **SHARED_RULES,
        syntax.Word: calls.name_or_statement,
        syntax.Member: pointers.member,
        syntax.Index: pointers.index,
        syntax.Template: templates.stray,
        syntax.Cast: calls.cast,
        syntax.Number: literals.number,
        syntax.Boolean: literals.boolean,
        syntax.String: literals.string,
        syntax.Call: calls.call,
        syntax.Attributed: attributed,
        syntax.Variables: declare_variables,
        syntax.Block: declare_block,
        syntax.Qualification: qualify,
        syntax.DefaultPrecision: _precision,
        syntax.Function: declare_function,
    },
    restrictions=RESTRICTIONS,
    converts=converts,
    operate=_operate,
    obey=obey,
)


@lru_cache(maxsize=64)
def lexicon_of(dialect: Dialect) -> Lexicon:
    words = keywords(dialect)
    plain = frozenset((*KINDS, *templates.KEYWORDS, "precision")).difference(words)
    return Lexicon(
        plain, frozenset(filter(builtin_type, words if features.CAST.is_in(dialect) else ()))
    )


def check_chunk(env: Environment, text: str, parsed: Parsed) -> Checked:
    ctx = Context(env, GLSL, parsed.directives)
    ctx.result.is_damaged = bool(parsed.problems)
    for declaration in parsed.declarations:
        ctx.obey_directives(declaration.start)
        if isinstance(declaration, syntax.Empty):
            ctx.require(features.STRAY_SEMICOLON, declaration)
        else:
            ctx.result.items.append(ctx.check(declaration))
    ctx.obey_directives(len(text))
    if parsed.problems:
        _account_for_damage(ctx, text, parsed)
    return ctx.result


def _account_for_damage(ctx: Context, text: str, parsed: Parsed) -> None:
    """Drops the errors that may come from how the text was repaired."""
    suspects = {
        name for start, end in parsed.damaged for name in re.findall(r"\w+", text[start:end])
    }
    is_function = any(
        isinstance(each, syntax.Function) and each.body for each in parsed.declarations
    )
    if not is_function:
        ctx.result.may_lack_name |= parsed.may_lack_name
        for name in suspects:
            state.excuse(ctx, name)
    sound = [
        problem
        for problem in (ctx.result.problems if is_function else ())
        if not any(start <= problem.end and problem.start <= end for start, end in parsed.damaged)
        and not (problem.code in (Code.UNDECLARED, Code.MISUSED_NAME) and problem.token in suspects)
    ]
    syntax_errors = (
        []
        if ctx.env.get(state.INCOMPLETE)
        else sorted(parsed.problems, key=lambda each: each.start)
    )
    ctx.result.problems = [*syntax_errors, *sound]

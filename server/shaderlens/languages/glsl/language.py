"""GLSL's rules, put together."""

from __future__ import annotations

from shaderlens.builtins.functions import function_names
from shaderlens.builtins.keywords import keywords
from shaderlens.builtins.variables import builtin_names
from shaderlens.check import statements
from shaderlens.check.context import Context, Language
from shaderlens.check.rules import SHARED_RULES
from shaderlens.languages.frontend import Frontend, VulkanSigns
from shaderlens.languages.glsl import (
    calls,
    features,
    literals,
    operators,
    pointers,
    templates,
    version,
)
from shaderlens.languages.glsl.attributes import attributed
from shaderlens.languages.glsl.blocks import declare_block
from shaderlens.languages.glsl.conversions import coerce
from shaderlens.languages.glsl.defaults import qualify
from shaderlens.languages.glsl.directives import obey
from shaderlens.languages.glsl.functions import declare_function
from shaderlens.languages.glsl.link import GlslLinker
from shaderlens.languages.glsl.masking import masked
from shaderlens.languages.glsl.restrictions import RESTRICTIONS
from shaderlens.languages.glsl.specifiers import precision_statement
from shaderlens.languages.glsl.variables import declare_variables
from shaderlens.model import nodes
from shaderlens.model.spelling import Spelling
from shaderlens.model.types import BOOL_TYPE
from shaderlens.syntax import nodes as syntax
from shaderlens.syntax.glsl import GRAMMAR
from shaderlens.target.dialect import Dialect


def _precision(ctx: Context, node: syntax.DefaultPrecision) -> nodes.Node:
    precision_statement(ctx, node)
    return nodes.Declarations(node, [])


def _empty(ctx: Context, node: syntax.Empty) -> nodes.Node:
    if ctx.is_global:
        ctx.require(features.STRAY_SEMICOLON, node)
    return nodes.Declarations(node, []) if ctx.is_global else statements.empty(ctx, node)


_LANGUAGE = Language(
    rules={
        **SHARED_RULES,
        syntax.Unary: operators.unary,
        syntax.Binary: operators.binary,
        syntax.Assignment: operators.assignment,
        syntax.Conditional: operators.conditional,
        syntax.Empty: _empty,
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
    coerce=coerce,
    boolean=BOOL_TYPE,
    spelling=Spelling(),
    obey=obey,
)


def _known_names(dialect: Dialect) -> list[str]:
    return [*function_names(), *builtin_names(), *keywords(dialect)]


FRONTEND = Frontend(
    grammar=GRAMMAR,
    dialect=version.dialect_for,
    macros=version.predefined_macros,
    mask=masked,
    context=lambda env, directives: Context(env, _LANGUAGE, directives),
    linker=GlslLinker,
    known_names=_known_names,
    spelling=_LANGUAGE.spelling,
    vulkan=VulkanSigns(version.vulkan_dialect, version.asks_for_vulkan, version.needs_vulkan),
)

"""The `shaderlens` command."""

from __future__ import annotations

import argparse
import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING

from shaderlens import __version__
from shaderlens.cli.process import prepare_process
from shaderlens.project.file_names import stage_named
from shaderlens.target.options import TARGETS
from shaderlens.target.stage import Stage

if TYPE_CHECKING:
    from shaderlens.project.project import Project

CLEAN, ERRORS, WRONG_CALL = range(3)

_FORMS = ("spirv", "spirv-asm", "reflection", "ast", "preprocessed")


class InputError(Exception):
    """Its text is for the user."""


def main(arguments: Sequence[str] | None = None) -> int:
    parsed = _parser().parse_args(arguments)
    prepare_process()
    try:
        status: int = import_module(f"shaderlens.cli.{parsed.command}").run(parsed)
        sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return ERRORS
    except (OSError, InputError) as error:
        return complain(error)
    except KeyboardInterrupt:
        return 130
    return status


def complain(error: Exception | str) -> int:
    if isinstance(error, OSError) and error.filename:
        error = f"{error.filename}: {error.strerror}"
    print(f"shaderlens: {error}", file=sys.stderr)
    return WRONG_CALL


def project_of(parsed: argparse.Namespace, folders: Sequence[str] = ()) -> Project:
    from shaderlens.project.project import Project

    project = Project([*folders, os.curdir])
    names = (
        "language",
        "target",
        "entry",
        "defines",
        "include_paths",
        "dialect",
        "enable_16bit_types",
    )
    project.demands = {name: value for name in names if (value := getattr(parsed, name))} | (
        parsed.stage or {}
    )
    return project


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "shaderlens", description="Check and compile GLSL and HLSL shaders."
    )
    parser.add_argument("--version", action="version", version=f"shaderlens {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)

    check = commands.add_parser("check", help="report the errors in shaders")
    check.add_argument("paths", nargs="+", metavar="PATH", help="a shader, or a folder of them")
    check.add_argument("--format", choices=("text", "json", "sarif", "github"), default="text")
    check.add_argument(
        "--verbose", "-v", action="store_true", help="say what was inferred, and why"
    )
    check.add_argument("--watch", action="store_true", help="check again whenever a file changes")
    _add_shader_options(check)

    compile = commands.add_parser(
        "compile", help="write SPIR-V, the typed tree or preprocessed text"
    )
    compile.add_argument(
        "files", nargs="+", metavar="FILE", help="a shader, or those of one program"
    )
    compile.add_argument(
        "-g", dest="has_lines", action="store_true", help="add the source and its line numbers"
    )
    compile.add_argument("--emit", choices=_FORMS, default="spirv", help="default: spirv")
    compile.add_argument(
        "-o", "--output", metavar="OUT", help="default: FILE.spv, or standard output (`-`) for text"
    )
    compile.add_argument("--variant", default="", metavar="NAME", help="default: the first")
    _add_shader_options(compile)

    explain = commands.add_parser("explain", help="say what a diagnostic's code means")
    explain.add_argument("code", nargs="?", metavar="CODE", help="default: all of them")

    serve = commands.add_parser("serve", help="run the language server")
    serve.add_argument(
        "--stdio", action="store_true", help="talk on standard input and output, as it always does"
    )
    serve.add_argument("--clientProcessId", help=argparse.SUPPRESS)
    return parser


def _add_shader_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--stage",
        "--profile",
        "-T",
        type=_stage,
        help="such as vert, frag or ps_6_6; default: inferred",
    )
    add("--language", choices=("glsl", "hlsl"), help="default: inferred")
    add("--dialect", metavar="NAME", help="such as shadertoy, or none; default: inferred")
    add("--enable-16bit-types", action="store_true", help="give HLSL's half 16 bits")
    add("--target", choices=TARGETS, help="whose rules hold; default: from what the shader uses")
    add("--entry", metavar="NAME", help="the entry point; default: main, or in HLSL the only one")
    add(
        "-D",
        dest="defines",
        action="append",
        default=[],
        type=_define,
        metavar="NAME[=VALUE]",
        help="define a macro",
    )
    add(
        "-I",
        dest="include_paths",
        action="append",
        default=[],
        metavar="DIR",
        help="look here for includes",
    )


def _stage(name: str) -> dict[str, str]:
    """As settings, since a profile also says the language and the shader model."""
    if profile := re.fullmatch(r"([a-z]s|lib)_([1-6])_(\d)", name):
        from shaderlens.languages.hlsl.entry import PROFILES

        settings = {"language": "hlsl", "shader_model": f"{profile[2]}.{profile[3]}"}
        if profile[1] in ("lib", *PROFILES):
            return settings | ({"stage": PROFILES[profile[1]]} if profile[1] != "lib" else {})
    for stage in Stage:
        if stage_named(name) is stage or name == stage.label.replace(" ", "-"):
            return {"stage": stage}
    raise argparse.ArgumentTypeError(
        f"'{name}' is none of {', '.join(Stage)}, and no profile such as ps_6_6"
    )


def _define(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z_]\w*(=.*)?", text, re.ASCII):
        raise argparse.ArgumentTypeError(f"'{text}' is not NAME or NAME=VALUE")
    return text

"""The `shaderlens` command."""

from __future__ import annotations

import argparse
import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module

from shaderlens import __version__
from shaderlens.cli.process import prepare_process
from shaderlens.target.options import TARGETS, Options
from shaderlens.target.stage import Stage

CLEAN, ERRORS, WRONG_CALL = range(3)

_FORMS = ("spirv", "spirv-asm", "reflection", "ast", "preprocessed")


def main(arguments: Sequence[str] | None = None) -> int:
    parsed = _parser().parse_args(arguments)
    prepare_process()
    try:
        status: int = import_module(f"shaderlens.cli.{parsed.command}").run(parsed)
        sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return ERRORS
    except OSError as error:
        return complain(error)
    except KeyboardInterrupt:
        return 130
    return status


def complain(error: OSError | str) -> int:
    if isinstance(error, OSError) and error.filename:
        error = f"{error.filename}: {error.strerror}"
    print(f"shaderlens: {error}", file=sys.stderr)
    return WRONG_CALL


def options_of(parsed: argparse.Namespace) -> Options:
    return Options(
        stage=parsed.stage,
        target=TARGETS.get(parsed.target),
        entry=parsed.entry,
        defines=tuple(parsed.defines),
        include_paths=tuple(parsed.include_paths),
    )


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("shaderlens", description="Check and compile GLSL shaders.")
    parser.add_argument("--version", action="version", version=f"shaderlens {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)

    check = commands.add_parser("check", help="report the errors in shaders")
    check.add_argument("paths", nargs="+", metavar="PATH", help="a shader, or a folder of them")
    check.add_argument("--format", choices=("text", "json"), default="text")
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
    add("--stage", type=_stage, help="such as vert, frag or comp; default: from the file's name")
    add("--target", choices=TARGETS, help="whose rules hold; default: from what the shader uses")
    add("--entry", default="main", metavar="NAME", help="the entry point; default: main")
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


def _stage(name: str) -> Stage:
    for stage in Stage:
        if name in (stage.value, stage.label.replace(" ", "-")):
            return stage
    raise argparse.ArgumentTypeError(f"'{name}' is none of {', '.join(Stage)}")


def _define(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z_]\w*(=.*)?", text, re.ASCII):
        raise argparse.ArgumentTypeError(f"'{text}' is not NAME or NAME=VALUE")
    return text

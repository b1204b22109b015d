"""Builds the two parsers and, with mypyc, the modules that an edit or a compile runs.

An editable install runs the source as it is, and so does a build with `SHADERLENS_COMPILE=0`.
"""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

PACKAGE = Path("server", "shaderlens")
COMPILED = (
    "source diagnostics target incremental preprocess syntax model builtins check languages"
    " analysis spirv project compiler.py ide cli/glslang cli/process.py"
).split()
IS_COMPILED = os.environ.get("SHADERLENS_COMPILE") != "0" and "editable_wheel" not in sys.argv


def parser(language: str) -> Extension:
    folder = f"grammar/{language}"
    return Extension(
        f"shaderlens.syntax._{language}",
        [f"{folder}/binding.c", f"{folder}/src/parser.c"],
        include_dirs=[f"{folder}/src"],
        depends=["grammar/binding.h", f"{folder}/src/tree_sitter/parser.h"],
        py_limited_api=True,
    )


def compiled_modules() -> list[Extension]:
    from mypyc.build import mypycify

    paths = [
        str(path)
        for each in COMPILED
        for path in sorted(PACKAGE.glob(each if each.endswith(".py") else f"{each}/**/*.py"))
    ]
    flags = ["--config-file=", "--ignore-missing-imports", "--follow-imports=silent"]
    return mypycify(
        [*flags, *paths], opt_level="1", debug_level="0", multi_file=True, group_name="shaderlens"
    )


class Build(build_ext):
    def build_extensions(self) -> None:
        """setuptools would compile the hundreds of files of one extension one after another."""
        compile_all = self.compiler.compile

        def compile(sources: list[str], *arguments: Any, **options: Any) -> list[str]:
            built = pool.map(lambda each: compile_all([each], *arguments, **options), sources)
            return [path for paths in built for path in paths]

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            self.compiler.compile = compile
            self.parallel = True
            super().build_extensions()


setup(
    ext_modules=[parser("glsl"), parser("hlsl"), *(compiled_modules() if IS_COMPILED else ())],
    cmdclass={"build_ext": Build},
    options={} if IS_COMPILED else {"bdist_wheel": {"py_limited_api": "cp311"}},
)

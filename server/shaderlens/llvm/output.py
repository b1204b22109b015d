"""Verifying, optimizing and writing IR. Nothing else here needs llvmlite."""

from __future__ import annotations

import re
from typing import Any

from shaderlens.diagnostics.codes import Code
from shaderlens.llvm.code import Line
from shaderlens.llvm.metadata import Metadata, add_source_lines, describe_interface
from shaderlens.llvm.translation import Translation, failure
from shaderlens.spirv.module import Module

MISSING = 'this needs the extra `shaderlens[llvm]`; in its folder, run: pip install ".[llvm]"'


def binding() -> Any:
    """Raises `ImportError` with what to install."""
    try:
        from llvmlite import binding as llvm
    except ImportError:
        raise ImportError(MISSING) from None
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm


def verified(whole: Translation, lines: list[Line]) -> Any:
    """A failure names the function and the source line of the instruction that LLVM objects to."""
    try:
        parsed = binding().parse_assembly("\n".join(each.text for each in lines) + "\n")
        parsed.verify()
    except RuntimeError as error:
        number = re.search(r"<string>:(\d+):", str(error))
        shown = {
            each.strip().partition(", !")[0] for each in str(error).splitlines()[1:] if each.strip()
        }
        blamed = (
            [lines[int(number[1]) - 1]]
            if number
            else [each for each in lines if each.text.strip().partition(", !")[0] in shown]
        )
        owners = (
            (function.name, line)
            for function in whole.functions
            for line in function.lines
            if any(line is each for each in blamed)
        )
        name, line = next(owners, ("the module", Line("")))
        complaint = " ".join(str(error).split())[:300]
        reason = f"a fault in shaderlens made IR for {name} that fails verification: {complaint}"
        raise failure(whole.module, line.origin, Code.INTERNAL, reason) from error
    return parsed


def optimize(parsed: Any, machine: Any, level: int = 2) -> None:
    llvm = binding()
    options = llvm.create_pipeline_tuning_options(speed_level=level)
    builder = llvm.create_pass_builder(machine, options)
    builder.getModulePassManager().run(parsed, builder)


def _translated(module: Module) -> tuple[list[Line], Any]:
    settings = module.settings
    whole, data = Translation(module, settings.constants), Metadata()
    if unknown := settings.constants.keys() - whole.reader.specializations:
        raise failure(
            module, 0, Code.UNDECLARED, f"there is no specialization constant {min(unknown)}"
        )
    describe_interface(whole.translate(), data)
    if settings.has_lines:
        add_source_lines(whole, data)
    lines = whole.lines() + data.lines()
    try:
        parsed = verified(whole, lines)
    except ImportError as error:
        raise failure(module, 0, Code.UNSUPPORTED, str(error)) from None
    if settings.optimizes:
        optimize(parsed, binding().Target.from_default_triple().create_target_machine())
        parsed.verify()
    return lines, parsed


def to_llvm_text(module: Module) -> str:
    """Unless it is optimized, it is our own text, which older versions of LLVM read too."""
    lines, parsed = _translated(module)
    return str(parsed) if module.settings.optimizes else "".join(f"{each.text}\n" for each in lines)


def to_bitcode(module: Module) -> bytes:
    return bytes(_translated(module)[1].as_bitcode())


def traced_lines(module: Module) -> list[Line]:
    return _translated(module)[0]

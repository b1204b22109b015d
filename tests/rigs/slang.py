"""Slang's compiler, as a second opinion on HLSL. Only its library is used, through its C API."""

import ctypes
import importlib.util
import tempfile
from functools import cache
from pathlib import Path

import pytest


@cache
def _library():
    package = importlib.util.find_spec("slangpy")
    found = package and next(Path(package.origin).parent.glob("libslang-compiler.*"), None)
    if not found:
        return None
    library = ctypes.CDLL(str(found))
    library.spCreateSession.restype = library.spCreateCompileRequest.restype = ctypes.c_void_p
    library.spGetDiagnosticOutput.restype = ctypes.c_char_p
    return library, ctypes.c_void_p(library.spCreateSession(None))


def slang_spirv(text):
    """Of a compute shader."""
    library, session = _library() or pytest.skip("slangpy is not installed")
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "main.hlsl")
        source.write_text(text)
        flags = "-target spirv -profile spirv_1_3 -O0 -entry main -stage compute"
        words = [str(source), *flags.split(), "-matrix-layout-column-major", "-fvk-use-dx-layout"]
        arguments = (ctypes.c_char_p * len(words))(*(each.encode() for each in words))
        request = ctypes.c_void_p(library.spCreateCompileRequest(session))
        failed = library.spProcessCommandLineArguments(request, arguments, len(words))
        failed = failed or library.spCompile(request)
        assert not failed, library.spGetDiagnosticOutput(request).decode()
        size, library.spGetCompileRequestCode.restype = ctypes.c_size_t(), ctypes.c_void_p
        code = library.spGetCompileRequestCode(request, ctypes.byref(size))
        binary = ctypes.string_at(code, size.value)
        library.spDestroyCompileRequest(request)
        return binary

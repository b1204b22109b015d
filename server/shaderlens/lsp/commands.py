"""The command `shaderlens.compile`."""

from __future__ import annotations

import os
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from shaderlens.compiler import FORMS, output_path
from shaderlens.diagnostics.diagnostic import Diagnostic
from shaderlens.lsp.session import Session
from shaderlens.source.files import write_atomically

COMPILE = "shaderlens.compile"


def compile_document(session: Session, arguments: tuple[Any, ...]) -> dict[str, str]:
    request = arguments[0] if len(arguments) == 1 and isinstance(arguments[0], dict) else {}
    document, form = (
        session.documents.get(str(request.get("uri"))),
        str(request.get("emit", "spirv")),
    )
    if document is None or form not in FORMS:
        raise JsonRpcInvalidParams(
            f"expected the `uri` of an open document, and `emit` as one of {', '.join(FORMS)}"
        )
    output, diagnostics = FORMS[form](document.analyzer.analyze(document.source))
    if output is None:
        raise _failure(_first_error(diagnostics))
    if isinstance(output, str):
        return {"text": output}
    if not document.is_file:
        raise _failure("save the shader first: its SPIR-V is written beside it")
    path = output_path(document.source.path, form)
    try:
        write_atomically(path, output)
    except OSError as error:
        raise _failure(f"cannot write {path}: {error.strerror}") from error
    return {"path": path}


def _first_error(diagnostics: list[Diagnostic]) -> str:
    first, *others = (each for each in diagnostics if each.severity == "error")
    source = first.span.source
    place = f"{os.path.basename(source.path)}:{source.position(first.span.start)[0] + 1}"
    return f"{place}: {first.message}" + (f" (and {len(others)} more)" if others else "")


def _failure(message: str) -> JsonRpcException:
    return JsonRpcException(message, code=types.LSPErrorCodes.RequestFailed.value)

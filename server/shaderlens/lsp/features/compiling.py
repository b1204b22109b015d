"""Commands that compile, compile on save, and what a status bar shows."""

from __future__ import annotations

import asyncio
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from shaderlens.analysis.result import Analysis
from shaderlens.compiler import BINARY_FORMS, FORMS, outputs_of
from shaderlens.diagnostics.diagnostic import Diagnostic, has_errors
from shaderlens.lsp.documents import Document
from shaderlens.lsp.registry import command, failure, feature
from shaderlens.lsp.server import Server
from shaderlens.project.config import merged
from shaderlens.project.dialects import builtin_dialects
from shaderlens.project.inferred import reasons_of
from shaderlens.project.project import is_config
from shaderlens.project.saving import shaders_to_compile, write_outputs
from shaderlens.project.schema import SCHEMA
from shaderlens.project.shader import Result
from shaderlens.source.files import path_key
from shaderlens.source.text import Source
from shaderlens.spirv.settings import Settings
from shaderlens.target.dialect import DESKTOP_VERSIONS, ES_VERSIONS
from shaderlens.tracing import traced

_CHOICES = ("language", "version", "stage", "target", "dialect")
_OPTION_NAMES = {"version": "default-version"}
_PREVIEW_SECONDS = 120


async def _request(ls: Server, arguments: Sequence[Any]) -> tuple[Document, Result, dict[str, Any]]:
    request = arguments[0] if len(arguments) == 1 and isinstance(arguments[0], dict) else {}
    result = await ls.session.result(str(request.get("uri")))
    if result is None or request.get("emit", "spirv") not in tuple(FORMS):
        raise JsonRpcInvalidParams(
            f"expected the `uri` of an open shader, and any `emit` as one of {', '.join(FORMS)}"
        )
    return ls.session.documents[request["uri"]], result, request


def _units(result: Result) -> list[Analysis]:
    if not result.views:
        raise failure("there is no shader in this file")
    return [
        each.analysis
        for each in result.views
        if each.analysis.source.path == result.views[0].analysis.source.path
    ]


def _first_error(diagnostics: list[Diagnostic]) -> str:
    first, *others = (each for each in diagnostics if each.severity == "error")
    source = first.span.source
    place = f"{os.path.basename(source.path)}:{source.position(first.span.start)[0] + 1}"
    return f"{place}: {first.message}" + (f" (and {len(others)} more)" if others else "")


def _compiled(units: list[Analysis], form: str) -> dict[str, str | bytes]:
    outputs, diagnostics = outputs_of(units, form, Settings())
    if not outputs:
        raise failure(_first_error(diagnostics))
    return outputs


def _write(ls: Server, result: Result, outputs: Mapping[str, str | bytes]) -> list[str]:
    if not ls.settings.is_trusted:
        raise failure("no file is written in a workspace that is not trusted")
    try:
        return write_outputs(ls.session.project, result, outputs)
    except OSError as error:
        raise failure(f"cannot write {error.filename}: {error.strerror}") from None


@command("shaderlens.compile")
async def _compile(ls: Server, *arguments: Any) -> dict[str, Any]:
    document, result, request = await _request(ls, arguments)
    form = request.get("emit", "spirv")
    outputs = _compiled(_units(result), form)
    if form not in BINARY_FORMS:
        return {"text": "\n".join(map(str, outputs.values()))}
    if not document.is_file:
        raise failure("save the shader first: its output is written beside it")
    paths = _write(ls, result, outputs)
    return {"path": paths[0]} | ({"paths": paths} if paths[1:] else {})


@command("shaderlens.view")
async def _view(ls: Server, *arguments: Any) -> dict[str, Any]:
    """A text form, with the line of the source that each of its lines comes from."""
    _, result, request = await _request(ls, arguments)
    lines: list[tuple[str, int | None]] = []
    for unit in _units(result):
        found, diagnostics = traced(unit, request.get("emit", "spirv"), result.source.path)
        if not found and has_errors(diagnostics):
            raise failure(_first_error(diagnostics))
        lines += found
    return {"text": "".join(f"{text}\n" for text, _ in lines), "lines": [line for _, line in lines]}


@feature("shaderlens/status")
async def _status_request(ls: Server, params: Any) -> dict[str, Any]:
    return await _status(
        ls,
        {
            "uri": getattr(params, "uri", None)
            or getattr(getattr(params, "textDocument", None), "uri", None)
        },
    )


@command("shaderlens.status")
async def _status(ls: Server, *arguments: Any) -> dict[str, Any]:
    _, result, _ = await _request(ls, arguments)
    shaders = [
        {topic: {"value": value, "reason": why} for topic, value, why in reasons_of(view)}
        for view in result.views
    ]
    properties: Any = SCHEMA["properties"]
    choices = {name: list(properties[name].get("enum", ())) for name in _CHOICES}
    choices["version"] = [
        *map(str, DESKTOP_VERSIONS),
        "100",
        *(f"{each} es" for each in ES_VERSIONS[1:]),
    ]
    choices["dialect"] = ["none", *result.settings.get("dialects", ()), *builtin_dialects()]
    return {
        "shaders": shaders,
        "choices": choices | {"variant": list(result.settings.get("variants", ()))},
    }


@command("shaderlens.choose")
async def _choose(ls: Server, *arguments: Any) -> dict[str, Any]:
    """For one document, until it is closed. An empty value goes back to what is inferred."""
    document, _, request = await _request(ls, arguments)
    allowed = (await _status(ls, *arguments))["choices"]
    for name, value in request.items():
        if name in allowed and value and value not in allowed[name]:
            raise JsonRpcInvalidParams(f"{name} is none of {', '.join(allowed[name]) or 'any'}")
    document.variant = request.get("variant", document.variant) or ""
    chosen = document.shader.choices | {name: request[name] for name in _CHOICES if name in request}
    document.shader.choices = {name: value for name, value in chosen.items() if value}
    ls.session.restart(document)
    return await _status(ls, *arguments)


@command("shaderlens.precision")
async def _preview(ls: Server, *arguments: Any) -> dict[str, str]:
    """A shader runs only in a child process."""
    document, _, _ = await _request(ls, arguments)
    if not ls.settings.is_trusted:
        raise failure("no shader is run in a workspace that is not trusted")
    given = merged(ls.session.project.defaults, document.shader.choices)
    options = [f"--{_OPTION_NAMES.get(key, key)}={given[key]}" for key in _CHOICES if key in given]
    options += [
        *(f"-D{each}" for each in given.get("defines", ())),
        *(f"-I{each}" for each in given.get("include_paths", ())),
    ]
    words = [
        "-P",
        "-m",
        "shaderlens",
        "precision",
        "--stdin",
        "--format=html",
        f"--variant={document.variant}",
        *options,
        "--",
        document.source.path,
    ]
    try:
        done = await asyncio.to_thread(
            subprocess.run,
            [sys.executable, *words],
            input=document.source.text.encode(errors="replace"),
            capture_output=True,
            timeout=_PREVIEW_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise failure("the preview took too long") from None
    if done.returncode:
        raise failure(done.stderr.decode(errors="replace").strip()[:2000])
    return {"html": done.stdout.decode()}


@feature(types.TEXT_DOCUMENT_DID_SAVE)
async def _saved(ls: Server, params: types.DidSaveTextDocumentParams) -> None:
    session, document = ls.session, ls.session.documents.get(params.text_document.uri)
    if not (document and document.is_file and ls.settings.is_trusted) or is_config(document.key):
        return
    for path in shaders_to_compile(session.project, document.source):
        result = await session.result_of(uri := session.uri_of(Source(path, "")))
        units = _units(result) if result and result.views else []
        is_affected = any(
            document.key in (path_key(each.source.path), *each.preprocessed.consulted)
            for each in units
        )
        if (
            result
            and is_affected
            and any(each.linker.has_entry or has_errors(each.diagnostics) for each in units)
            and units[0].source.path == result.source.path
        ):
            try:
                made = [
                    _compiled(units, form) for form in result.settings.get("compile_on_save", ())
                ]
                outcome: dict[str, Any] = {
                    "paths": [path for outputs in made for path in _write(ls, result, outputs)]
                }
            except JsonRpcException as error:
                outcome = {"error": error.message}
            ls.protocol.notify("shaderlens/compiled", {"uri": uri, **outcome})

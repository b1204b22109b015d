"""The real server, driven as VS Code and Neovim drive it."""

import asyncio
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import pytest_lsp
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities

from rigs.tools import validate
from workload import shader

TEXT = """#version 310 es
precision mediump float;
uniform lowp sampler2D picture;
out vec4 colour;
void main() {
    /* \N{GRINNING FACE}\f\N{LINE SEPARATOR} */ colour = texture(picture, sst);
}
"""
SERVER = [sys.executable, "-m", "shaderlens", "serve", "--stdio"]
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
PROFILES = [("visual-studio-code", "utf-16"), ("neovim", "utf-8"), ("neovim", "utf-32")]


@pytest_lsp.fixture(params=PROFILES, config=ClientServerConfig(server_command=SERVER))
async def client(request, lsp_client: LanguageClient):
    name, lsp_client.encoding = request.param
    capabilities = client_capabilities(name)
    capabilities.general = types.GeneralClientCapabilities(position_encodings=[lsp_client.encoding])
    result = await lsp_client.initialize_session(types.InitializeParams(capabilities=capabilities))
    assert result.capabilities.position_encoding == lsp_client.encoding
    yield
    await lsp_client.shutdown_session()


class Buffer:
    def __init__(self, client, path, text):
        self.client, self.uri, self.text, self.version = client, path.as_uri(), text, 1
        item = types.TextDocumentItem(self.uri, "glsl", self.version, text)
        client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def range_of(self, part):
        codec, width = CODECS[self.client.encoding]
        start = self.text.index(part)
        lines = (self.text[:offset].split("\n") for offset in (start, start + len(part)))
        return types.Range(
            *(types.Position(len(each) - 1, len(each[-1].encode(codec)) // width) for each in lines)
        )

    def replace(self, old, new):
        change = types.TextDocumentContentChangePartial(self.range_of(old), new)
        self.text, self.version = self.text.replace(old, new, 1), self.version + 1
        document = types.VersionedTextDocumentIdentifier(self.version, self.uri)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    async def published(self):
        return await asyncio.wait_for(
            self.client.wait_for_notification("textDocument/publishDiagnostics"), 60
        )

    async def hover(self, part):
        params = types.HoverParams(
            types.TextDocumentIdentifier(self.uri), self.range_of(part).start
        )
        return await self.client.text_document_hover_async(params)

    async def diagnostics(self):
        await self.hover(self.text[0])  # It is answered once the newest text is analysed.
        return list(self.client.diagnostics[self.uri])

    async def compile(self, form):
        params = types.ExecuteCommandParams("shaderlens.compile", [{"uri": self.uri, "emit": form}])
        return await self.client.workspace_execute_command_async(params)


async def test_open_edit_hover_and_compile(client, tmp_path):
    buffer = Buffer(client, tmp_path / "a b#é.frag", TEXT.replace("\n", "\r\n"))
    first = await buffer.published()
    (diagnostic,) = first.diagnostics
    assert (first.version, diagnostic.range) == (1, buffer.range_of("sst"))
    assert (diagnostic.code, diagnostic.message) == (
        "undeclared-identifier",
        "'sst' : undeclared identifier",
    )
    with pytest.raises(JsonRpcException, match="frag:6: 'sst'"):
        await buffer.compile("spirv")
    assert list(tmp_path.iterdir()) == []

    buffer.replace("sst", "colour.xy")
    second = await buffer.published()
    assert (second.version, list(second.diagnostics)) == (2, [])

    hover = await buffer.hover("texture")
    assert hover.range == buffer.range_of("texture")
    assert hover.contents.value == (
        "```glsl\nvec4 texture(sampler2D sampler, vec2 P)\n```\n\nlowp result, operation at mediump"
    )
    assert await buffer.hover("/*") is None

    assert "OpImageSampleImplicitLod" in (await buffer.compile("spirv-asm"))["text"]
    path = Path((await buffer.compile("spirv"))["path"])
    assert path == tmp_path / "a b#é.frag.spv"
    validate(path.read_bytes())

    client.text_document_did_close(
        types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(buffer.uri))
    )
    assert list((await buffer.published()).diagnostics) == []


async def test_superseded_work_is_dropped(client, tmp_path):
    buffer = Buffer(client, tmp_path / "a.frag", shader(5000))
    buffer.replace("void main() {", "void main() { oops;")
    published = await buffer.published()
    assert (published.version, [each.range for each in published.diagnostics]) == (
        2,
        [buffer.range_of("oops")],
    )


async def test_an_unsaved_header_reaches_its_includer(client, tmp_path):
    (tmp_path / "h.glsl").write_text("float a;")
    buffer = Buffer(
        client, tmp_path / "a.frag", '#version 450\n#include "h.glsl"\nvoid main() { a; }'
    )
    assert await buffer.diagnostics() == []
    header = Buffer(client, tmp_path / "h.glsl", "float a = true;")
    (diagnostic,) = await buffer.diagnostics()
    assert diagnostic.range == buffer.range_of('"h.glsl"')
    assert diagnostic.related_information[0].location == types.Location(
        header.uri, header.range_of("true")
    )


async def test_settings_apply_to_open_documents(client, tmp_path):
    buffer = Buffer(client, tmp_path / "a.frag", "#version 450\nvoid main() { SIZE; }")
    assert len(await buffer.diagnostics()) == 1
    settings = {"shaderlens": {"defines": ["SIZE=2"]}}
    client.workspace_did_change_configuration(types.DidChangeConfigurationParams(settings))
    assert await buffer.diagnostics() == []


def test_a_malformed_request_is_answered_and_the_server_ends_with_its_input():
    requests = [
        ("initialize", {"capabilities": {}}),
        ("textDocument/hover", {"position": 1}),
        ("workspace/executeCommand", {"command": "shaderlens.compile", "arguments": []}),
    ]
    bodies = [
        json.dumps({"jsonrpc": "2.0", "id": id, "method": method, "params": params})
        for id, (method, params) in enumerate(requests)
    ]
    stream = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies)
    output = subprocess.run(SERVER, input=stream.encode(), capture_output=True, timeout=60).stdout
    answers = map(json.loads, re.split(rb"(?s)Content-Length.*?\r\n\r\n", output)[1:])
    codes = {answer["id"]: answer.get("error", {}).get("code") for answer in answers}
    assert codes == {0: None, 1: types.ErrorCodes.InvalidParams, 2: types.ErrorCodes.InvalidParams}

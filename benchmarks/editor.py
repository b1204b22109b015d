"""The least that an editor does, over the server's standard input and output."""

from __future__ import annotations

import json
import subprocess
import sys
from typing import Any

_URI = "file:///benchmark.frag"


class Editor:
    def __init__(self) -> None:
        command = [sys.executable, "-m", "shaderlens", "serve"]
        self._server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._version = 0
        self._send(id=0, method="initialize", params={"processId": None, "capabilities": {}})
        self._receive()

    def open(self, text: str) -> list[Any]:
        item = {"uri": _URI, "languageId": "glsl", "version": self._version, "text": text}
        self._send(method="textDocument/didOpen", params={"textDocument": item})
        return self._diagnostics()

    def type(self, line: int, column: int, text: str) -> list[Any]:
        """Returns when the diagnostics of the new text have come."""
        self._version += 1
        position = {"line": line, "character": column}
        change = {"range": {"start": position, "end": position}, "text": text}
        document = {"uri": _URI, "version": self._version}
        params = {"textDocument": document, "contentChanges": [change]}
        self._send(method="textDocument/didChange", params=params)
        return self._diagnostics()

    def close(self) -> None:
        self._server.communicate()

    def _diagnostics(self) -> list[Any]:
        published = self._receive()["params"]
        assert published["version"] == self._version
        return list(published["diagnostics"])

    def _send(self, **message: object) -> None:
        assert self._server.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self._server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._server.stdin.flush()

    def _receive(self) -> Any:
        assert self._server.stdout
        headers = dict(line.split(b": ") for line in iter(self._server.stdout.readline, b"\r\n"))
        return json.loads(self._server.stdout.read(int(headers[b"Content-Length"])))

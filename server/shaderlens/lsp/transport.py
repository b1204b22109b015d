"""Reading messages on a thread of their own, so that edits queue up while an analysis runs."""

from __future__ import annotations

import asyncio
import sys
import threading
from typing import Any, cast

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.io_ import StdoutWriter, run
from pygls.lsp.server import LanguageServer
from pygls.protocol import JsonRPCProtocol

from shaderlens.analysis.stack import on_deep_stack


class _Relay:
    """Stands for the protocol on the reading thread."""

    def __init__(self, protocol: JsonRPCProtocol, loop: asyncio.AbstractEventLoop) -> None:
        self._protocol = protocol
        self._post = loop.call_soon_threadsafe

    def structure_message(self, data: dict[str, Any]) -> Any:
        try:
            return self._protocol.structure_message(data)
        except JsonRpcException as error:
            if "id" in data and "method" in data:  # pygls would leave the request unanswered.
                self._post(
                    self._protocol._send_response, data["id"], None, error.to_response_error()
                )
            raise

    def handle_message(self, message: Any) -> None:
        if isinstance(message, types.DidChangeTextDocumentNotification):
            # pygls takes a tenth of a keystroke's time to find out what kind of message it has.
            self._post(self._protocol.fm.builtin_features[message.method], message.params)
        else:
            self._post(self._protocol.handle_message, message)


def serve_stdio(server: LanguageServer) -> int:
    """Returns when the client goes away. The `exit` notification raises `SystemExit`."""
    server.protocol.set_writer(StdoutWriter(sys.stdout.buffer))
    on_deep_stack(lambda: asyncio.run(_serve(server.protocol)))
    return 1


async def _serve(protocol: JsonRPCProtocol) -> None:
    loop, closed = asyncio.get_running_loop(), asyncio.Event()

    def read() -> None:
        # Not `sys.stdin`: the interpreter would wait for that object's lock as it exits.
        with open(sys.stdin.fileno(), "rb", closefd=False) as stream:
            run(threading.Event(), stream, cast(JsonRPCProtocol, _Relay(protocol, loop)))
        if not loop.is_closed():
            loop.call_soon_threadsafe(closed.set)

    threading.Thread(target=read, daemon=True).start()
    await closed.wait()

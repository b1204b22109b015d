"""The server: which messages it takes, and what it does with each."""

from __future__ import annotations

import gc
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method
from pygls.uris import to_fs_path

from shaderlens import __version__
from shaderlens.analysis.result import Analysis
from shaderlens.ide.hover import hover
from shaderlens.lsp.commands import COMPILE, compile_document
from shaderlens.lsp.conversions import to_diagnostic, to_hover
from shaderlens.lsp.documents import Document
from shaderlens.lsp.positions import to_offset
from shaderlens.lsp.session import Session
from shaderlens.lsp.settings import options_from
from shaderlens.source.files import path_key


class _Protocol(LanguageServerProtocol):
    """Sends the text of documents to our store instead of pygls's."""

    _server: Server

    @lsp_method(types.TEXT_DOCUMENT_DID_OPEN)
    def lsp_text_document__did_open(self, params: types.DidOpenTextDocumentParams) -> None:
        self._server.session.open(Document(params.text_document))

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        server = self._server
        if document := server.session.documents.get(params.text_document.uri):
            document.edit(params.content_changes, server.encoding)
            document.version = params.text_document.version
            server.session.changed(document)

    @lsp_method(types.TEXT_DOCUMENT_DID_CLOSE)
    def lsp_text_document__did_close(self, params: types.DidCloseTextDocumentParams) -> None:
        uri = params.text_document.uri
        self._server.session.close(uri)
        self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("shaderlens", __version__, protocol_cls=_Protocol)
        self.session = Session(self._publish)

    @property
    def encoding(self) -> str:
        return types.PositionEncodingKind(self.server_capabilities.position_encoding).value

    def configure(self, settings: Any) -> None:
        try:
            self.session.configure(options_from(settings, self.workspace.root_path))
        except ValueError as error:
            self.window_show_message(types.ShowMessageParams(types.MessageType.Error, str(error)))

    def _publish(self, document: Document, analysis: Analysis) -> None:
        diagnostics = [
            to_diagnostic(each, document.uri, self.encoding) for each in analysis.diagnostics
        ]
        params = types.PublishDiagnosticsParams(document.uri, diagnostics, document.version)
        self.text_document_publish_diagnostics(params)


def _initialize(ls: Server, params: types.InitializeParams) -> None:
    ls.configure(params.initialization_options)


def _configuration_changed(ls: Server, params: types.DidChangeConfigurationParams) -> None:
    if isinstance(params.settings, dict) and "shaderlens" in params.settings:
        ls.configure(params.settings["shaderlens"])


def _files_changed(ls: Server, params: types.DidChangeWatchedFilesParams) -> None:
    for path in filter(None, (to_fs_path(change.uri) for change in params.changes)):
        ls.session.file_changed(path_key(path))


async def _hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    analysis = await ls.session.analysis(params.text_document.uri)
    found = analysis and hover(analysis, to_offset(analysis.source, params.position, ls.encoding))
    if not found:
        return None
    document = ls.client_capabilities.text_document
    formats = document and document.hover and document.hover.content_format
    return to_hover(found, types.MarkupKind.Markdown in (formats or ()), ls.encoding)


def _compile(ls: Server, *arguments: Any) -> dict[str, str]:
    return compile_document(ls.session, arguments)


def create_server() -> Server:
    server = Server()
    server.feature(types.INITIALIZE)(_initialize)
    server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)(_configuration_changed)
    server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(_files_changed)
    server.feature(types.TEXT_DOCUMENT_HOVER)(_hover)
    server.command(COMPILE)(_compile)
    gc.freeze()  # What the imports made is never garbage, and would slow each full collection.
    return server

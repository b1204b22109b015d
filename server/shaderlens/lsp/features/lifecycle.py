"""Settings, folders and files on disk."""

from __future__ import annotations

import os
from functools import partial
from typing import Any

from lsprotocol import types
from pygls.uris import to_fs_path

from shaderlens.lsp.registry import feature
from shaderlens.lsp.server import Server
from shaderlens.lsp.settings import settings_from
from shaderlens.project.file_names import suffix_of
from shaderlens.project.project import is_config
from shaderlens.source.files import path_key

_WATCHED = (
    "**/*.{glsl,hlsl,hlsli,fx,fxh,h,inc,vert,tesc,tese,geom,frag,comp,task,mesh,"
    "rgen,rint,rahit,rchit,rmiss,rcall,vs,fs,vsh,fsh,toml,json}"
)


def _configure(ls: Server, given: Any) -> None:
    ls.settings = settings_from(
        given, ls.workspace.root_path, partial(ls.tell, type=types.MessageType.Error)
    )
    ls.session.project.defaults = ls.settings.defaults
    _folders_changed(ls, None)


@feature(types.INITIALIZE)
def _initialize(ls: Server, params: types.InitializeParams) -> None:
    _configure(ls, params.initialization_options)


@feature(types.INITIALIZED)
def _initialized(ls: Server, _: types.InitializedParams) -> None:
    if (
        ls.client_has("workspace.did_change_watched_files.dynamic_registration")
        and ls.session.project.roots
    ):
        options = types.DidChangeWatchedFilesRegistrationOptions(
            [types.FileSystemWatcher(_WATCHED)]
        )
        ls.client_register_capability(
            types.RegistrationParams(
                [types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)]
            )
        )


@feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
def _configuration_changed(ls: Server, params: types.DidChangeConfigurationParams) -> None:
    if isinstance(params.settings, dict) and "shaderlens" in params.settings:
        was_trusted = ls.settings.is_trusted
        _configure(ls, params.settings["shaderlens"])
        ls.settings = ls.settings._replace(is_trusted=was_trusted)


@feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
def _folders_changed(ls: Server, _: types.DidChangeWorkspaceFoldersParams | None) -> None:
    folders = [to_fs_path(each.uri) for each in ls.workspace.folders.values()] or [
        ls.workspace.root_path
    ]
    ls.session.project.roots = [os.path.abspath(each) for each in folders if each]
    ls.session.everything_changed()


@feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _files_changed(ls: Server, params: types.DidChangeWatchedFilesParams) -> None:
    paths = [(path, each.type) for each in params.changes if (path := to_fs_path(each.uri))]
    relevant = [
        (path, type)
        for path, type in paths
        if is_config(path) or suffix_of(path) not in ("toml", "json")
    ]
    if any(type != types.FileChangeType.Changed for _, type in relevant):
        ls.session.everything_changed()
        return
    for path, _ in relevant:
        ls.session.file_changed(path_key(path))


@feature(
    types.TEXT_DOCUMENT_DIAGNOSTIC,
    types.DiagnosticOptions(inter_file_dependencies=True, workspace_diagnostics=False),
)
async def _diagnostics(
    ls: Server, params: types.DocumentDiagnosticParams
) -> types.RelatedFullDocumentDiagnosticReport:
    return types.RelatedFullDocumentDiagnosticReport(
        ls.publisher.pulled(await ls.session.result(params.text_document.uri))
    )

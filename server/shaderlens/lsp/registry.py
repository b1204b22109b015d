"""The messages that the server takes. Each module of features adds its own."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException

F = TypeVar("F", bound=Callable[..., Any])
FEATURES: list[tuple[str, object, Callable[..., Any]]] = []
COMMANDS: dict[str, Callable[..., Any]] = {}


def feature(method: str, options: object = None) -> Callable[[F], F]:
    def register(handler: F) -> F:
        FEATURES.append((method, options, handler))
        return handler

    return register


def command(name: str) -> Callable[[F], F]:
    def register(handler: F) -> F:
        COMMANDS[name] = handler
        return handler

    return register


def failure(message: str) -> JsonRpcException:
    return JsonRpcException(message, code=types.LSPErrorCodes.RequestFailed.value)

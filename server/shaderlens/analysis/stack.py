"""Room for the recursion that passes over a deep tree take."""

from __future__ import annotations

import _thread  # `threading` takes longer to import than a small shader takes to check.
import sys
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

_FRAMES = 72_000
"""Twelve for each level of the deepest tree."""
_STACK_BYTES = 255 * 2**20
"""The most that Windows allows. Only what is used takes memory."""
_PATIENCE = 0.2
"""On Windows, Ctrl+C cannot end a wait for a lock."""
_deep_threads: set[int] = set()

sys.setrecursionlimit(max(sys.getrecursionlimit(), _FRAMES))


def on_deep_stack(work: Callable[[], T]) -> T:
    """Compiled code recurses on the C stack, which only a new thread can have enough of."""
    if _thread.get_ident() in _deep_threads:
        return work()
    results: list[T] = []
    errors: list[BaseException] = []
    running = _thread.allocate_lock()

    def run() -> None:
        _deep_threads.add(_thread.get_ident())
        try:
            results.append(work())
        except BaseException as error:
            errors.append(error)
        _deep_threads.remove(_thread.get_ident())
        running.release()

    running.acquire()
    usual = _thread.stack_size(_STACK_BYTES)
    _thread.start_new_thread(run, ())
    _thread.stack_size(usual)
    while not running.acquire(timeout=_PATIENCE):
        pass
    if errors:
        raise errors.pop()
    return results[0]

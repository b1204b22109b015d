"""Room for the recursion that a pass over a deep tree takes."""

from __future__ import annotations

import _thread  # `threading` takes longer to import than a small shader takes to check.
import sys
from collections.abc import Callable
from functools import partial
from typing import Any, Final, TypeVar

T = TypeVar("T")

_FRAMES = 72_000
"""A dozen for each level of the deepest tree that is read."""
_STACK_BYTES = 255 * 2**20
"""The most that Windows allows. Only what is used takes memory."""
_PATIENCE = 0.2
"""On Windows, Ctrl+C cannot end a wait for a lock."""
_LEVELS_ON_A_THREAD: Final = 250
_deep_threads: set[int] = set()

sys.setrecursionlimit(max(sys.getrecursionlimit(), _FRAMES))


class Descent:
    """A pass that has a rule for each kind of node.

    Python 3.12 and 3.13 allow a thread only a few thousand nested calls of compiled rules.
    """

    levels = 0

    def descend(self, rule: Callable[[Any, Any], Any], node: object) -> Any:
        self.levels += 1
        has_room = self.levels % _LEVELS_ON_A_THREAD
        result = rule(self, node) if has_room else _on_new_thread(partial(rule, self, node))
        self.levels -= 1
        return result


def on_deep_stack(work: Callable[[], T]) -> T:
    """Compiled code recurses on the C stack, which only a new thread can have enough of."""
    return work() if _thread.get_ident() in _deep_threads else _on_new_thread(work)


def _on_new_thread(work: Callable[[], T]) -> T:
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

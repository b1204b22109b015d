"""Results that stay valid for as long as what they read does not change."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar

T = TypeVar("T")

# Two, so that a text which stands twice in a file does not evict itself.
_TRACES_KEPT = 2


class Trace(Generic[T]):
    """One run of a computation: what it read, what it wrote and what it returned."""

    result: T

    def __init__(self) -> None:
        self.found: dict[str, object] = {}
        self.absent: set[str] = set()
        self.writes: dict[str, object] = {}


Memo = list[Trace[T]]


class Environment:
    """The names in force at one point of a pass over a file.

    A remembered computation must reach shared state only through `get` and `set`, and must
    never mutate a value that it got. That is all it takes for a replay to equal a fresh run.
    """

    def __init__(self, values: dict[str, Any]) -> None:
        self.values = values
        self._items = values.items()
        self._keys = values.keys()
        self._trace: Trace[Any] = Trace()

    def get(self, key: str) -> Any:
        value = self.values.get(key)
        trace = self._trace
        if key not in trace.writes:
            if key in self.values:
                trace.found[key] = value
            else:
                trace.absent.add(key)
        return value

    def set(self, key: str, value: object) -> None:
        self.values[key] = self._trace.writes[key] = value

    def has_any(self, keys: Iterable[str]) -> bool:
        """`get` for many keys at once, for a computation that writes nothing."""
        keys = frozenset(keys)
        present = self._keys & keys
        self._trace.absent |= keys - present
        return any(self.get(key) is not None for key in present)

    def recall(self, memo: Memo[T]) -> Trace[T] | None:
        """Replays a remembered run whose reads all still hold, if there is one."""
        for trace in memo:
            if trace.found.items() <= self._items and self._keys.isdisjoint(trace.absent):
                if trace.writes:
                    self.values.update(trace.writes)
                return trace
        return None

    def record(self, memo: Memo[T], compute: Callable[..., T], *arguments: object) -> Trace[T]:
        trace: Trace[T] = Trace()
        self._trace = trace
        try:
            trace.result = compute(*arguments)
        finally:
            self._trace = Trace()
        memo[:] = [trace, *memo[: _TRACES_KEPT - 1]]
        return trace

"""How the emitter says that it cannot compile something that the checker accepted."""

from __future__ import annotations


class UnsupportedError(Exception):
    """Its text completes "cannot compile …". The statement being emitted says where."""

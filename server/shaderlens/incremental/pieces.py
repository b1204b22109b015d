"""Cutting a text into pieces again after an edit, looking only near the edit."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol, TypeVar


class Piece(Protocol):
    text: str


P = TypeVar("P", bound=Piece)


def recut(
    old: list[P], text: str, find_end: Callable[[str, int], int], make: Callable[[str], P]
) -> list[P]:
    """Returns the pieces of `text`. One whose text is unchanged is the same object as before.

    `find_end` gives the end of the piece that starts at an offset. It must not look behind that
    offset, nor past the end of the next piece.
    """
    position = kept = 0
    starts_with, ends_with = text.startswith, text.endswith
    for piece in old:
        if not starts_with(own := piece.text, position):
            break
        position += len(own)
        kept += 1
    if kept == len(old) and position == len(text):
        return old
    if kept:  # The edit may have moved the end of the piece before it.
        kept -= 1
        position -= len(old[kept].text)

    tail: dict[int, int] = {len(text): len(old)}
    start, index = len(text), len(old)
    while index > kept and ends_with(own := old[index - 1].text, position, start):
        index -= 1
        start -= len(own)
        tail[start] = index

    displaced = {piece.text: piece for piece in old[kept:index]}
    pieces = old[:kept]
    while position not in tail:
        end = find_end(text, position)
        piece_text = text[position:end]
        pieces.append(displaced.pop(piece_text, None) or make(piece_text))
        position = end
    return pieces + old[tail[position] :]

"""Textures, as `sampling.glsl` reads them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shaderlens.llvm.images import ARRAYED, CUBE, shape_of
from shaderlens.llvm.types import Ty
from shaderlens.runtime import defaults
from shaderlens.runtime.errors import RunError
from shaderlens.runtime.machine import Machine

_ROWS_PER_TEXTURE = 17
_MOST_TEXELS = 2**27
_Texels = NDArray[Any]


class Texture(NamedTuple):
    """`data` is height by width, then any channels. Slices, layers or faces come before those."""

    data: ArrayLike
    wrap: Literal["repeat", "clamp"] = "repeat"
    filter: Literal["linear", "nearest"] = "linear"


def _volume(name: str, data: ArrayLike, shape: int, is_integer: bool) -> _Texels:
    """Slices of rows of texels with 4 channels."""
    given = np.asarray(data)
    axes = (2 if shape & CUBE else shape & 3) + bool(shape & (CUBE | ARRAYED))
    if (
        axes == given.ndim == 3
        and shape & 3 > 1
        and given.shape[2] == 4
        and len(given) % given.shape[1] == 0
    ):
        given = given.reshape(-1, given.shape[1], *given.shape[1:])  # Squares, one above another.
    given = given[..., None] if given.ndim == axes else given
    if (
        given.ndim != axes + 1
        or not given.size
        or given.shape[-1] > 4
        or (shape & CUBE and len(given) % 6)
    ):
        raise RunError(
            f"{name} takes {axes} dimensions, then up to 4 channels"
            + "; and 6 faces" * bool(shape & CUBE)
        )
    if given.dtype == np.uint8 and not is_integer:
        given = given / np.float32(255)
    texels = np.zeros((*given.shape[:-1], 4), np.int32 if is_integer else np.float32)
    texels[..., 3], texels[..., : given.shape[-1]] = 1, given
    return texels.reshape(-1, 1 if shape & 3 == 1 else given.shape[-3], given.shape[-2], 4)


def _halved(texels: _Texels, axes: Sequence[int]) -> _Texels:
    for axis in (each for each in axes if texels.shape[each] > 1):
        pairs = (
            np.take(texels, range(first, texels.shape[axis] // 2 * 2, 2), axis)
            for first in range(2)
        )
        texels = np.add(*pairs) / 2
    return texels


class TextureStore:
    def __init__(self) -> None:
        self._levels: list[_Texels] = []
        self._rows: list[Sequence[int]] = []
        self._images: list[tuple[_Texels, int, int, bool]] = []
        self._size = 0
        self._texels = np.zeros((0, 4), np.float32)

    def add(
        self, name: str, handle: Ty, given: Texture | ArrayLike | None, is_integer: bool
    ) -> int:
        """Gives its number. What a shader writes goes back into the array that was given."""
        shape, is_image = shape_of(handle), handle.operands[5] == 2
        texture = (
            given
            if isinstance(given, Texture)
            else Texture(self._pattern(shape, is_integer) if given is None else given)
        )
        levels = [_volume(name, texture.data, shape, is_integer)]
        axes = (0, 1, 2) if shape == 3 else (1, 2)
        while (
            not (is_integer or is_image)
            and max(levels[-1].shape[each] for each in axes) > 1
            and len(levels) < _ROWS_PER_TEXTURE - 1
        ):
            levels.append(_halved(levels[-1], axes))
        if is_image and isinstance(texture.data, np.ndarray) and texture.data.flags.writeable:
            self._images.append((texture.data, self._size, levels[0].size // 4, is_integer))
        rows: list[Sequence[int]] = [
            (
                len(levels),
                (texture.wrap == "clamp") + 2 * (is_integer or texture.filter == "nearest"),
                0,
                0,
            )
        ]
        for level in levels:
            rows.append((*level.shape[2::-1], self._size))
            self._levels.append(level.reshape(-1, 4).view(np.float32))
            self._size += len(self._levels[-1])
        if self._size > _MOST_TEXELS:
            raise RunError(f"the textures have more than {_MOST_TEXELS:,} texels")
        self._rows += rows + [(0, 0, 0, 0)] * (_ROWS_PER_TEXTURE - len(rows))
        return len(self._rows) // _ROWS_PER_TEXTURE - 1

    @staticmethod
    def _pattern(shape: int, is_integer: bool) -> _Texels:
        slices = 6 if shape & CUBE else 64 if shape == 3 else 4 if shape & ARRAYED else 1
        texels = defaults.chequerboard(64, slices) * (255 if is_integer else 1)
        texels = texels[:, 0] if shape & 3 == 1 else texels
        return texels[0] if slices == 1 else texels

    def bind(self, machine: Machine) -> None:
        if self._levels:
            self._texels = np.concatenate(self._levels)
            machine.bind("shaderlens.Texels", [self._texels.view(np.uint8)])
            machine.bind("shaderlens.Table", [np.array(self._rows, np.int32).view(np.uint8)])

    def write_back(self) -> None:
        for array, start, count, is_integer in self._images:
            texels = self._texels[start : start + count, : array.size // count]
            values = (
                texels.view(np.int32)
                if is_integer
                else np.round(texels.clip(0, 1) * 255)
                if array.dtype == np.uint8
                else texels
            )
            array[...] = values.reshape(array.shape)

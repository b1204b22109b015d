"""The numbers in a variable, by name, and where each is in memory."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shaderlens.llvm.reader import innermost
from shaderlens.llvm.types import MatrixLayout, Ty, step_of
from shaderlens.runtime.errors import RunError

_MOST_FIELDS = 65_536


class Field(NamedTuple):
    """A scalar, vector or matrix, or an array of them."""

    name: str
    type: Ty
    offsets: NDArray[np.int64]
    """Of each number. A matrix is indexed as its language does."""
    builtin: str = ""

    @property
    def dtype(self) -> np.dtype[Any]:
        scalar = innermost(self.type).scalar
        return np.dtype({"float": "f", "int": "i"}.get(scalar.sort, "u") + str(scalar.size))

    def _places(self) -> NDArray[np.int64]:
        return (self.offsets.reshape(-1, 1) + np.arange(self.dtype.itemsize)).ravel()

    def put(self, rows: NDArray[np.uint8], value: ArrayLike) -> None:
        """Into each row of bytes. `value` has its numbers, or has them for each row."""
        with np.errstate(all="ignore"):
            numbers = np.asarray(value).astype(self.dtype)
        rows[:, self._span()] = np.ascontiguousarray(numbers.reshape(-1, self.offsets.size)).view(
            np.uint8
        )

    def get(self, rows: NDArray[np.uint8]) -> NDArray[Any]:
        numbers = (
            np.ascontiguousarray(rows[:, self._span()])
            .view(self.dtype)
            .reshape(-1, *self.offsets.shape)
        )
        return numbers != 0 if innermost(self.type).scalar.sort == "bool" else numbers

    def _span(self) -> slice | NDArray[np.int64]:
        """A slice is far quicker, and usually possible."""
        places = self._places()
        return slice(places[0], places[-1] + 1) if (np.diff(places) == 1).all() else places

    def checked(self, value: ArrayLike) -> NDArray[Any]:
        """One number stands for all of them."""
        numbers = np.asarray(value)
        if numbers.size not in (1, self.offsets.size) or numbers.dtype.kind not in "biuf":
            raise RunError(
                f"{self.name} is {self.type.name}, and takes {self.offsets.size} numbers"
            )
        return np.broadcast_to(numbers.ravel(), self.offsets.size)


def fields_of(
    name: str, type: Ty, start: int = 0, matrix: MatrixLayout | None = None, builtin: str = ""
) -> Iterator[Field]:
    if type.sort == "struct":
        for each in type.members:
            yield from fields_of(
                f"{name}.{each.name}".lstrip("."), each.type, start + each.offset, each.matrix
            )
    elif innermost(type).sort == "struct":
        for index in range(min(type.count, _MOST_FIELDS)):
            yield from fields_of(
                f"{name}[{index}]", type.element, start + index * type.stride, matrix
            )
    elif type.size and innermost(type).sort != "handle":
        offsets = np.array(start, np.int64)
        part = type
        while part.count:
            offsets = offsets[..., None] + np.arange(part.count) * step_of(
                part, matrix or MatrixLayout()
            )
            part = part.element
        yield Field(name, type, offsets, builtin)

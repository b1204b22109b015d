"""What an input or a uniform is when nothing sets it. Its name and type decide."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shaderlens.llvm.reader import innermost
from shaderlens.runtime.fields import Field

_Numbers = NDArray[Any]


def uniform_default(field: Field, width: int, height: int) -> _Numbers:
    name, type = field.name.rpartition(".")[2].lower(), innermost(field.type)
    if type.sort == "matrix":
        return np.broadcast_to(np.eye(type.count, type.element.count), field.offsets.shape)
    size = (width, height, 1, 1) if type.count == 3 else (width, height, 1 / width, 1 / height)
    by_name = {
        "texel|pixelsize|inv.*(size|res)|rcp": (1 / width, 1 / height, width, height),
        "resolution|viewport|screen|dimensions|^u?_?res$|.size$": size if type.count else (width,),
        "mouse": (width / 2, height / 2, 0, 0),
        "aspect|ratio": (width / height,) * 4,
        "width": (width,) * 4,
        "height": (height,) * 4,
        "frame|offset": (0,) * 4,
        "time|scale|colou?r|tint": (1,) * 4,
    }
    usual = (0.5 if type.scalar.sort == "float" else 1,) * 4
    numbers = next((each for pattern, each in by_name.items() if re.search(pattern, name)), usual)
    return np.broadcast_to(
        np.resize(numbers, type.count or 1), (*field.offsets.shape, 1)[: field.offsets.ndim or 1]
    )


def input_default(field: Field, x: _Numbers, y: _Numbers, width: int, height: int) -> _Numbers:
    """`x` and `y` are the centres of the pixels."""
    name, type, u, v = field.name.lower(), innermost(field.type), x / width, y / height
    columns: Sequence[Any]
    if field.builtin == "FragCoord":
        columns = x, y, 0.5, 1
    elif field.builtin == "SamplePosition":
        columns = 0.5, 0.5
    elif type.scalar.sort != "float":
        columns = [field.builtin in ("FrontFacing", "SampleMask")]
    elif re.search("normal|tangent", name):
        columns = (2 * u - 1, 2 * v - 1, 1, 1) if "normal" in name else (1, 0, 0, 1)
    else:
        columns = u, v, 0.5 * bool(re.search("col", name)), 1
    result = np.empty((len(x), field.offsets.size), field.dtype)
    for at in range(field.offsets.size):
        result[:, at] = columns[at % (type.count or 1) % len(columns)]
    return result


def chequerboard(side: int, slices: int) -> NDArray[np.float32]:
    """A chequerboard over ramps: red along x, green along y, and blue through the slices."""
    z, y, x = np.meshgrid(
        *((np.arange(each) + 0.5) / each for each in (slices, side, side)), indexing="ij"
    )
    shade = np.where((np.floor(8 * x) + np.floor(8 * y)) % 2, 1.0, 0.6)
    return np.stack([x * shade, y * shade, z * shade, np.ones_like(x)], -1).astype(np.float32)

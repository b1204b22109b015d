"""Image instructions, as calls of the few functions that `docs/llvm.md` lists."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any

from shaderlens.llvm.code import Val
from shaderlens.llvm.types import F32, I32, NOTHING, Ty, number, vector
from shaderlens.spirv.module import Enum

VEC4, IVEC4 = vector(F32, 4), vector(I32, 4)
CUBE, ARRAYED = 4, 8
"""A shape is its number of axes, plus these."""
_AXES = {"1D": 1, "Buffer": 1, "3D": 3, "Cube": 3 + CUBE}
_WITH_OPERANDS = {
    "Bias": 1,
    "Lod": 1,
    "Grad": 2,
    "ConstOffset": 1,
    "Offset": 1,
    "ConstOffsets": 1,
    "Sample": 1,
    "MinLod": 1,
}
_NAME = re.compile(
    r"OpImage(?:Sample(Proj)?(Dref)?(?:Im|Ex)plicitLod|(Dref)?Gather|Fetch|Read|Write|Query(?:Size|SizeLod|Levels|Lod))"
)
Derivatives = Callable[[Val], tuple[Val, Val]]


def is_handled(name: str) -> bool:
    return bool(_NAME.fullmatch(name))


def shape_of(handle: Ty) -> int:
    _, dimension, _, is_arrayed, *_ = handle.operands
    assert isinstance(dimension, Enum)
    return _AXES.get(dimension.name, 2) + ARRAYED * bool(is_arrayed)


def widened(value: Val) -> Val:
    return value.converted(F32 if value.type.scalar.sort == "float" else I32).shuffled(range(4))


class ImageAccess:
    def __init__(self, derivatives: Derivatives, image: Val, rest: Sequence[Any]) -> None:
        self._code = code = image.code
        self._derivatives = derivatives
        self._shape = shape_of(image.type)
        self._start = image, code.constant(self._shape, I32)
        cut = next((at for at, each in enumerate(rest) if isinstance(each, Enum)), len(rest))
        self._given, extra = rest[:cut], iter(rest[cut + 1 :])
        names = rest[cut].name.split("|") if rest[cut:] else ()
        self._options = {
            name.removeprefix("Const"): list(islice(extra, _WITH_OPERANDS[name]))
            for name in names
            if name in _WITH_OPERANDS
        }

    def _call(self, type: Ty, name: str, *arguments: Val) -> Val:
        return self._code.external(type, f"shaderlens.{name}", *self._start, *arguments)

    def _option(self, name: str, type: Ty) -> Val:
        if name not in self._options:
            return self._code.constant(None, type)
        value: Val = self._options[name][0]
        return widened(value) if type.count else value.converted(type)

    def result(self, name: str, type: Ty) -> Val | None:
        if "Query" in name:
            return self._query(name.removeprefix("OpImageQuery"), type)
        position = widened(self._given[0])
        if name == "OpImageWrite":
            self._call(
                NOTHING,
                "write",
                position,
                self._option("Sample", I32),
                widened(self._given[1]).cast("bitcast", VEC4),
            )
            return None
        if name in ("OpImageFetch", "OpImageRead"):
            level = self._option("Sample" if "Sample" in self._options else "Lod", I32)
            texel = self._call(VEC4, "fetch", position + self._option("Offset", IVEC4), level)
        else:
            texel = (
                self._gather(position, "Dref" in name)
                if "Gather" in name
                else self._sample(position, name)
            )
        texel = (
            texel
            if type.scalar.sort == "float"
            else texel.cast("bitcast", vector(number(type.scalar.sort), 4))
        )
        return texel.shuffled(range(type.count or 1)).converted(type.scalar)

    def _level(self, position: Val) -> Val:
        slopes = (
            map(widened, self._options["Grad"])
            if "Grad" in self._options
            else self._derivatives(position)
        )
        return self._call(F32, "level", position, *slopes)

    def _sample(self, position: Val, name: str) -> Val:
        reference = self._given[1].converted(F32) if "Dref" in name else None
        if "Proj" in name:
            divisor = position[self._shape % CUBE]
            position, reference = position / divisor, reference and reference / divisor
        level = self._option("Lod", F32) if "Lod" in self._options else self._level(position)
        level = level + self._option("Bias", F32) if "Bias" in self._options else level
        level = level.most(self._option("MinLod", F32)) if "MinLod" in self._options else level
        arguments = position, level, self._option("Offset", IVEC4)
        return (
            self._call(VEC4, "compare", *arguments, reference)
            if reference
            else self._call(VEC4, "sample", *arguments)
        )

    def _gather(self, position: Val, is_comparing: bool) -> Val:
        component = self._code.constant(0, I32) if is_comparing else self._given[1]
        if "Offsets" in self._options:
            corners = [
                self._call(VEC4, "gather", position, widened(each), component)[3]
                for each in self._options["Offsets"][0].parts()
            ]
            texel = self._code.compose(VEC4, corners)
        else:
            texel = self._call(VEC4, "gather", position, self._option("Offset", IVEC4), component)
        return (
            texel.test(">=", self._given[1].converted(F32)).choose(texel.fitted(1), 0)
            if is_comparing
            else texel
        )

    def _query(self, what: str, type: Ty) -> Val:
        level = self._given[0].converted(I32) if what == "SizeLod" else self._code.constant(0, I32)
        sizes = self._call(IVEC4, "size", level)
        if what == "Lod":
            computed = self._level(widened(self._given[0]))
            return self._code.compose(
                vector(F32, 2), [computed.most(0).least((sizes[3] - 1).converted(F32)), computed]
            ).converted(type.scalar)
        return sizes[3] if what == "Levels" else sizes.shuffled(range(type.count or 1))

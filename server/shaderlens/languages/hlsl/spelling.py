"""Declarations as HLSL writes them."""

from __future__ import annotations

import re

from shaderlens.languages.hlsl.objects import Patch
from shaderlens.model.spelling import Spelling
from shaderlens.model.symbols import Function, Qualifiers
from shaderlens.model.types import ERROR, Numeric, Type, dimensions

_STORAGE = {"global": "static", "shared": "groupshared"}


class HlslSpelling(Spelling):
    writes_precision = False

    def declaration(self, name: str, type: Type, qualifiers: Qualifiers) -> str:
        storage, _, flags, layout = qualifiers
        sizes = "".join(
            f"[{each.length or ''}]" for each in dimensions(type) if not isinstance(each, Patch)
        )
        words = [
            _STORAGE.get(storage, ""),
            *self._flags(flags - {"atomic"}),
            layout.get("matrix", "") * type.base.is_matrix,
            type.base.name if sizes else type.name,
        ]
        text = " ".join(filter(None, [*words, name])) + sizes
        if "semantic" in layout:
            text += f" : {layout['semantic']}"
        if "register" in layout and "binding" in layout:
            space = f", space{layout['set']}" if layout.get("set") else ""
            text += f" : register({layout['register']}{layout['binding']}{space})"
        if "bits" in layout:
            text += f" : {layout['bits']}"
        default = layout.get("default")
        if default and default.value and isinstance(type, Numeric):
            text += f" = {self.constant(type, default.value)}"
        return text

    def prototype(self, function: Function) -> str:
        return re.sub(r"<\?\d+>", "", super().prototype(function)).replace(ERROR.name, "auto")

"""A preview as text, as JSON and as a page."""

from __future__ import annotations

import base64
import html
import os
import string
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shaderlens.runtime.pictures import to_png
from shaderlens.runtime.preview import VISIBLE, Preview
from shaderlens.runtime.suggesting import Suggestion
from shaderlens.source.text import Source
from shaderlens.target.tables import read_table

_LINES_SHOWN = 10
_GAIN = 8
_SUMMARY = (
    "{differing_pixels:.1%} of the pixels differ visibly, by up to {max_error:.3f}.",
    "Lines that overflow: {overflowing_lines}."
    " Pixels with a NaN: {nan_pixels}; with an infinity: {infinite_pixels}.",
)


def figures(found: Preview) -> dict[str, Any]:
    lines = [
        {
            "path": each.source.path,
            "line": each.line + 1,
            "error": each.error,
            "overflows": each.overflows,
        }
        for each in found.lines
    ]
    return {
        "differing_pixels": found.share,
        "mean_error": float(found.difference.mean()),
        "max_error": float(found.difference.max()),
        "infinite_pixels": found.new_pixels(np.isinf),
        "nan_pixels": found.new_pixels(np.isnan),
        "overflowing_lines": sum(each.overflows for each in found.lines),
        "lines": lines,
    }


def summary(found: Preview) -> list[str]:
    return [each.format(**figures(found)) for each in _SUMMARY] + [
        "Nothing in it has reduced precision."
    ] * (not found.lines)


def as_text(found: Preview) -> list[str]:
    worst = [each for each in found.lines[:_LINES_SHOWN] if each.error >= 5e-5 or each.overflows]
    rows = (
        f"{each.error:8.4f}  {each.source.path}:{each.line + 1}: "
        + each.source.line(each.line).strip()[:100]
        + "  (overflows)" * each.overflows
        for each in worst
    )
    return [*summary(found), *["", "   Error  Line"] * bool(worst), *rows]


def as_html(found: Preview, source: Source, suggestion: Suggestion | None) -> str:
    def picture(pixels: NDArray[Any]) -> str:
        return base64.b64encode(to_png(pixels[..., :3])).decode()

    def row(source: Source, number: int, label: str) -> str:
        own = ranked.get((source, number))
        heat = own.error / max(found.lines[0].error, VISIBLE) if own else 0
        error = f"{own.error:.4f}" + " overflows" * own.overflows if own else ""
        place = f'data-path="{html.escape(os.path.abspath(source.path))}" data-line="{number + 1}"'
        link = f'<a href="#L{number + 1}" {place}>{html.escape(label)}</a>'
        cells = (f"<td>{each}</td>" for each in (link, error, html.escape(source.line(number))))
        anchor = f' id="L{number + 1}"' * label.isdigit()
        return f'<tr class="heat{round(4 * heat)}"{anchor}>{"".join(cells)}</tr>'

    ranked = {(each.source, each.line): each for each in found.lines}
    worst = (each for each in found.lines[:_LINES_SHOWN] if each.error)
    return string.Template(read_table(__file__, "report.html")).substitute(
        name=html.escape(os.path.basename(source.path)),
        summary=" ".join(summary(found)),
        full=picture(found.full),
        reduced=picture(found.reduced),
        difference=picture(np.repeat(found.difference[..., None] * _GAIN, 3, -1)),
        gain=_GAIN,
        worst="\n".join(
            row(each.source, each.line, f"{os.path.basename(each.source.path)}:{each.line + 1}")
            for each in worst
        ),
        source="\n".join(
            row(source, number, str(number + 1)) for number in range(len(source.lines()))
        ),
        patch=f"<h2>Suggested patch</h2><pre>{html.escape(suggestion.patch)}</pre>"
        if suggestion and suggestion.patch
        else "",
    )

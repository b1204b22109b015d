"""`shaderlens explain`."""

from argparse import Namespace
from textwrap import fill

from shaderlens.cli.main import CLEAN, complain
from shaderlens.diagnostics.explanations import explanations
from shaderlens.diagnostics.suggest import did_you_mean

_WIDTH = 100


def run(arguments: Namespace) -> int:
    known, wanted = explanations(), arguments.code
    if wanted and wanted not in known:
        return complain(
            f"{wanted}: there is no such code;"
            f" {did_you_mean(wanted, known) or 'leave it out to see all'}"
        )
    sections = (
        []
        if wanted
        else [
            "# Diagnostics",
            "This page is the output of `shaderlens explain`. Each example is a part of"
            " a GLSL fragment shader\nof version 450, unless it says otherwise.",
        ]
    )
    for code, explanation in known.items():
        text, example = explanation
        if wanted in (None, code):
            sections += [
                f"## {code}",
                fill(text, _WIDTH),
                *([f"```{explanation.language}\n{example}\n```"] if example else []),
            ]
    print("\n\n".join(sections))
    return CLEAN

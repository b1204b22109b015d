"""Our results as the protocol's types."""

from __future__ import annotations

from lsprotocol import types
from pygls.uris import from_fs_path

from shaderlens.diagnostics.diagnostic import Diagnostic
from shaderlens.ide.hover import Hover
from shaderlens.lsp.positions import to_range
from shaderlens.source.text import Span

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "hint": types.DiagnosticSeverity.Hint,
}


def to_diagnostic(diagnostic: Diagnostic, uri: str, encoding: str) -> types.Diagnostic:
    """A problem in an included file is shown on the `#include` line, with a link to it."""
    code, severity, message, span, help, includes, _, others = diagnostic
    main = (includes[0] if includes else span).source

    def related(at: Span, note: str) -> types.DiagnosticRelatedInformation:
        own = (at.source is not main and from_fs_path(at.source.path)) or uri
        return types.DiagnosticRelatedInformation(types.Location(own, to_range(at, encoding)), note)

    notes = [related(each, "included from here") for each in includes[1:]]
    notes += [related(span, "in this included file")] if includes else []
    notes += [related(*note) for note in others]
    notes += [related(span, help)] if help else []
    return types.Diagnostic(
        range=to_range(includes[0] if includes else span, encoding),
        message=message,
        severity=_SEVERITIES[severity],
        code=code.value,
        source="shaderlens",
        related_information=notes or None,
    )


def to_hover(hover: Hover, takes_markdown: bool, encoding: str) -> types.Hover:
    kind = types.MarkupKind.Markdown if takes_markdown else types.MarkupKind.PlainText
    code = f"```glsl\n{hover.code}\n```" if takes_markdown else hover.code
    content = types.MarkupContent(kind, "\n\n".join([code, *hover.notes]))
    return types.Hover(content, to_range(hover.span, encoding))

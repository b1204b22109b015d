"""`shaderlens serve`."""

from argparse import Namespace

from shaderlens.lsp.setup import create_server
from shaderlens.lsp.transport import serve_stdio


def run(_: Namespace) -> int:
    return serve_stdio(create_server())

"""Setting up the process, for both programs."""

import gc
import io
import sys


def prepare_process() -> None:
    # Analysis makes many objects and frees few, so frequent collections only cost time.
    gc.set_threshold(100_000, 20, 20)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")

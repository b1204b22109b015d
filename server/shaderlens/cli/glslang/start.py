"""The process of `shaderlens-glslang`, which builds start once for each shader."""

import gc
import os
import sys


def start() -> None:
    """Nothing is collected or torn down: that would be a sixth of a usual compile."""
    gc.disable()
    from shaderlens.cli.glslang.main import main

    status = main()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)

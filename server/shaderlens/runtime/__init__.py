"""Running shaders on the CPU. `docs/running.md` has examples."""

try:
    from shaderlens.runtime.api import Shader, Texture, load
    from shaderlens.runtime.errors import RunError
except ModuleNotFoundError as error:
    from shaderlens.llvm.output import MISSING

    raise ImportError(f"{error.name}: {MISSING}") from None

__all__ = ["RunError", "Shader", "Texture", "load"]

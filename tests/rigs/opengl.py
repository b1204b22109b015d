"""Drawing GLSL source with Mesa's OpenGL.

It runs in a process of its own, because that driver and lavapipe cannot share one.
"""

import json
import math
import subprocess
import sys
from array import array

import pytest

_NO_DRIVER = 77


def draw(vertex, fragment, size, uniforms, texels):
    """As `device.draw` does. `uniforms` has a flat list of numbers for each name."""
    job = json.dumps([vertex, fragment, size, uniforms, texels])
    done = subprocess.run([sys.executable, __file__], input=job, capture_output=True, text=True)
    if done.returncode == _NO_DRIVER:
        pytest.skip("Mesa's OpenGL is not installed")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def _draw(vertex, fragment, size, uniforms, texels):
    import moderngl

    try:
        context = moderngl.create_context(standalone=True, backend="egl")
    except Exception:
        sys.exit(_NO_DRIVER)
    program = context.program(vertex_shader=vertex, fragment_shader=fragment)
    for name, numbers in uniforms.items():
        if name in program:
            program[name].write(array("f" if isinstance(numbers[0], float) else "i", numbers))
    side = math.isqrt(len(texels) // 4)
    context.texture((side, side), 4, array("f", texels), dtype="f4").use()
    target = context.framebuffer(context.renderbuffer((size, size), dtype="f4"))
    target.use()
    target.clear()
    corners = context.buffer(array("f", [-1, -1, 3, -1, -1, 3]))
    context.vertex_array(program, [(corners, "2f", "corner")]).render()
    return list(array("f", target.read(components=4, dtype="f4")))


if __name__ == "__main__":
    json.dump(_draw(*json.load(sys.stdin)), sys.stdout)

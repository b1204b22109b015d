"""Draws a Shadertoy shader with Mesa, with no cache of shaders: FILE SIZE OUTPUT."""

import os
import sys
from array import array
from pathlib import Path

import moderngl
from PIL import Image

_VERTEX = "#version 330\nin vec2 corner; void main() { gl_Position = vec4(corner, 0, 1); }"
_FRAGMENT = """#version 330
const float iTime = 1.0; const vec3 iResolution = vec3({size}, {size}, 1); out vec4 result;
{text}
void main() {{ mainImage(result, gl_FragCoord.xy); }}"""

if __name__ == "__main__":
    os.environ["MESA_SHADER_CACHE_DISABLE"] = "true"
    text, size = Path(sys.argv[1]).read_text(), int(sys.argv[2])
    context = moderngl.create_context(standalone=True, backend="egl")  # type: ignore[arg-type]
    program = context.program(_VERTEX, _FRAGMENT.format(size=size, text=text))
    target = context.simple_framebuffer((size, size))
    target.use()
    corners = context.buffer(array("f", [-1, -1, 3, -1, -1, 3]))
    context.vertex_array(program, [(corners, "2f", "corner")]).render()
    picture = Image.frombytes("RGB", (size, size), target.read(), "raw", "RGB", 0, -1)
    picture.save(sys.argv[3], compress_level=1)

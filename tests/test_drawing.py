"""An OpenGL program, compiled for Vulkan, draws what Mesa's OpenGL draws from its source."""

import math
import random
from array import array

import pytest

from rigs import device, opengl
from rigs.shaders import modules
from shaderlens.spirv.reflection import reflect
from shaderlens.spirv.writers import to_binary

SIZE = 16
TEXELS = [random.Random(index).random() for index in range(4 * 8 * 8)]
UNIFORMS = {
    "scale": [0.75],
    "tint": [0.9, 0.5, 0.25],
    "count": [3],
    "weights": [0.5, 0.3, 0.2],
    "turn": [0.8, 0.6, 0.0, -0.6, 0.8, 0.0, 0.1, 0.2, 1.0],
    "layer.gain": [1.0, 2.0],
}
# The stages declare their uniforms and varyings in different orders.
VERTEX = """ATTRIBUTE vec2 corner; uniform mat3 turn; uniform float scale;
OUT float unused; OUT vec2 uv; OUT vec3 shade;
void main() {
    uv = (turn * vec3(corner, 1.0)).xy * scale;
    shade = vec3(corner, scale);
    gl_Position = vec4(corner, 0.0, 1.0);
}"""
HEADER = """IN vec3 shade; IN vec2 uv;
uniform vec3 tint; uniform float weights[3]; uniform int count; uniform float scale;
uniform sampler2D image; struct Layer { sampler2D map; vec2 gain; }; uniform Layer layer;
vec4 sampled(Layer one, vec2 at) { return TEXTURE(one.map, at * one.gain); }
"""
OLD = (
    "#define ATTRIBUTE attribute\n#define IN varying\n#define OUT varying\n#define TEXTURE"
    " texture2D\n"
)
NEW = "#define ATTRIBUTE in\n#define IN in\n#define OUT out\n#define TEXTURE texture\n"
ES = "precision highp float; precision highp sampler2D; precision highp int;\n"
BODIES = [
    "c = vec4(shade * tint, gl_FragCoord.x / 16.0 + gl_FragCoord.y * scale);",
    "for (int i = 0; i < 3; i++) if (i < count) c += weights[i] * TEXTURE(image, uv +"
    " float(i) / 8.0);",
    "if (length(shade.xy) > 0.8) discard; c = sampled(layer, uv).bgra;",
    "c.xy = mod(uv * 3.0, 0.7) * mat2(tint, 1.0); c.zw = gl_FrontFacing ?"
    " smoothstep(0.0, 1.0, uv) : uv;",
]


def default_block(block):
    data = bytearray(block["size"])

    def fill(prefix, members, start):
        for member in members:
            name, offset = prefix + member["name"], start + member["offset"]
            fill(f"{name}.", member.get("members", ()), offset)
            numbers, stride = (
                UNIFORMS.get(name, []),
                member.get("array_stride") or member.get("matrix_stride", 0),
            )
            run = 1 if "array" in member else math.isqrt(len(numbers)) if stride else len(numbers)
            for index, number in enumerate(numbers):
                at = offset + index // run * stride + index % run * 4
                data[at : at + 4] = array(
                    "f" if isinstance(number, float) else "i", [number]
                ).tobytes()

    fill("", block["members"], 0)
    return bytes(data)


@pytest.mark.parametrize("body", BODIES, ids=range(len(BODIES)))
@pytest.mark.parametrize("version", ["100", "110", "120", "130", "150", "300 es"])
def test_a_legacy_program(version, body):
    is_old = version < "130"
    start = f"#version {version}\n{OLD if is_old else NEW}{ES * (version in ('100', '300 es'))}"
    output = "#define result gl_FragColor\n" if is_old else "out vec4 result;\n"
    vertex, fragment = (
        start + VERTEX,
        f"{start}{output}{HEADER}void main() {{ vec4 c = vec4(0.0); {body} result = c; }}",
    )
    compiled = modules(("vert", vertex), ("frag", fragment))
    bindings = [
        (each, default_block(each) if "members" in each else array("f", TEXELS).tobytes())
        for each in reflect(compiled["frag"])["bindings"]
    ]
    ours = device.draw(*map(to_binary, compiled.values()), SIZE, bindings)
    assert len(set(ours)) > SIZE
    assert ours == pytest.approx(opengl.draw(vertex, fragment, SIZE, UNIFORMS, TEXELS), abs=0.01)

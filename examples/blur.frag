#version 310 es
// Hover over `texture` or an operator to see the precision that it is computed at.
precision mediump float;

#include "colour.glsl"

layout(set = 0, binding = 0) uniform mediump sampler2D source;
layout(push_constant) uniform Blur {
    highp vec2 direction;
} blur;

layout(location = 0) in highp vec2 uv;
layout(location = 0) out vec4 colour;

const float WEIGHTS[3] = float[](0.375, 0.25, 0.0625);

void main() {
    vec3 sum = texture(source, uv).rgb * WEIGHTS[0];
    for (int i = 1; i < WEIGHTS.length(); ++i) {
        highp vec2 offset = blur.direction * float(i);
        sum += (texture(source, uv + offset).rgb + texture(source, uv - offset).rgb) * WEIGHTS[i];
    }
    colour = vec4(toSrgb(sum), 1.0);
}

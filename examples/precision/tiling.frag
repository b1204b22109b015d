#version 300 es
// A floor that has scrolled far from its origin.
precision mediump float;

uniform sampler2D tiles;
in highp vec2 uv;
out vec4 colour;

void main() {
    vec2 scrolled = uv + vec2(300.0, 500.0);
    vec3 surface = texture(tiles, scrolled).rgb;
    colour = vec4(surface * 0.9, 1.0);
}

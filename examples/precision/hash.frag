#version 300 es
// Film grain from the usual one-line hash.
precision mediump float;

out vec4 colour;

float hash(vec2 seed) {
    return fract(sin(dot(seed, vec2(12.9898, 78.233))) * 43758.5453);
}

void main() {
    vec2 cell = floor(gl_FragCoord.xy / 8.0);
    vec3 tint = vec3(0.9, 0.7, 0.4);
    colour = vec4(tint * hash(cell), 1.0);
}

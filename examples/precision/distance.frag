#version 300 es
// A light in a world 1,024 units wide. The square of a distance over 256 overflows.
precision mediump float;

in vec2 uv;
out vec4 colour;

void main() {
    vec2 toLight = (uv - 0.5) * 1024.0;
    float range = sqrt(dot(toLight, toLight));
    float light = 1.0 - range / 800.0;
    colour = vec4(light * vec3(1.0, 0.8, 0.5), 1.0);
}

// A Shadertoy shader: spheres on a floor, by ray marching.

float scene(vec3 p) {
    vec3 cell = vec3(mod(p.x + 1.5, 3.0) - 1.5, p.y, mod(p.z + 1.5, 3.0) - 1.5);
    return min(length(cell) - 0.8, p.y + 0.8);
}

vec3 normalAt(vec3 p) {
    vec2 e = vec2(0.002, 0.0);
    return normalize(vec3(scene(p + e.xyy), scene(p + e.yxy), scene(p + e.yyx)) - scene(p));
}

void mainImage(out vec4 colour, in vec2 pixel) {
    vec2 view = (2.0 * pixel - iResolution.xy) / iResolution.y;
    vec3 eye = vec3(1.5, 1.2, iTime), ray = normalize(vec3(view.x, view.y - 0.5, 1.6));
    float range = 0.0;
    for (int i = 0; i < 96; i++) {
        float gap = scene(eye + ray * range);
        range += gap;
        if (gap < 0.001 || range > 30.0) break;
    }
    float light = max(dot(normalAt(eye + ray * range), vec3(0.5, 0.7, -0.5)), 0.1);
    colour = vec4(mix(vec3(0.6, 0.75, 0.9), light * vec3(1.0, 0.8, 0.6), exp(-0.15 * range)), 1.0);
}

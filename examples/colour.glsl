#pragma once

vec3 toSrgb(vec3 linear) {
    vec3 curve = 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055;
    return mix(curve, linear * 12.92, lessThan(linear, vec3(0.0031308)));
}

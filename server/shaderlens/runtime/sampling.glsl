// The texture functions that compiled shaders call. `textures.py` fills the two buffers.
#version 450

const int CUBE = 4, ARRAYED = 8;
const int CLAMPS = 1, IS_NEAREST = 2;
const int ROWS_PER_TEXTURE = 17;

layout(std430, binding = 0) buffer Texels { vec4 texels[]; };
// For each texture, a row with its levels and flags, then for each level its size and its start.
layout(std430, binding = 1) readonly buffer Table { ivec4 rows[]; };

int levels(ivec2 t) { return rows[t.x * ROWS_PER_TEXTURE].x; }
int flags(ivec2 t) { return rows[t.x * ROWS_PER_TEXTURE].y; }
ivec4 extent(ivec2 t, int level) {
    return rows[t.x * ROWS_PER_TEXTURE + 1 + clamp(level, 0, levels(t) - 1)];
}
int place(ivec4 extent, ivec3 at) { return extent.w + (at.z * extent.y + at.y) * extent.x + at.x; }
int layers(int shape, ivec4 extent) { return (shape & CUBE) != 0 ? extent.z / 6 : extent.z; }
bool isInside(ivec4 extent, ivec3 at) { return all(lessThan(uvec3(at), uvec3(extent))); }

// A layer of a 1D array is a slice, as that of a 2D array is.
ivec3 asVolume(int shape, ivec4 at) {
    return shape == 1 ? ivec3(at.x, 0, 0) : shape == 1 + ARRAYED ? ivec3(at.x, 0, at.y)
        : shape == 2 ? ivec3(at.xy, 0) : at.xyz;
}

vec4 fetch(ivec2 t, int shape, ivec4 position, int level) {
    ivec4 own = extent(t, level);
    ivec3 at = asVolume(shape, position);
    return isInside(own, at) ? texels[place(own, at)] : vec4(0);
}

void write(ivec2 t, int shape, ivec4 position, int unused, vec4 value) {
    ivec4 own = extent(t, 0);
    ivec3 at = asVolume(shape, position);
    if (isInside(own, at)) texels[place(own, at)] = value;
}

ivec4 size(ivec2 t, int shape, int level) {
    ivec4 own = extent(t, level);
    return ivec4(own.x, shape == 1 + ARRAYED ? own.z : own.y, layers(shape, own), levels(t));
}

// Turns `v` as the face that `direction` points at is turned, with the face's normal last.
vec3 onFace(vec3 direction, vec3 v, out int face) {
    vec3 a = abs(direction);
    int axis = a.z >= a.x && a.z >= a.y ? 2 : a.y >= a.x ? 1 : 0;
    float side = direction[axis] < 0.0 ? -1.0 : 1.0;
    face = 2 * axis + int(side < 0.0);
    return axis == 0 ? vec3(-side * v.z, -v.y, side * v.x)
        : axis == 1 ? vec3(v.x, side * v.z, side * v.y) : vec3(side * v.x, -v.y, side * v.z);
}

float level(ivec2 t, int shape, vec4 position, vec4 dx, vec4 dy) {
    vec3 scale = vec3(extent(t, 0)) * vec3(1, (shape & 3) > 1, shape == 3);
    vec3 across = dx.xyz, down = dy.xyz;
    if ((shape & CUBE) != 0) {
        int face;
        vec3 p = onFace(position.xyz, position.xyz, face);
        across = onFace(position.xyz, across, face);
        down = onFace(position.xyz, down, face);
        across = 0.5 * (across * p.z - p * across.z) / (p.z * p.z);
        down = 0.5 * (down * p.z - p * down.z) / (p.z * p.z);
    }
    across *= scale;
    down *= scale;
    return 0.5 * log2(max(dot(across, across), dot(down, down)));
}

// In texels. Along an axis that is not filtered, it is the centre of the layer or face.
vec3 located(int shape, ivec4 extent, vec4 position, ivec4 offset) {
    float layer = roundEven(position[shape == 1 + ARRAYED ? 1 : shape == 2 + ARRAYED ? 2 : 3]);
    layer = (shape & ARRAYED) == 0 ? 0.0 : clamp(layer, 0.0, float(layers(shape, extent) - 1));
    if ((shape & CUBE) != 0) {
        int face;
        vec3 p = onFace(position.xyz, position.xyz, face);
        return vec3((p.xy / p.z * 0.5 + 0.5) * vec2(extent), 6.0 * layer + float(face) + 0.5);
    }
    vec3 at = position.xyz * vec3(extent) + vec3(offset);
    return vec3(at.x, (shape & 3) > 1 ? at.y : 0.5, shape == 3 ? at.z : layer + 0.5);
}

// What is past the edge of a cube's face is on the next one.
ivec3 acrossEdge(ivec4 extent, ivec3 at) {
    vec2 st = (vec2(at) + 0.5) / vec2(extent) * 2.0 - 1.0;
    int own = at.z % 6, face;
    float side = own % 2 == 0 ? 1.0 : -1.0;
    vec3 direction = own < 2 ? vec3(side, -st.y, -side * st.x)
        : own < 4 ? vec3(st.x, side, side * st.y) : vec3(side * st.x, -st.y, side);
    vec3 p = onFace(direction, direction, face);
    ivec2 moved = ivec2((p.xy / p.z * 0.5 + 0.5) * vec2(extent));
    return ivec3(clamp(moved, ivec2(0), extent.xy - 1), at.z - own + face);
}

int wrapped(ivec2 t, int at, int count) {
    if (uint(at) < uint(count)) return at;
    return (flags(t) & CLAMPS) != 0 ? clamp(at, 0, count - 1) : at % count;
}

ivec3 outside(ivec2 t, int shape, ivec4 extent, ivec3 at) {
    if ((shape & CUBE) != 0) return acrossEdge(extent, at);
    for (int axis = 0; axis < 3; axis++) at[axis] = wrapped(t, at[axis], extent[axis]);
    return at;
}

vec4 texel(ivec2 t, int shape, ivec4 extent, ivec3 at) {
    if (!isInside(extent, at)) at = outside(t, shape, extent, at);
    return texels[place(extent, at)];
}

// `reference.y` says whether each texel is first compared with `reference.x`.
vec4 filtered(ivec2 t, int shape, vec4 position, int level, ivec4 offset, vec2 reference) {
    ivec4 own = extent(t, level);
    vec3 at = located(shape, own, position, offset);
    at = (flags(t) & IS_NEAREST) != 0 ? floor(at) : at - 0.5;
    vec3 first = floor(at), weights = at - first;
    vec4 sum = vec4(0);
    for (int corner = 0; corner < (shape == 3 ? 8 : (shape & 3) > 1 ? 4 : 2); corner++) {
        ivec3 step = ivec3(corner, corner >> 1, corner >> 2) & 1;
        vec3 each = mix(1.0 - weights, weights, bvec3(step));
        vec4 value = texel(t, shape, own, ivec3(first) + step);
        if ((flags(t) & IS_NEAREST) != 0 && reference.y == 0.0) return value;
        if (reference.y != 0.0) value = vec4(reference.x <= value.x);
        sum += each.x * each.y * each.z * value;
    }
    return sum;
}

vec4 blended(ivec2 t, int shape, vec4 position, float level, ivec4 offset, vec2 reference) {
    level = clamp(level, 0.0, float(levels(t) - 1));
    level = (flags(t) & IS_NEAREST) != 0 ? ceil(level - 0.5) : level;
    vec4 finer = filtered(t, shape, position, int(level), offset, reference);
    if (fract(level) == 0.0) return finer;
    vec4 coarser = filtered(t, shape, position, int(level) + 1, offset, reference);
    return mix(finer, coarser, fract(level));
}

// `sample` is a keyword.
vec4 sample_(ivec2 t, int shape, vec4 position, float level, ivec4 offset) {
    return blended(t, shape, position, level, offset, vec2(0));
}

vec4 compare(ivec2 t, int shape, vec4 position, float level, ivec4 offset, float reference) {
    return blended(t, shape, position, level, offset, vec2(reference, 1));
}

vec4 gather(ivec2 t, int shape, vec4 position, ivec4 offset, int component) {
    ivec4 own = extent(t, 0);
    ivec3 first = ivec3(floor(located(shape, own, position, offset) - 0.5));
    vec4 result;
    for (int i = 0; i < 4; i++) {
        result[i] = texel(t, shape, own, first + ivec3(i == 1 || i == 2, i < 2, 0))[component];
    }
    return result;
}

// Only what this reaches is compiled, and it is never run.
void main() {
    ivec2 t;
    write(t, 0, size(t, 0, 0), 0, fetch(t, 0, ivec4(0), 0) + gather(t, 0, vec4(0), ivec4(0), 0));
    float any = level(t, 0, vec4(0), vec4(0), vec4(0));
    sample_(t, 0, compare(t, 0, vec4(0), any, ivec4(0), 0.0), 0.0, ivec4(0));
}

// One texel in a team's colours. Opacity is multiplied in, so that invisible texels leave no fringe.
vec4 teamTexel(sampler2D indices, sampler2D palettes, int team, float glows, ivec2 texel, int level) {
    ivec2 size = ivec2(textureSize(indices, level));
#ifdef WRAP
    ivec2 inside = (texel + size) % size;
#else
    ivec2 inside = clamp(texel, ivec2(0, 0), size - 1);
#endif
    ivec2 last = ivec2(textureSize(palettes, 0)) - 1;
    ivec2 cell = min(ivec2(int(texelFetch(indices, inside, level).r * 255.0 + 0.5), team), last);
#ifdef FLIP_V
    cell.y = last.y - cell.y;
#endif
    vec4 colour = texelFetch(palettes, cell, 0);
    return vec4(colour.rgb * max(colour.a, glows), colour.a);
}

// Looks up the four texels around `uv`, and only then blends them.
vec4 teamBlend(sampler2D indices, sampler2D palettes, int team, float glows, vec2 uv, int level) {
#ifdef WRAP
    vec2 place = (uv - floor(uv)) * vec2(textureSize(indices, level)) - 0.5;
#else
    vec2 place = uv * vec2(textureSize(indices, level)) - 0.5;
#endif
    ivec2 corner = ivec2(floor(place));
    vec2 share = place - floor(place);
    vec4 first = teamTexel(indices, palettes, team, glows, corner, level);
    vec4 across = teamTexel(indices, palettes, team, glows, corner + ivec2(1, 0), level);
    vec4 down = teamTexel(indices, palettes, team, glows, corner + ivec2(0, 1), level);
    vec4 far = teamTexel(indices, palettes, team, glows, corner + ivec2(1, 1), level);
    return mix(mix(first, across, share.x), mix(down, far, share.x), share.y);
}

// The texture at `uv`, with trilinear filtering and straight alpha.
vec4 teamColour(sampler2D indices, sampler2D palettes, int team, float glows, vec2 uv, int levels) {
    vec2 size = vec2(textureSize(indices, 0));
    float footprint = max(length(dFdx(uv) * size), length(dFdy(uv) * size));
    float level = min(log2(max(footprint, 1.0)), float(levels - 1));
    vec4 sharp = teamBlend(indices, palettes, team, glows, uv, int(level));
    vec4 soft = teamBlend(indices, palettes, team, glows, uv, int(ceil(level)));
    vec4 colour = mix(sharp, soft, level - floor(level));
    return vec4(colour.rgb / max(max(colour.a, glows), 0.00001), colour.a);
}

// A colour from teamColour under `light`. Where it glows it is never darker than its luminance, and is opaque.
vec4 teamLit(vec4 colour, float glows, vec3 light) {
    float glow = colour.a * glows;
    return vec4(colour.rgb * max(light, vec3(glow, glow, glow)), max(colour.a, glows));
}

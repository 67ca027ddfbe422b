// The colour of one texel of the reference.
#ifdef PARAMETERS
vec4 recolourLookUp(vec4 texel) {
    int entry = min(int(texel.r * 255.0 + 0.5), COLOUR_COUNT - 1);
    return vec4(recolourColours[entry].rgb, texel.a);
}
#else
vec4 recolourLookUp(vec4 texel PALETTE_PARAMETERS) {
    ivec2 size = ivec2(textureSize(palette, 0));
    ivec2 bytes = ivec2(texel.rg * 255.0 + 0.5);
#ifdef STACKED
    ivec2 cells = ivec2(size.x, size.y / schemes);
#else
    ivec2 cells = size;
#endif
#ifdef INDEXED
    ivec2 cell = min(bytes, cells - 1);
#else
    // In whole numbers, every GPU finds the same entry.
    ivec2 cell = min(bytes * cells / 255, cells - 1);
#endif
#ifdef STACKED
    cell.y += clamp(scheme, 0, schemes - 1) * cells.y;
#endif
#ifdef FLIP_V
    cell.y = size.y - 1 - cell.y;
#endif
#ifdef INDEXED
    return texelFetch(palette, cell, 0);
#else
    return vec4(texelFetch(palette, cell, 0).rgb, texel.a);
#endif
}
#endif

vec4 recolourTexel(sampler2D reference, ivec2 texel, int level PALETTE_PARAMETERS) {
    ivec2 last = ivec2(textureSize(reference, level)) - 1;
    return recolourLookUp(texelFetch(reference, clamp(texel, ivec2(0, 0), last), level) PALETTE_ARGUMENTS);
}

// Colours are blended with their alpha multiplied in, so that invisible texels leave no fringe.
vec4 recolourWeighted(vec4 colour) {
    return vec4(colour.rgb * colour.a, colour.a);
}

vec4 recolourStraight(vec4 weighted) {
    return vec4(weighted.rgb / max(weighted.a, 0.00001), weighted.a);
}

// Looks up the four texels around `uv`, and only then blends them.
vec4 recolourBlend(sampler2D reference, vec2 uv, int level PALETTE_PARAMETERS) {
    vec2 place = uv * vec2(textureSize(reference, level)) - 0.5;
    ivec2 corner = ivec2(floor(place));
    vec2 share = place - floor(place);
    vec4 first = recolourWeighted(recolourTexel(reference, corner, level PALETTE_ARGUMENTS));
    vec4 across = recolourWeighted(recolourTexel(reference, corner + ivec2(1, 0), level PALETTE_ARGUMENTS));
    vec4 down = recolourWeighted(recolourTexel(reference, corner + ivec2(0, 1), level PALETTE_ARGUMENTS));
    vec4 far = recolourWeighted(recolourTexel(reference, corner + ivec2(1, 1), level PALETTE_ARGUMENTS));
    return mix(mix(first, across, share.x), mix(down, far, share.x), share.y);
}

// The sprite's colour at `uv`, with hard texels. Each of these three returns straight alpha.
vec4 recolour(sampler2D reference, vec2 uv PALETTE_PARAMETERS) {
    ivec2 texel = ivec2(floor(uv * vec2(textureSize(reference, 0))));
    return recolourTexel(reference, texel, 0 PALETTE_ARGUMENTS);
}

// With bilinear filtering.
vec4 recolourFiltered(sampler2D reference, vec2 uv PALETTE_PARAMETERS) {
    return recolourStraight(recolourBlend(reference, uv, 0 PALETTE_ARGUMENTS));
}

// With trilinear filtering. The reference must have texfit's mips: an engine's own would average the entries.
vec4 recolourMipped(sampler2D reference, vec2 uv PALETTE_PARAMETERS) {
    vec2 size = vec2(textureSize(reference, 0));
    float lastLevel = floor(log2(max(size.x, size.y) + 0.5));
    float footprint = max(length(dFdx(uv) * size), length(dFdy(uv) * size));
    float level = min(log2(max(footprint, 1.0)), lastLevel);
    vec4 sharp = recolourBlend(reference, uv, int(level) PALETTE_ARGUMENTS);
    vec4 soft = recolourBlend(reference, uv, int(ceil(level)) PALETTE_ARGUMENTS);
    return recolourStraight(mix(sharp, soft, level - floor(level)));
}

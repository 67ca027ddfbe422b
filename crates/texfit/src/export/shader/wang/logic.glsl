// Where the packed set has the ground at `uv`. One tile covers one unit.
vec2 wangUv(vec2 uv) {
    ivec2 cell = ivec2(floor(uv));
#ifdef FLIP_V
    cell.y = -1 - cell.y;
#endif

    // The west, east, north and south edges. Each lies on a grid line, beside a cell along it. On every second line
    // colours alternate from a hashed phase, so no two neighbours are equal.
    uvec4 one = uvec4(1u, 1u, 1u, 1u);
    uvec4 lines = uvec4(ivec4(cell.x, cell.x + 1, cell.y, cell.y + 1));
    uvec4 along = uvec4(ivec4(cell.y, cell.y, cell.x, cell.x));
    uvec4 salts = uvec4(374761393u, 374761393u, 668265263u, 668265263u);
    uvec4 hash = lines * 1640531527u + along * (lines & one) * 1540483477u + salts;
    hash = (hash ^ (hash >> (one * 16u))) * 569420461u;
    hash = (hash ^ (hash >> (one * 15u))) * 1935289751u;
    ivec4 edges = ivec4(((hash >> (one * 31u)) ^ along) & one);
#ifndef NO_PREDEFINED

    // The predefined area gives all its edges to a cell inside it, and one to a cell that touches it.
    MEASURE_LAYOUT;
    ivec2 place = cell + size / 2;
    ivec2 texel = clamp(place, ivec2(0, 0), size - 1);
    ivec2 past = place - texel;
#ifdef FLIP_V
    texel.y = size.y - 1 - texel.y;
#endif
    ivec2 given = ivec2(LAYOUT_TEXEL.rg * 255.0 + 0.5);
    ivec4 theirs = (ivec4(given.x, given.x + 1, given.y + 1, given.y + 2) / 2) & ivec4(1, 1, 1, 1);
    if (past.x == 0 && past.y == 0) { edges = theirs; }
    if (past.x == 1 && past.y == 0) { edges.x = theirs.y; }
    if (past.x == -1 && past.y == 0) { edges.y = theirs.x; }
    if (past.x == 0 && past.y == 1) { edges.z = theirs.w; }
    if (past.x == 0 && past.y == -1) { edges.w = theirs.z; }
#endif

    // The set's columns and rows count their edges in Gray code.
    ivec2 tile = ivec2(2 * edges.x + (edges.x ^ edges.y), (2 * edges.z + (edges.z ^ edges.w) + 3) & 3);
#ifdef FLIP_V
    tile.y = 3 - tile.y;
#endif
    return (vec2(tile) + (uv - floor(uv))) * 0.25;
}
#ifndef BODY_ONLY

// One map of a material, at a place from wangUv. The gradients are those of the ground, which has no jumps, so
// mips and anisotropic filtering leave no lines between tiles.
vec4 wangSampleAt(SET_PARAMETERS, vec2 place, vec2 uv) {
    return SAMPLE_SET place, dFdx(uv) * 0.25, dFdy(uv) * 0.25);
}

vec4 wangSample(SET_PARAMETERS, vec2 uv) {
    return wangSampleAt(SET_ARGUMENTS, wangUv(uv), uv);
}
#endif

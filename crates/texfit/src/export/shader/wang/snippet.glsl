// Wang tiles, from texfit. In a fragment shader:
//
//     vec4 colour = wangSample(ground, uv);
//
// For several maps, find the cell once: `place = wangUv(uv)`, and then `wangSampleAt(map, place, uv)` for each.
// Give the set mips and GL_REPEAT. Textures are uploaded top row first, so u runs east and v south; for the other
// way, define FLIP_V.
#ifndef NO_PREDEFINED

// wang_layout_array.png: not sRGB, not compressed, with GL_NEAREST.
uniform sampler2D wangSampler;
#endif

#include "logic"

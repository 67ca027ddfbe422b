// Wang tiles, from texfit. In a pixel shader:
//
//     float4 colour = wangSample(ground, uv);
//
// For several maps, find the cell once: `place = wangUv(uv)`, and then `wangSampleAt(map, place, uv)` for each.
// Give the set mips. Textures are uploaded top row first, so u runs east and v south; for the other way, define FLIP_V.

// For the sets: wrapping, and trilinear or anisotropic.
SamplerState wangFilter;
#ifndef NO_PREDEFINED
// wang_layout_array.png: UNORM, and not compressed.
Texture2D wangSampler;
#endif

#include "logic"

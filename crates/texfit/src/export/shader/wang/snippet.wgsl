// Wang tiles, from texfit. In a fragment shader:
//
//     let colour = wangSample(ground, groundSampler, uv);
//
// For several maps, find the cell once: `place = wangUv(uv)`, and then `wangSampleAt(map, groundSampler, place, uv)`.
// Give the set mips, and a sampler that repeats.
#ifdef FLIP_V
// Textures are uploaded bottom row first, so u runs east and v north.
#else
// Textures are uploaded top row first, so u runs east and v south; for the other way, ask for this with --flip-v.
#endif
#ifndef NO_PREDEFINED

// wang_layout_array.png: unorm, and not compressed.
@group(1) @binding(0) var wangSampler: texture_2d<f32>;
#endif

#include "logic"

// Wang tiles for Unity, from texfit. Save it as unity_wang.cginc, and in a pass with `#pragma target 3.5`:
//
//     #include "unity_wang.cginc"
//     float4 colour = wangSample(_MainTex, uv);
//
// For several maps, find the cell once: `place = wangUv(uv)`, and then `wangSampleAt(map, place, uv)` for each.
// Import the set with Generate Mipmaps on and Wrap Mode Repeat.
//
// Add the property `wangSampler ("Layout", 2D) = "black" {}`, and give it wang_layout_array.png, imported with sRGB
// off, Generate Mipmaps off, Compression None, Filter Mode Point and Non-Power of 2 None. This file declares its
// sampler. To do without it, define NO_PREDEFINED before the include.
#ifndef TEXFIT_WANG
#define TEXFIT_WANG

#ifndef NO_PREDEFINED
#ifndef WANG_LAYOUT_SIZE
#define WANG_LAYOUT_SIZE LAYOUT_SIDE
#endif
sampler2D wangSampler;
#endif

#include "logic"

#endif

// Sprite recolouring, from texfit. In a fragment shader:
//
//     let colour = recolour(reference, uv PALETTE_ARGUMENTS);
//
// Load the reference as it is: as unorm and not unorm-srgb, not premultiplied, and not compressed.
// In Bevy, set `is_srgb = false` in its loader's settings.
#ifdef PARAMETERS
// Fill recolourColours from the parameter file. Those are sRGB: if you shade in linear light, convert them first.

@group(1) @binding(0) var<uniform> recolourColours: array<vec4f, COLOUR_COUNT>;
#else
// Load the palette uncompressed, and as unorm-srgb if you shade in linear light. Neither needs a sampler.
#endif

#include "logic"

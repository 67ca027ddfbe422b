// Sprite recolouring, from texfit. In a pixel shader:
//
//     float4 colour = recolour(reference, uv PALETTE_ARGUMENTS);
//
// Load the reference as it is: as UNORM and not UNORM_SRGB, not premultiplied, and not compressed.
#ifdef PARAMETERS
// Fill recolourColours from the parameter file. Those are sRGB: if you shade in linear light, convert them first.

float4 recolourColours[COLOUR_COUNT];
#else
// Load the palette uncompressed, and as UNORM_SRGB if you shade in linear light. Neither needs a sampler.
#endif

#include "logic"

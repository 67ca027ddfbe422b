// Sprite recolouring for Unity, from texfit. Save it as recolour.cginc, and in a pass with `#pragma target 3.5`:
//
//     #include "recolour.cginc"
//     Texture2D reference;    // _MainTex, in a sprite's shader
//     float4 colour = recolour(reference, uv PALETTE_ARGUMENTS);
//
// Import the reference with sRGB (Color Texture) off, Compression None, Generate Mipmaps off, Non-Power of 2 None,
// and a Max Size that holds it. Give a Sprite Atlas that packs it the same settings.
#ifdef PARAMETERS
// Fill recolourColours with Material.SetVectorArray. In a Linear project, pass each Color's `linear`.
#else
// Import the palette as a Default texture, with sRGB on, Compression None, Generate Mipmaps off and
// Non-Power of 2 None.
#endif
#ifndef TEXFIT_RECOLOUR
#define TEXFIT_RECOLOUR

#ifdef PARAMETERS
float4 recolourColours[COLOUR_COUNT];

#endif
#include "logic"

#endif

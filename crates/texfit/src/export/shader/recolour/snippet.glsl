// Sprite recolouring, from texfit. In a fragment shader:
//
//     vec4 colour = recolour(reference, uv PALETTE_ARGUMENTS);
//
// Upload the reference as it is: not as sRGB, not premultiplied, and not compressed. With no mips, set its
// minification filter to GL_NEAREST. In WebGL, set UNPACK_COLORSPACE_CONVERSION_WEBGL to NONE.
#ifdef PARAMETERS
// Fill recolourColours from the parameter file. Those are sRGB: if you shade in linear light, convert them first.
#else
// Upload the palette with no mips and GL_NEAREST, and as sRGB if you shade in linear light.
#ifdef FLIP_V
// Its bottom row comes first.
#else
// Its top row comes first; if your loader flips it, ask for this shader with --flip-v.
#endif
#endif

#ifdef PARAMETERS
uniform vec4 recolourColours[COLOUR_COUNT];

#endif
#include "logic"

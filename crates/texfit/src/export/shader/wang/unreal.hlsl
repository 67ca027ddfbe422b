// Wang tiles for Unreal, from texfit. Paste this into a Custom node whose Output Type is CMOT Float 2. Its inputs:
//
//     uv     a TexCoord; one tile covers one unit
//     wang   a Texture Object of wang_layout_array.png, with Sampler Type Linear Color, imported with sRGB off,
//            NoMipmaps and VectorDisplacementmap (RGBA8). To do without it, add NO_PREDEFINED to Additional Defines.
//
// Its output is the UVs for a TextureSample of each of the material's sets. Set their MipValueMode to Derivative, and
// give them the DDX and the DDY of uv / 4.

#include "logic"

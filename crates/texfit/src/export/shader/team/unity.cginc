// Team colours for Unity, from texfit. Save it as team.cginc, and in a pass with `#pragma target 3.5`:
//
//     #include "team.cginc"
//     Texture2D indices;
//     Texture2D palettes;
//     float4 colour = teamLit(teamColour(indices, palettes, team, glows, uv, levels), glows, light);
//
// `team` is the row of the palettes, from 0. `glows` is 1 if the manifest's `alpha` is "luminance", and otherwise 0.
// `levels` is the index map's mipmapCount. Import both with Compression None, Generate Mipmaps off and
// Non-Power of 2 None; turn sRGB off for the index map. For mips, load the KTX2 of a build.
#ifndef TEXFIT_TEAM
#define TEXFIT_TEAM

#include "logic"

#endif

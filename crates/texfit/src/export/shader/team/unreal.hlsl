// Team colours for Unreal, from texfit. Paste this into a Custom node whose Output Type is CMOT Float 4. Its inputs:
//
//     indices    a Texture Object, with Sampler Type Linear Color, imported with sRGB off
//     palettes   a Texture Object, with Sampler Type Color
//     team       the row of the palettes, from 0
//     glows      1 if the manifest's `alpha` is "luminance", and otherwise 0
//     uv         a TexCoord
//     levels     how many levels the index map has: 1 for a PNG
//
// Give both the Compression Settings UserInterface2D and the Mip Gen Settings NoMipmaps, or LeaveExistingMips for
// texfit's own. The output's RGB is the Base Color. Its A is the Opacity, or if it glows, RGB times A is the Emissive.

// A Custom node is the body of a function, so further functions must be those of a struct.
struct TexfitTeam {
    #include "logic"
};

TexfitTeam texfit;
return texfit.teamColour(indices, palettes, int(team + 0.5), glows, uv, int(levels + 0.5));

// Sprite recolouring for Unreal, from texfit. Paste this into a Custom node whose Output Type is CMOT Float 4.
// Its inputs:
//
//     reference   a Texture Object, with Sampler Type Linear Color
//     uv          a TexCoord
#ifdef PARAMETERS
//     colours     any Collection Parameter, from a Material Parameter Collection that has no scalars and one
//                 vector for each entry, in order and in linear light. It must be the material's only collection.
#else
//     palette     a Texture Object, with Sampler Type Color
#endif
#ifdef STACKED
//     scheme      which palette to use, from 0
//     schemes     how many the texture holds
#endif
//
// Give each texture the Compression Settings UserInterface2D and the Mip Gen Settings NoMipmaps.
// Turn sRGB off for the reference, and leave it on for a palette.
#ifdef MIPS
// For mips, import a DDS from `texfit recolour --mips -o NAME.dds`, with LeaveExistingMips in place of NoMipmaps.
#endif

// A Custom node is the body of a function, so further functions must be those of a struct.
struct TexfitRecolour {
    #include "logic"
};

TexfitRecolour texfit;
#ifdef PARAMETERS
return texfit.DRAW(reference, uv);
#else
#ifdef STACKED
return texfit.DRAW(reference, uv, palette, int(scheme + 0.5), int(schemes + 0.5));
#else
return texfit.DRAW(reference, uv, palette);
#endif
#endif

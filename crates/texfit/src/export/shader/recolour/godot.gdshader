// Sprite recolouring for Godot 4, from texfit. Give it to a ShaderMaterial on a Sprite2D whose texture is the
// reference. Import each texture with Compress Mode Lossless, Mipmaps off, Premult Alpha off and Detect 3D
// disabled. Keep the viewport's Use HDR 2D off, since that reads the reference as sRGB.
#ifdef MIPS
// The reference must be the KTX2 from `texfit recolour --mips`: load it with Image.load_ktx_from_buffer.
#endif
shader_type canvas_item;

#ifdef PARAMETERS
// The lines of the parameter file, as a PackedColorArray.
uniform vec4 recolourColours[COLOUR_COUNT];
#else
uniform sampler2D palette_texture;
#endif
#ifdef STACKED
uniform int scheme_number = 0;
uniform int scheme_count = 1;
#endif

// In fragment(), COLOR has already been multiplied by the reference.
varying vec4 tint;

#include "logic"

void vertex() {
    tint = COLOR;
}

void fragment() {
#ifdef PARAMETERS
    COLOR = DRAW(TEXTURE, UV) * tint;
#else
#ifdef STACKED
    COLOR = DRAW(TEXTURE, UV, palette_texture, scheme_number, scheme_count) * tint;
#else
    COLOR = DRAW(TEXTURE, UV, palette_texture) * tint;
#endif
#endif
}

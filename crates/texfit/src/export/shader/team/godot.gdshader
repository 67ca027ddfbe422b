// Team colours for Godot 4, from texfit. Give it to a ShaderMaterial. Import both textures with Compress Mode
// Lossless, Mipmaps off and Detect 3D disabled. For mips, load the KTX2 of a build with Image.load_ktx_from_buffer.
shader_type spatial;

uniform sampler2D index_map : filter_nearest_mipmap;
uniform sampler2D team_palettes : source_color, filter_nearest;
// The row of the palettes, from 0.
uniform int team_number = 0;
// Whether the manifest's `alpha` is "luminance".
uniform bool has_luminance = false;
// The manifest's `uv`.
uniform vec4 uv_transform = vec4(1.0, 1.0, 0.0, 0.0);
uniform int index_levels = 1;

#include "logic"

void fragment() {
    float glowing = float(has_luminance);
    vec4 found = teamColour(index_map, team_palettes, team_number, glowing, UV * uv_transform.xy + uv_transform.zw, index_levels);
    ALBEDO = found.rgb;
    EMISSION = found.rgb * found.a * glowing;
    // For soft edges, remove the threshold.
    ALPHA = max(found.a, glowing);
    ALPHA_SCISSOR_THRESHOLD = 0.5;
}

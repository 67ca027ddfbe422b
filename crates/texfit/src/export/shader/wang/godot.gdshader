// Wang tiles for Godot 4, from texfit. Give it to a ShaderMaterial, and import each set with Mipmaps on.
shader_type spatial;

// The tiles in one unit of UV.
uniform vec2 tiles = vec2(8.0, 8.0);
uniform sampler2D albedo_set : source_color, filter_linear_mipmap_anisotropic, repeat_enable;
uniform sampler2D normal_set : hint_normal, filter_linear_mipmap_anisotropic, repeat_enable;
uniform sampler2D roughness_set : hint_default_white, filter_linear_mipmap_anisotropic, repeat_enable;
#ifndef NO_PREDEFINED
// wang_layout_array.png, imported with Compress Mode Lossless and Detect 3D disabled.
uniform sampler2D wangSampler : filter_nearest;
#endif

#include "logic"

void fragment() {
    vec2 ground = UV * tiles;
    vec2 found = wangUv(ground);
    ALBEDO = wangSampleAt(albedo_set, found, ground).rgb;
    NORMAL_MAP = wangSampleAt(normal_set, found, ground).rgb;
    ROUGHNESS = wangSampleAt(roughness_set, found, ground).r;
}

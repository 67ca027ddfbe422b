@group(0) @binding(0) var atlas: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) share: vec2f,
    @location(1) @interpolate(flat) inset: vec4f,
}

// The viewport is the icon's rectangle.
@vertex fn corner(@builtin(vertex_index) index: u32, @location(0) inset: vec4f) -> Corner {
    let share = vec2f(vec2u(index & 1u, index >> 1u));
    return Corner(vec4f(share.x * 2.0 - 1.0, 1.0 - share.y * 2.0, 0.0, 1.0), share, inset);
}

// Stretching the inset over the icon would blur it a little. Clamping to it keeps each pixel on its texel.
@fragment fn colour(corner: Corner) -> @location(0) vec4f {
    let half_texel = 0.5 / vec2f(textureDimensions(atlas));
    let uv = mix(corner.inset.xy - half_texel, corner.inset.zw + half_texel, corner.share);
    return textureSample(atlas, bilinear, clamp(uv, corner.inset.xy, corner.inset.zw));
}

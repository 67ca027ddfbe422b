//! The shaders on Mesa, beside the same drawing on the CPU.

use fleet::Kind;
use glam::{Vec3, Vec4};
use texfit::{
    Image, Size,
    export::shader::{Target, TeamShader},
};

use super::{
    role::{palettes, project},
    through,
};
use crate::{
    rigs::{shade, shader_job},
    support::{Project, largest_difference},
};

const LIGHT: Vec3 = Vec3::new(0.5, 0.25, 1.0);

/// `levels` drawn at `side`, trilinearly in linear light, and lit.
fn on_the_cpu(levels: &[Image], side: u32, glows: bool, wrap: bool) -> Image {
    let weight = |alpha: f32| if glows { 1.0 } else { alpha };
    let texel = |level: &Image, x: f32, y: f32| {
        let last = level.width() as f32 - 1.0;
        let [x, y] = [x, y]
            .map(|place| (if wrap { place.rem_euclid(last + 1.0) } else { place.clamp(0.0, last) }) as usize);
        let stored = Vec4::from_array(level.row(y)[x].map(f32::from)) / 255.0;
        let linear =
            |value: f32| if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) };
        (stored.truncate().map(linear) * weight(stored.w)).extend(stored.w)
    };
    Image::from_fn(Size::new(side, side), |x, y| {
        let bilinear = |level: &Image| {
            let [x, y] = [x, y].map(|pixel| (pixel as f32 + 0.5) * level.width() as f32 / side as f32 - 0.5);
            let row = |y| texel(level, x.floor(), y).lerp(texel(level, x.floor() + 1.0, y), x - x.floor());
            row(y.floor()).lerp(row(y.floor() + 1.0), y - y.floor())
        };
        let level = (levels[0].width() as f32 / side as f32).log2().max(0.0);
        let mixed =
            bilinear(&levels[level as usize]).lerp(bilinear(&levels[level.ceil() as usize]), level.fract());
        let light = if glows { LIGHT.max(Vec3::splat(mixed.w)) } else { LIGHT };
        let srgb = |value: f32| {
            if value <= 0.003_130_8 { value * 12.92 } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 }
        };
        let colour = (mixed.truncate() / weight(mixed.w).max(1e-5) * light).map(srgb).extend(if glows {
            1.0
        } else {
            mixed.w
        });
        colour.to_array().map(|value| (value * 255.0).round() as u8)
    })
}

#[test]
#[ignore = "needs Mesa, wgpu and glslang"]
fn every_language_draws_what_the_cpu_draws() {
    let project = project("");
    project.write("art/lit.psd", fleet::ship(Kind::Union, [64, 64], 2).write());
    project.write("art/holed.psd", fleet::ship(Kind::Derelict, [64, 64], 2).write());
    let build = project.build("");
    let (mut jobs, mut expected) = (Vec::new(), Vec::new());
    for target in [Target::Glsl, Target::Gles, Target::Hlsl, Target::Wgsl, Target::Unity, Target::Unreal] {
        for (key, glows, side, wrap) in [
            ("lit.psd", true, 128, true),
            ("lit.psd", true, 24, false),
            ("holed.psd", false, 80, false),
            ("holed.psd", false, 16, true),
        ] {
            let palette = &build.manifest.textures[super::role(build.asset(key)).palette].file;
            let textures = [
                ("indexMap", build.folder.join(&build.texture(key).file)),
                ("teamRows", build.folder.join(palette)),
            ];
            let source = TeamShader { wrap, flip_v: false }.source(target);
            // glslang has no member functions, so Unreal's are run without their struct.
            let source = source
                .split_once("struct TexfitTeam {")
                .map_or(&source[..], |(_, rest)| rest.split("\n};").next().unwrap());
            let vector = match target {
                Target::Glsl | Target::Gles => "vec3",
                Target::Wgsl => "vec3f",
                _ => "float3",
            };
            let glow = f32::from(glows);
            let call = format!(
                "teamLit(teamColour(indexMap, teamRows, 1, {glow:?}, uv, 7), {glow:?}, {vector}(0.5, 0.25, 1.0))"
            );
            let mut job = shader_job(target, source, &call, &textures, [side; 2]);
            job["srgb"] = true.into();
            jobs.push(job);
            // Unity's rows are upside down.
            let palettes = palettes(&build, key);
            let levels: Vec<Image> = build
                .levels(key)
                .iter()
                .map(|level| through(level, palettes.row(usize::from(target != Target::Unity))))
                .collect();
            expected.push((target, key, side, on_the_cpu(&levels, side, glows, wrap)));
        }
    }
    let visible = |image: &Image| {
        Image::new(
            image.size(),
            image.pixels().iter().map(|pixel| if pixel[3] < 2 { [0; 4] } else { *pixel }).collect(),
        )
    };
    for (drawn, (target, key, side, expected)) in shade(jobs).iter().zip(expected) {
        assert!(largest_difference(&visible(drawn), &visible(&expected)) <= 2, "{target:?} {key} {side}");
    }
}

#[test]
fn the_command_prints_a_shader_for_every_target() {
    for target in ["glsl", "gles", "hlsl", "wgsl", "unity", "unreal", "godot"] {
        let source = Project::new().run(&format!("shader team --for {target} --wrap")).succeeds().stdout;
        assert!(
            source.contains("teamLit") && source.contains("% size") && !source.contains("#ifdef"),
            "{source}"
        );
    }
}

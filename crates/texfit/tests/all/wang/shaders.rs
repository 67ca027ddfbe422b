//! The shaders, compiled by other people's compilers and drawn on Mesa.

use std::path::PathBuf;

use serde_json::{Value, json};
use texfit::export::shader::{Target, WangShader};
use texfit_runtime::wang::Layout;

use super::*;
use crate::rigs::{shade, shader_job};

/// A job that samples the set `tiles` at the expression `uv`, in which `pair` makes a vector.
fn job(shader: &WangShader, target: Target, uv: &str, textures: &[(&str, PathBuf)], size: [u32; 2]) -> Value {
    let source = shader.source(target);
    let (snippet, call, pair) = match target {
        Target::Glsl | Target::Gles => (source, format!("wangSample(tiles, {uv})"), "vec2"),
        Target::Wgsl => (
            source + "@group(0) @binding(1) var trilinear: sampler;",
            format!("wangSample(tiles, trilinear, {uv})"),
            "vec2f",
        ),
        Target::Unreal => (
            format!(
                "SamplerState state;\nTexture2D wangSampler;\nfloat2 node(float2 uv, Texture2D wang) {{\n{source}}}"
            ),
            format!("tiles.SampleLevel(state, node({uv}, wangSampler), 0)"),
            "float2",
        ),
        _ => (source, format!("wangSample(tiles, {uv})"), "float2"),
    };
    shader_job(target, &snippet, &call.replace("pair", pair), textures, size)
}

#[test]
fn the_predefined_area_and_the_prelude_are_there_when_they_should_be() {
    let project = Project::new();
    project.write("mine.txt", "\u{feff}#define MINE 1\r\n");
    for target in ["glsl", "gles", "hlsl", "wgsl", "unity", "unreal", "godot"] {
        let source =
            |options: &str| project.run(&format!("shader wang --for {target} {options}")).succeeds().stdout;
        assert_eq!(source("").contains("predefined area"), target.starts_with('u'));
        assert!(source("--layout").contains("predefined area") && !source("").contains("#version"));
        let prelude_follows = if target == "godot" { "shader_type spatial;\n" } else { "" };
        assert!(source("--prelude mine.txt").split_once("#define MINE 1\n").is_some_and(|(before, _)| {
            before.ends_with(prelude_follows) && (target == "godot" || before.is_empty())
        }));
    }
    project.run("shader wang --for glsl --prelude mine.txt -o mine.txt").fails(1, &["prelude"]);
}

#[test]
#[ignore = "needs Mesa"]
fn every_language_picks_the_cells_that_the_cpu_does() {
    let (project, set, picture) = (Project::new(), numbered_set(2), texfit::wang::layout(9, 0));
    let layout = Layout::from_texels(picture.size(), picture.pixels()).unwrap();
    for (name, image) in [("set", set.image()), ("layout", &picture)] {
        let mut flipped = image.clone();
        flipped.flip_vertically();
        project.add(&format!("{name}-false.png"), image).add(&format!("{name}-true.png"), &flipped);
    }
    let (mut jobs, mut wanted) = (Vec::new(), Vec::new());
    for target in [Target::Glsl, Target::Gles, Target::Hlsl, Target::Wgsl, Target::Unity, Target::Unreal] {
        for (corner, has_layout, is_flipped) in [
            ([-8, -8], true, false),
            ([-8, -8], true, true),
            ([-8, -8], false, false),
            ([3_000_000, -4_000_000], false, true),
        ] {
            // Each way to ask for the other orientation, and to do without the layout.
            let prelude = [
                (is_flipped && target != Target::Wgsl, "#define FLIP_V\n"),
                (!has_layout && target != Target::Wgsl, "#define NO_PREDEFINED\n"),
            ];
            let prelude = prelude.iter().filter(|(is_needed, _)| *is_needed).map(|(_, line)| *line).collect();
            let shader = WangShader {
                layout: has_layout || target != Target::Wgsl,
                layout_side: 9,
                flip_v: is_flipped && target == Target::Wgsl,
                prelude,
            };
            let is_flipped = is_flipped || target == Target::Unity;
            let file = |name: &str| project.path(&format!("art/{name}-{is_flipped}.png"));
            let textures =
                &[("tiles", file("set")), ("wangSampler", file("layout"))][..1 + usize::from(has_layout)];
            let uv = format!(
                "(pair({}.0, {}.0) + (floor(uv * 32.0) + 0.5) * 0.5) * pair(1.0, {}1.0)",
                corner[0],
                corner[1],
                if is_flipped { "-" } else { "" }
            );
            jobs.push(job(&shader, target, &uv, textures, [32, 32]));
            wanted.push((
                target,
                corner,
                set.render(corner, Size::new(16, 16), has_layout.then_some(&layout)),
            ));
        }
    }
    for (drawn, (target, corner, wanted)) in shade(jobs).into_iter().zip(wanted) {
        assert!(drawn == wanted, "{target:?} at {corner:?}");
    }
}

/// How many more levels `drawn` is from `wanted` at the borders of tiles than elsewhere.
fn lines_at_borders(drawn: &Image, wanted: &Image) -> f64 {
    let (mut sums, mut counts) = ([0.0; 2], [0.0; 2]);
    for y in 16..256 {
        let cell = |x: usize| (((x as f64 + 0.5) / 512.0 - 0.5) * 2.0 / ((y as f64 + 0.5) / 256.0)).floor();
        for x in 1..511 {
            let is_border = usize::from(cell(x - 1) != cell(x + 1));
            sums[is_border] += f64::from(drawn.row(y)[x][0].abs_diff(wanted.row(y)[x][0]));
            counts[is_border] += 1.0;
        }
    }
    sums[1] / counts[1] - sums[0] / counts[0]
}

#[test]
#[ignore = "needs Mesa"]
fn a_plane_drawn_to_the_horizon_shows_no_lines_between_tiles() {
    let project = Project::new();
    project.add("a.png", &ground(256, 1));
    let (plane, mut jobs) = ("pair(uv.x - 0.5, 0.25) * 2.0 / uv.y", Vec::new());
    for (target, format) in [("desktop", "rgba8"), ("desktop", "bc7"), ("mobile", "astc-6x6")] {
        project.toml(&format!("[[rule]]\nfiles = '*'\nrole = 'wang'\nformat = '{format}'"));
        project.run(&format!("build art -o {format} --target {target}")).succeeds();
        let textures = [("tiles", project.path(&format!("{format}/{target}/a.ktx2")))];
        let languages = if target == "mobile" {
            &[Target::Glsl][..]
        } else {
            &[Target::Glsl, Target::Hlsl, Target::Wgsl]
        };
        for &language in languages {
            let mut job = job(&WangShader::default(), language, plane, &textures, [512, 256]);
            job["srgb"] = json!(true);
            jobs.push(job);
        }
    }
    // Without the gradients there are lines, and the measure sees them.
    let mut naive = jobs[0].clone();
    let source = naive["source"].as_str().unwrap();
    naive["source"] = json!(source.replace("dFdx(uv) * 0.25, dFdy(uv) * 0.25", "dFdx(place), dFdy(place)"));
    jobs.push(naive);

    // The same ground as one plain texture, which has no borders to show.
    let set = texfit::wang::make(ground(256, 1), Vec::new(), &Default::default()).unwrap().set;
    let whole = Project::new();
    whole
        .add("a.png", &set.render([-16, 0], Size::new(32, 16), None))
        .run("convert art/a.png -o a.ktx2 --format rgba8 --mips")
        .succeeds();
    let call = "texture(tiles, (vec2(uv.x - 0.5, 0.25) * 2.0 / uv.y + vec2(16.0, 0.0)) / vec2(32.0, 16.0))";
    let mut plain = shader_job(Target::Glsl, "", call, &[("tiles", whole.path("a.ktx2"))], [512, 256]);
    plain["srgb"] = json!(true);
    jobs.push(plain);

    let mut drawn = shade(jobs);
    let wanted = drawn.pop().unwrap();
    let mut lines: Vec<f64> = drawn.iter().map(|drawn| lines_at_borders(drawn, &wanted)).collect();
    let naive = lines.pop().unwrap();
    assert!(lines.iter().all(|levels| *levels < 1.0) && naive > 3.0, "{lines:?} {naive}");
}

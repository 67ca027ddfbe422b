//! The shaders, compiled by other people's compilers and drawn on Mesa.

use std::{fs, path::PathBuf, process::Command};

use serde_json::{Value, json};
use texfit::{
    export::shader::{Filter, PaletteForm, RecolourShader, Target},
    source,
};

use super::*;
use crate::rigs::{rig, shade, shader_job};

const LANGUAGES: [Target; 4] = [Target::Glsl, Target::Gles, Target::Hlsl, Target::Wgsl];

fn snippet(form: PaletteForm, target: Target) -> String {
    RecolourShader { form, ..RecolourShader::default() }.source(target)
}

fn sides(image: &Image) -> [u32; 2] {
    [image.size().width, image.size().height]
}

fn textures(project: &Project, reference: &str, palette: &str) -> [(&'static str, PathBuf); 2] {
    [("sprite", project.path(reference)), ("swatches", project.path(palette))]
}

#[track_caller]
fn assert_drawn(cases: Vec<(Value, Image)>) {
    let (jobs, wanted): (Vec<Value>, Vec<Image>) = cases.into_iter().unzip();
    for ((job, wanted), drawn) in jobs.iter().zip(wanted).zip(shade(jobs.clone())) {
        assert!(is_visibly_equal(&drawn, &wanted), "{} in {}", job["textures"], job["language"]);
    }
}

#[test]
fn the_command_prints_or_saves_a_shader_with_no_version_line() {
    let project = Project::new();
    for target in ["glsl", "gles", "hlsl", "wgsl", "unity", "unreal", "godot"] {
        let printed =
            project.run(&format!("shader recolour --for {target} --form stacked -q")).succeeds().stdout;
        project.run(&format!("shader recolor --for {target} --form stacked -o saved")).succeeds();
        assert_eq!(project.read("saved"), printed.as_bytes());
        assert!(
            printed.contains("recolourFiltered")
                && !printed.contains("#version")
                && !printed.contains("PALETTE_")
        );
    }
}

#[test]
#[ignore = "needs Mesa and the corpus"]
fn every_corpus_sprite_and_pair_comes_back_exactly_on_the_cpu_and_on_mesa() {
    let (project, folder, mut cases) = (Project::new(), corpus("sprites"), Vec::new());
    let mut check = |reference: &str, palette: &str, wanted: Image| {
        assert!(
            project
                .command("recolour -q -o back.png --apply")
                .args([palette, reference])
                .status()
                .unwrap()
                .success()
        );
        assert!(is_visibly_equal(&project.image("back.png"), &wanted), "{reference}");
        for target in [Target::Glsl, Target::Hlsl, Target::Wgsl] {
            let (snippet, textures) =
                (snippet(PaletteForm::Texture, target), textures(&project, reference, palette));
            cases.push((
                shader_job(target, &snippet, "recolour(sprite, uv, swatches)", &textures, sides(&wanted)),
                wanted.clone(),
            ));
        }
    };
    assert!(project.command("recolour -q -o out").arg(&folder).status().unwrap().success());
    let sprites: Vec<PathBuf> = files_under(&folder)
        .into_iter()
        .filter(|file| file.extension().is_some_and(|end| end == "png"))
        .collect();
    assert_eq!(sprites.len(), 191);
    for file in sprites {
        let stem = file.strip_prefix(&folder).unwrap().with_extension("").display().to_string();
        check(
            &format!("out/{stem}_reference.png"),
            &format!("out/{stem}_palette.png"),
            source::read(&file).unwrap(),
        );
    }
    for (number, line) in fs::read_to_string(folder.join("PAIRS.tsv")).unwrap().lines().enumerate().skip(1) {
        let fields: Vec<&str> = line.split('\t').collect();
        project
            .write("a.png", fs::read(folder.join(fields[0])).unwrap())
            .write("b.png", fs::read(folder.join(fields[1])).unwrap());
        let ran = project.run(&format!("recolour a.png --variant b=b.png -o {number}"));
        if fields[5] == "True" {
            ran.succeeds();
            check(
                &format!("{number}/a_reference.png"),
                &format!("{number}/a_palette.png"),
                project.image("a.png"),
            );
            check(
                &format!("{number}/a_reference.png"),
                &format!("{number}/a_palette_b.png"),
                project.image("b.png"),
            );
        } else {
            ran.fails(1, &["b.png"]);
        }
    }
    assert_drawn(cases);
}

/// Unity's include and Unreal's node, as HLSL that defines `recolour`.
fn as_hlsl(shader: RecolourShader, target: Target) -> String {
    let inputs = match shader.form {
        PaletteForm::Texture => ", Texture2D palette",
        PaletteForm::Parameters => "",
        _ => ", Texture2D palette, float scheme, float schemes",
    };
    let source = shader.source(target);
    let collection = "struct Collection { float4 Vectors[256]; };\nCollection MaterialCollection0;";
    if target != Target::Unreal {
        return source;
    }
    // glslang cannot pass a texture from one of a struct's functions to another, so they are made plain ones.
    let (functions, body) =
        source.split_once("struct TexfitRecolour {").unwrap().1.split_once("\n};").unwrap();
    let body = body.replace("TexfitRecolour texfit;", "").replace("texfit.", "");
    format!("{collection}{functions}\nfloat4 node(Texture2D reference, float2 uv{inputs}) {{{body}}}")
}

#[test]
#[ignore = "needs Mesa"]
fn every_form_draws_exactly_for_every_target_that_has_a_compiler() {
    let (project, hero, drawn) = (Project::new(), role::hero(100), sprite(300));
    project.add("s.png", &drawn).add("v.png", &split(&drawn)).add("few.png", &sprite(200));
    project.run("recolour art/s.png --variant v=art/v.png --stack").succeeds();
    project.run("recolour art/few.png --la").succeeds();
    project.run("recolour art/few.png -p few.txt -o numbers.png").succeeds();
    hero.build("");
    for (from, palette) in [
        (&project, "art/s_palette.png"),
        (&project, "art/few_palette.png"),
        (&hero, "out/mobile/palette-0.ktx2"),
    ] {
        let mut flipped = from.image(palette);
        flipped.flip_vertically();
        from.write(&format!("{palette}.flipped.png"), encoded(&flipped, image::ImageFormat::Png));
    }
    let parameters = String::from_utf8(project.read("few.txt")).unwrap();
    let mut colours: Vec<f32> =
        parameters.split(['(', ',', ')']).filter_map(|value| value.trim().parse().ok()).collect();
    colours.resize(256 * 4, 0.0);

    let mut cases = Vec::new();
    for target in LANGUAGES.into_iter().chain([Target::Unity, Target::Unreal]) {
        for (form, from, reference, palette, arguments, wanted) in [
            (
                PaletteForm::Texture,
                &project,
                "art/few_reference.png",
                "art/few_palette.png",
                ", swatches",
                sprite(200),
            ),
            (
                PaletteForm::Stacked,
                &project,
                "art/s_reference.png",
                "art/s_palette.png",
                ", swatches, 1, 2",
                split(&drawn),
            ),
            (PaletteForm::Parameters, &project, "numbers.png", "", "", sprite(200)),
            (
                PaletteForm::Indexed,
                &hero,
                "out/mobile/hero/idle.ktx2",
                "out/mobile/palette-0.ktx2",
                ", swatches, 2, 3",
                split(&sprite(100)),
            ),
        ] {
            let palette =
                if target == Target::Unity { format!("{palette}.flipped.png") } else { palette.to_owned() };
            let textures = &textures(from, reference, &palette)[..if arguments.is_empty() { 1 } else { 2 }];
            let call = format!(
                "{}(sprite, uv{arguments})",
                if target == Target::Unreal { "node" } else { "recolour" }
            );
            let source = as_hlsl(RecolourShader { form, ..RecolourShader::default() }, target);
            let mut job = shader_job(target, &source, &call, textures, sides(&wanted));
            job["srgb"] = json!(palette.ends_with(".ktx2"));
            job["colours"] = json!(if arguments.is_empty() { &colours[..] } else { &[] });
            cases.push((job, wanted));
        }
    }
    assert_drawn(cases);
}

#[test]
#[ignore = "needs Mesa"]
fn filtering_blends_colours_and_leaves_no_fringe_of_the_invisible_entry() {
    let project = Project::new();
    let row = vec![[0, 0, 0, 255], [0, 0, 240, 255], [240, 0, 0, 255], [0; 4]];
    project.add("s.png", &Image::new(Size::new(4, 1), row)).run("recolour art").succeeds();
    let textures = textures(&project, "art/s_reference.png", "art/s_palette.png");
    let job = |target| {
        shader_job(
            target,
            &snippet(PaletteForm::Texture, target),
            "recolourFiltered(sprite, uv, swatches)",
            &textures,
            [8, 1],
        )
    };
    for drawn in shade(LANGUAGES.map(job).into()) {
        assert_eq!(
            drawn.pixels()[3..7],
            [[60, 0, 180, 255], [180, 0, 60, 255], [240, 0, 0, 191], [240, 0, 0, 64]]
        );
    }
}

#[test]
#[ignore = "needs Mesa"]
fn a_sprite_drawn_at_a_quarter_of_its_size_shows_its_third_level() {
    let project = Project::new();
    project.add("s.png", &pixel_art(32)).run("recolour art --mips").succeeds();
    let file = ktx2::Reader::new(project.read("art/s_reference.ktx2")).unwrap();
    let level = Image::new(Size::new(8, 8), file.levels().nth(2).unwrap().data.as_chunks().0.to_vec());
    let textures = textures(&project, "art/s_reference.ktx2", "art/s_palette.png");
    let job = |target| {
        shader_job(
            target,
            &snippet(PaletteForm::Texture, target),
            "recolourMipped(sprite, uv, swatches)",
            &textures,
            [8, 8],
        )
    };
    assert_drawn(
        LANGUAGES.map(|target| (job(target), recombined(&level, &project.image("art/s_palette.png")))).into(),
    );
}

#[test]
#[ignore = "needs Godot 3"]
fn godot_draws_a_variant_from_a_stack() {
    let (project, drawn) = (Project::new(), gradient(32, 24));
    project.add("s.png", &drawn).add("v.png", &swapped(&drawn));
    project.run("recolour art/s.png --variant v=art/v.png --stack -o sprite.png -t palette.png").succeeds();
    let shader =
        RecolourShader { form: PaletteForm::Stacked, filter: Filter::Bilinear, ..RecolourShader::default() };
    project.write("sprite.gdshader", shader.source(Target::Godot)).write("project.godot", "");
    let mut godot = Command::new("xvfb-run");
    godot
        .current_dir(project.path(""))
        .args("-a timeout 120 godot3 --audio-driver Dummy -s".split(' '))
        .arg(rig("godot/draw.gd"));
    let output = godot.output().unwrap();
    assert!(project.path("drawn.png").exists(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(
        largest_difference(&project.image("drawn.png"), &swapped(&drawn)),
        0,
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}

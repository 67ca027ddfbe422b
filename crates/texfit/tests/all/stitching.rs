//! `texfit stitch`, and atlases on other people's GPUs.

use std::{path::Path, process::Command};

use serde_json::json;
use texfit::{Format, Image, Size, export::shader::Target};
use texfit_runtime::{
    ColourSpace, Rect, Texture,
    atlas::{Atlas, AtlasOptions},
    container::{self, Container, WriteOptions},
    manifest::Manifest,
};

use crate::{
    rigs::{decode_elsewhere, shade, shader_job},
    support::*,
};

fn crop(image: &Image, rect: Rect) -> Image {
    Image::from_fn(rect.size(), |x, y| image.row((rect.y + y) as usize)[(rect.x + x) as usize])
}

fn ktx2(texture: &Texture) -> Vec<u8> {
    let mut file = Vec::new();
    container::write(texture, WriteOptions::new(Container::Ktx2), &mut file).unwrap();
    file
}

/// `picture` at each level of a sprite of `size`.
fn encoded_levels(format: Format, size: Size, picture: impl Fn(Size) -> Image) -> Texture<'static> {
    let options = texfit_codec::Options {
        effort: texfit::Effort::Draft,
        colour_space: ColourSpace::Linear,
        ..Default::default()
    };
    let level = |level| texfit_codec::encode(&picture(size.mip(level)), format, options).unwrap().into();
    Texture::new(format, size, (0..size.full_mip_count()).map(level).collect())
}

fn decoded(texture: &Texture, level: u32) -> Image {
    let size = texture.size.mip(level);
    texfit_codec::decode(&texture.levels[level as usize], texture.format, size, ColourSpace::Linear).unwrap()
}

fn rect(manifest: &Manifest, key: &str) -> Rect {
    let [x, y, width, height] = manifest.assets[key].rect;
    Rect { x, y, width, height }
}

impl Project {
    fn manifest(&self, name: &str) -> Manifest {
        Manifest::from_json(&self.read(name)).unwrap()
    }

    /// Encodes a picture as the file `name`.
    fn encode(&self, name: &str, picture: &Image, options: &str) -> &Self {
        self.add("in.png", picture)
            .run(&format!("convert art/in.png -o {name} --effort draft {options}"))
            .succeeds();
        self
    }
}

#[test]
fn in_every_format_each_sprite_decodes_as_it_does_alone_at_every_level() {
    let sizes =
        [(1, 1), (13, 7), (24, 24), (37, 50), (3, 29)].map(|(width, height)| Size::new(width, height));
    for &format in Format::ENCODED {
        let project = Project::new();
        let sprites =
            sizes.map(|size| encoded_levels(format, size, |size| noisy(size.width, size.height, 5)));
        for sprite in &sprites {
            project.write(&format!("in/{}.ktx2", sprite.size), ktx2(sprite));
        }
        project.run("stitch in -o atlas.ktx2 --size 400x260 --mip-depth 2").succeeds();
        let (manifest, file) = (project.manifest("atlas.json"), project.read("atlas.ktx2"));
        let atlas = container::read(&file).unwrap();
        assert_eq!((manifest.bytes, atlas.levels.len()), (atlas.gpu_bytes(), 3));
        for level in 0..3 {
            let page = decoded(&atlas, level);
            for sprite in &sprites {
                let alone = decoded(sprite, level.min(sprite.levels.len() as u32 - 1));
                assert!(
                    crop(&page, rect(&manifest, &format!("{}.ktx2", sprite.size)).mip(level)) == alone,
                    "{format}"
                );
            }
        }
    }
}

#[test]
fn files_that_fail_are_named_and_the_rest_are_written() {
    let project = Project::new();
    project.encode("odd.dds", &gradient(8, 8), "--format bc1").encode(
        "a.dds",
        &gradient(16, 8),
        "--format bc7",
    );
    project.encode("big.dds", &gradient(64, 64), "--format bc7").encode(
        "linear.ktx2",
        &gradient(8, 8),
        "--format bc7 --linear",
    );
    project.encode("b.ktx", &gradient(8, 8), "--format bc7").encode(
        "other/a.dds",
        &gradient(8, 8),
        "--format bc7",
    );
    let arguments = "stitch odd.dds a.dds art/in.png none.dds big.dds linear.ktx2 a.dds b.ktx other/a.dds \
                     -o out/atlas.dds --size 64x64 --json";
    let ran = project
        .run(arguments)
        .fails(1, &["odd.dds: another format", "in.png: not a texture", "big.dds: no space for 64x64"]);
    let reasons: Vec<_> =
        ran.json()["failed"].as_array().unwrap().iter().map(|failure| failure["reason"].clone()).collect();
    assert_eq!(
        reasons,
        ["same-name", "no-space", "not-a-texture", "another-colour-space", "unreadable", "another-format"]
    );
    let manifest = project.manifest("out/atlas.json");
    assert_eq!(manifest.assets.keys().collect::<Vec<_>>(), ["a.dds", "b.ktx"]);
    assert_eq!((&manifest.files[..], manifest.textures[0].srgb), (&["atlas.dds".to_owned()][..], true));
}

#[test]
fn the_margin_is_one_unless_it_is_set_and_more_pages_can_be_opened() {
    let project = Project::new();
    (0..4).for_each(|number| {
        _ = project.encode(&format!("in/{number}.astc"), &gradient(16, 16), "--format astc-4x4")
    });
    project.run("stitch in -o in/atlas.astc --size 32 --margin 0").succeeds();
    project.run("stitch in -o in/atlas.astc --size 32").fails(1, &["no space"]);
    project.run("stitch in -o in/atlas.astc --size 40x32 --max-pages 5").succeeds();
    let manifest = project.manifest("in/atlas.json");
    assert_eq!(
        (manifest.assets.len(), manifest.files),
        (4, vec!["atlas.astc".to_owned(), "atlas-1.astc".to_owned()])
    );
}

#[test]
fn earlier_pages_are_deleted_when_they_are_not_needed_and_are_never_sprites() {
    let project = Project::new();
    (0..3)
        .for_each(|number| _ = project.encode(&format!("in/{number}.dds"), &gradient(8, 8), "--format bc7"));
    project.run("stitch in -o in/small.dds --size 12 --max-pages 3").succeeds();
    project.run("stitch in -o in/large.dds --size 64").succeeds();
    assert_eq!(project.manifest("in/large.json").assets.len(), 3);
    project.run("stitch in -o in/small-1.dds --size 64").fails(1, &["in the way"]);
    project.run("stitch in -o in/large.ktx2 --size 64").fails(1, &["large.json is in the way"]);
    project.run("stitch in/large.dds in/0.dds -o in/large.dds --size 128").fails(1, &["is an input"]);

    project.run("stitch in/2.dds in/0.dds in/1.dds -o in/small.dds --size 64").succeeds();
    assert_eq!(
        (project.snapshot("in").len(), project.read("in/small.dds")),
        (3 + 4, project.read("in/large.dds"))
    );
}

#[test]
fn rectangles_count_from_the_top_even_if_the_bottom_row_is_stored_first() {
    let project = Project::new();
    project.encode("a.ktx2", &gradient(10, 7), "--format etc2-rgb --flip-y");
    project.run("stitch a.ktx2 -o atlas.ktx2 --size 32x32").succeeds();
    assert_eq!(
        crop(&project.image("atlas.ktx2"), rect(&project.manifest("atlas.json"), "a.ktx2")),
        project.image("a.ktx2")
    );
}

#[test]
fn nothing_of_the_user_s_is_written_over() {
    let project = Project::new();
    let before =
        project.encode("a.dds", &gradient(8, 8), "--format bc1").write("ours.json", "{}").snapshot("");
    for (arguments, status, word) in [
        ("-o a.dds --size 64", 1, "is an input"),
        ("-o ours.dds --size 64", 1, "ours.json is in the way"),
        ("-o b.png --size 64", 2, ".ktx2"),
        ("-o b.astc --size 64", 1, "cannot hold"),
        ("-o b.dds --size 250x250", 2, "252x252"),
        ("-o b.dds --size 99999x4", 2, "16384"),
        ("-o b.dds --size 4x4", 1, "no space"),
        ("-o b.dds --size 64 --mip-depth 1", 1, "--mips"),
    ] {
        project.run(&format!("stitch a.dds {arguments}")).fails(status, &[word]);
        assert!(project.snapshot("") == before, "{arguments}");
    }
}

#[test]
#[ignore = "needs Mesa"]
fn mesa_shows_unused_blocks_as_transparent_or_else_black() {
    let project = Project::new();
    let job = |format: &Format| {
        let atlas = Atlas::new(AtlasOptions::new(*format, Size::new(12, 12))).unwrap();
        project.write(&format!("{format}.ktx2"), ktx2(&atlas.page(0).unwrap()));
        json!({ "file": project.path(&format!("{format}.ktx2")) })
    };
    for (format, page) in
        Format::ENCODED.iter().zip(decode_elsewhere(Format::ENCODED.iter().map(job).collect()))
    {
        let empty = [0, 0, 0, if format.info().channels == 4 { 0 } else { 255 }];
        assert!(page.pixels().iter().all(|&texel| texel == empty), "{format}: {:?}", page.pixels()[0]);
    }
}

#[test]
#[ignore = "needs Mesa"]
fn filtering_shows_no_neighbour_at_any_level() {
    let (project, mut random, mut jobs) = (Project::new(), fastrand::Rng::with_seed(1), Vec::new());
    for (format, mip_depth) in
        [(Format::Rgba8, 2), (Format::Bc7, 0), (Format::Bc7, 2), (Format::Astc6x6, 0), (Format::Astc6x6, 3)]
    {
        let mut atlas =
            Atlas::new(AtlasOptions { mip_depth, ..AtlasOptions::new(format, Size::new(384, 384)) }).unwrap();
        let mut red_ones = Vec::new();
        for number in 0..200 {
            let colour = if number % 4 == 1 { [255, 0, 0, 255] } else { [0, 255, 0, 255] };
            let size = Size::new(random.u32(16..50), random.u32(16..50));
            let placed =
                atlas.insert(&encoded_levels(format, size, |size| Image::from_fn(size, |_, _| colour)));
            red_ones.extend(placed.ok().filter(|_| colour[0] > 0));
        }
        let name = format!("{format}-{mip_depth}.ktx2");
        project.write(&name, ktx2(&atlas.page(0).unwrap()));
        for [left, top, right, bottom] in red_ones.iter().take(8).map(|placement| placement.uv()) {
            // The clamp makes the drawing's outer pixels sample the very edge.
            let at = format!(
                "mix(vec2({left:?}, {top:?}), vec2({right:?}, {bottom:?}), clamp(uv * 1.2 - 0.1, 0.0, 1.0))"
            );
            let call = format!(
                "max(max(textureLod(page, {at}, 0.0), textureLod(page, {at}, 1.0)), \
                 max(textureLod(page, {at}, 2.0), textureLod(page, {at}, 3.0)))"
            );
            jobs.push(shader_job(Target::Glsl, "", &call, &[("page", project.path(&name))], [32, 32]));
        }
    }
    assert!(jobs.len() > 20);
    for drawn in shade(jobs) {
        assert!(
            drawn.pixels().iter().all(|pixel| pixel[0] > 250 && pixel[1] <= 1),
            "{:?}",
            drawn.pixels()[0]
        );
    }
}

#[test]
#[ignore = "needs Mesa"]
fn the_wgpu_example_uploads_each_icon_once_and_draws_the_last_screen() {
    let project = Project::new();
    (0..100).for_each(|number| _ = project.add(&format!("{number:03}.png"), &noisy(64, 64, number)));
    project.run("convert art -o icons --container dds --format bc7 --effort draft").succeeds();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(root).args(
        "run -q --locked --manifest-path examples/wgpu-atlas/Cargo.toml --target-dir target".split(' '),
    );
    let output = cargo.arg(project.path("icons")).arg(project.path("screen.png")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(String::from_utf8_lossy(&output.stdout).contains(&format!("uploaded {} bytes", 100 * 64 * 64)));

    let screen = project.image("screen.png");
    for cell in 0..12 {
        let drawn = crop(&screen, Rect::at(cell % 4 * 64, cell / 4 * 64, Size::new(64, 64)));
        assert!(
            largest_difference(&drawn, &project.image(&format!("icons/{:03}.dds", 88 + cell))) <= 1,
            "{cell}"
        );
    }
}

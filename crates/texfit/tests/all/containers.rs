//! Other people's texture files in our readers, and ours in theirs.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::json;
use texfit::{Format, Image, source};
use texfit_runtime::{
    ColourSpace, Family, Texture,
    container::{self, Container, WriteOptions},
};

use crate::{rigs::decode_elsewhere, support::*};

/// The corpus's files, with the credits' own summary of each.
fn corpus_files() -> BTreeMap<PathBuf, String> {
    let credits = fs::read_to_string(corpus("containers/SOURCES.tsv")).unwrap();
    let columns = credits.lines().skip(1).map(|line| line.split('\t').collect::<Vec<_>>());
    columns
        .map(|columns| (corpus("containers").join(columns[0]), format!("{} {}", columns[0], columns[4])))
        .collect()
}

/// A word that the refusal must have, going by the summary alone. `None` for a plain 2D file.
fn expected_refusal(summary: &str) -> Option<&'static str> {
    let summary = summary.replace("array=0", "").replace("x1 block", " block");
    let reasons: [(&[&str], _); 7] = [
        (&["depth=", "27x27x"], "volume"),
        (&["cube"], "cube map"),
        (&["array="], "array"),
        (&["ETC1S", "UASTC"], "Basis"),
        (&["pvrtc"], "PVRTC"),
        (&["BC6H", "HDR", "hdr", "float_r32", "b10g11r11"], "HDR"),
        (&["dxgi=0"], "DXGI format 0"),
    ];
    reasons
        .into_iter()
        .find(|(signs, _)| signs.iter().any(|sign| summary.contains(sign)))
        .map(|(_, word)| word)
}

/// The top level as it is stored.
fn stored(texture: &Texture) -> Image {
    let colour_space = texture.colour_space.unwrap_or(ColourSpace::Linear);
    texfit_codec::decode(&texture.levels[0], texture.format, texture.size, colour_space).unwrap()
}

/// GPUs may round the blends of BC1 to BC5 as they like, and EAC has more bits than the 8 that are compared.
pub fn tolerance(format: Format) -> u8 {
    match format {
        Format::Bc7 => 0,
        _ if format.family() == Family::Bc => 2,
        Format::EacR11 | Format::EacRg11 | Format::Rgb565 | Format::Rgba5551 => 1,
        _ => 0,
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_other_corpus_file_is_described_and_refused_by_name() {
    let project = Project::new();
    for (path, summary) in corpus_files() {
        let described = project.command("info").arg(&path).output().unwrap();
        let converted = project.command("convert -o out.ktx2").arg(&path).output().unwrap();
        let (description, error) =
            (String::from_utf8_lossy(&described.stdout), String::from_utf8_lossy(&converted.stderr));
        assert!(described.status.success(), "{summary}");
        assert_eq!(
            converted.status.code(),
            Some(i32::from(expected_refusal(&summary).is_some())),
            "{summary}: {error}"
        );
        if let Some(word) = expected_refusal(&summary) {
            let cause = error.split_once(": it is").unwrap().1;
            assert!(cause.contains(word) && description.contains(cause), "{summary}: {error}");
        }
    }
}

#[test]
#[ignore = "needs Mesa and the corpus"]
fn every_plain_corpus_file_decodes_as_on_mesa() {
    let project = Project::new();
    let (mut jobs, mut ours) = (Vec::new(), Vec::new());
    for (mut path, summary) in
        corpus_files().into_iter().filter(|(_, summary)| expected_refusal(summary).is_none())
    {
        let bytes = fs::read(&path).unwrap();
        let texture = container::read(&bytes).unwrap();
        // Mesa gets KTX files as they are. The blocks of the others are handed to it in one.
        if !summary.contains(" KTX") {
            path = project.path(&format!("{}.ktx", jobs.len()));
            let plain = Texture { swizzle: texfit_runtime::Swizzle::IDENTITY, ..texture.clone() };
            container::write(&plain, WriteOptions::new(Container::Ktx), fs::File::create(&path).unwrap())
                .unwrap();
        }
        let mut image = stored(&texture);
        if summary.contains("0x83F0") {
            image.pixels_mut().iter_mut().for_each(|pixel| *pixel = texture.swizzle.apply(*pixel));
        }
        jobs.push(json!({ "file": path }));
        ours.push((summary, texture.format, image));
    }
    assert!(ours.len() > 130);
    for ((summary, format, ours), theirs) in ours.into_iter().zip(decode_elsewhere(jobs)) {
        assert!(
            largest_difference(&ours, &theirs) <= tolerance(format),
            "{summary}: {}",
            largest_difference(&ours, &theirs)
        );
    }
}

#[test]
#[ignore = "needs Pillow and the corpus"]
fn the_corpus_dds_files_that_pillow_reads_look_the_same_to_us() {
    // Pillow has no ASTC, ETC, premultiplied, swizzled or signed BC4 formats, and wants a correct header.
    // It shows a grey file that also has the RGB flag as red.
    let unread =
        "8_l.dds astc etc1 dxt2 dxt4 rxgb snorm bc5s dxgi=93 dxgi=61 dxgi=49 size_24 size_0. no_pixel_format";
    let is_read = |(_, summary): &(PathBuf, String)| {
        summary.contains(" DDS")
            && expected_refusal(summary).is_none()
            && !unread
                .split(' ')
                .any(|word| summary.to_lowercase().contains(word) && !summary.contains("astcenc"))
    };
    let paths: Vec<PathBuf> = corpus_files().into_iter().filter(is_read).map(|(path, _)| path).collect();
    assert!(paths.len() > 40);
    for (path, theirs) in
        paths.iter().zip(decode_elsewhere(paths.iter().map(|path| json!({ "file": path })).collect()))
    {
        assert!(largest_difference(&source::read(path).unwrap(), &theirs) <= 2, "{}", path.display());
    }
}

/// Converts a sprite, with mips, to each of `formats` in files with `extension`.
fn converted(
    project: &Project,
    formats: impl IntoIterator<Item = Format>,
    extension: &str,
    options: &str,
) -> Vec<(Format, PathBuf)> {
    project.write("in.png", fs::read(demo().join("props/scout.png")).unwrap());
    let convert = |format: Format| {
        let name = format!("{format}{}.{extension}", options.replace(' ', ""));
        project.run(&format!("convert in.png -o {name} --format {format} --mips --pad {options}")).succeeds();
        (format, project.path(&name))
    };
    formats.into_iter().map(convert).collect()
}

fn stored_in(path: &Path) -> Image {
    stored(&container::read(&fs::read(path).unwrap()).unwrap())
}

#[test]
#[ignore = "needs Mesa"]
fn mesa_decodes_every_format_that_we_write_as_we_do() {
    let project = Project::new();
    let forms =
        [("ktx", "--effort best"), ("ktx", "--big-endian --linear --effort draft"), ("ktx2", "--zstd")];
    let files: Vec<_> = forms
        .iter()
        .flat_map(|(extension, options)| converted(&project, Format::ENCODED.to_vec(), extension, options))
        .collect();
    for ((format, path), theirs) in
        files.iter().zip(decode_elsewhere(files.iter().map(|(_, path)| json!({ "file": path })).collect()))
    {
        assert!(largest_difference(&stored_in(path), &theirs) <= tolerance(*format), "{}", path.display());
    }
}

#[test]
#[ignore = "needs Pillow"]
fn pillow_reads_our_dds_files() {
    let project = Project::new();
    let formats = || {
        Format::ENCODED
            .iter()
            .copied()
            .filter(|format| [Family::Uncompressed, Family::Bc].contains(&format.family()))
    };
    let files =
        [converted(&project, formats(), "dds", ""), converted(&project, formats(), "dds", "--linear")]
            .concat();
    for ((format, path), theirs) in
        files.iter().zip(decode_elsewhere(files.iter().map(|(_, path)| json!({ "file": path })).collect()))
    {
        let ours = if *format == Format::R8 { stored_in(path) } else { source::read(path).unwrap() };
        assert!(largest_difference(&ours, &theirs) <= tolerance(*format), "{}", path.display());
    }
}

#[test]
#[ignore = "needs astcenc"]
fn astcenc_decodes_our_astc_and_ktx_files_as_we_do() {
    let project = Project::new();
    for extension in ["astc", "ktx"] {
        for (_, path) in converted(&project, texfit::Platform::Mobile.formats(), extension, "") {
            assert!(
                Command::new("astcenc")
                    .arg("-ds")
                    .arg(&path)
                    .arg(project.path("back.png"))
                    .arg("-silent")
                    .status()
                    .unwrap()
                    .success()
            );
            let theirs = source::read(&project.path("back.png")).unwrap();
            // astcenc 4 rounds from half floats, where GPUs take the top eight bits.
            assert!(largest_difference(&stored_in(&path), &theirs) <= 1, "{}", path.display());
        }
    }
}

#[test]
#[ignore = "needs LÖVE"]
fn love_draws_our_ktx_files() {
    let project = Project::new();
    // LÖVE has BC1 only without alpha.
    project
        .add("opaque.png", &noisy(64, 32, 1))
        .run("convert art/opaque.png -o opaque.ktx --format bc1 --linear")
        .succeeds();
    let formats =
        [Format::Bc3, Format::Bc7, Format::Etc2Rgb, Format::Etc2Rgba8, Format::Astc4x4, Format::Astc10x6];
    let files = converted(&project, formats, "ktx", "--linear");
    for (format, path) in files.into_iter().chain([(Format::Bc1, project.path("opaque.ktx"))]) {
        let game = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../rigs/love");
        assert!(
            Command::new("xvfb-run")
                .args(["-a", "love"])
                .arg(game)
                .arg(&path)
                .arg(project.path("drawn.png"))
                .status()
                .unwrap()
                .success()
        );
        assert!(
            largest_difference(&stored_in(&path), &source::read(&project.path("drawn.png")).unwrap())
                <= tolerance(format),
            "{format}"
        );
    }
}

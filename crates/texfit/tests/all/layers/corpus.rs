//! Files that Photoshop, Aseprite and other programs wrote.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use texfit::{
    layers::{Document, Error, psd::Psd},
    source,
};

use super::{
    bad_input::{assert_truncations_are_refused_or_right, try_picture},
    differences, picture, varied,
};
use crate::{
    rigs::rig,
    support::{Project, corpus, files_under},
};

fn photoshop_files(folder: &str) -> Vec<PathBuf> {
    let is_photoshop = |path: &PathBuf| path.extension().is_some_and(|end| end == "psd" || end == "psb");
    files_under(&corpus(folder)).into_iter().filter(is_photoshop).collect()
}

fn name(path: &Path) -> &str {
    path.file_name().unwrap().to_str().unwrap()
}

#[test]
#[ignore = "needs the corpus"]
fn composites_match_what_photoshop_stored() {
    // These have a placeholder for a picture, or use what is not drawn, or are random.
    let apart = [
        "layer-name-emoji",
        "effects-enabled",
        "clip-adjustment",
        "passthrough_opacity",
        "vector-mask2",
        "dissolve",
    ];
    let mut files = [photoshop_files("psd/blend-modes"), photoshop_files("psd/structure")].concat();
    files.retain(|path| !apart.contains(&path.file_stem().unwrap().to_str().unwrap()));
    files.extend(["oov/clipping.psd", "oov/rgb16bit.psd"].map(|name| corpus("psd").join(name)));
    assert_eq!(files.len(), 27 + 16 + 2);
    for path in files {
        let bytes = fs::read(&path).unwrap();
        let file = Psd::read(&bytes).unwrap();
        let (mean, most) =
            differences(&file.stack().unwrap().composite().unwrap(), &file.stored_picture().unwrap());
        println!("{}: {mean:.3}", name(&path));
        assert!(mean < 0.5 && most <= 3.0, "{}: {mean}, {most}", name(&path));
    }
}

#[test]
#[ignore = "needs the corpus and psd-tools"]
fn every_file_agrees_with_psd_tools_or_with_the_picture_that_it_reads() {
    let scratch = Project::new();
    scratch.write("ours.psd", varied().write());
    let files = [photoshop_files("psd"), vec![scratch.path("ours.psd")]].concat();
    assert!(
        Command::new("python3")
            .arg(rig("photoshop.py"))
            .arg(scratch.path(""))
            .args(&files)
            .status()
            .unwrap()
            .success()
    );
    let mut disagreements = Vec::new();
    for (number, path) in files.iter().enumerate() {
        match try_picture(&fs::read(path).unwrap()) {
            // It has a colour overlay, and was saved with no flattened picture.
            Err(Error::NoStoredPicture(_)) => assert_eq!(name(path), "effects-enabled.psd"),
            outcome => {
                let ours = outcome.unwrap();
                let means = ["composite", "stored"]
                    .map(|kind| differences(&ours, &scratch.image(&format!("{number}-{kind}.png"))).0);
                if means.iter().all(|mean| *mean > 1.0) {
                    disagreements.push((name(path), means));
                }
            }
        }
    }
    assert_eq!(disagreements, []);
}

#[test]
#[ignore = "needs the corpus"]
fn aseprite_files_match_what_aseprite_exported() {
    let folder = corpus("images/aseprite");
    let read = |name: &str| fs::read(folder.join(format!("{name}.aseprite"))).unwrap();
    for exported in ["background", "basic-16x16", "grayscale", "indexed_01", "tilemap", "transparency_01"] {
        let (bytes, expected) =
            (read(exported.trim_end_matches("_01")), source::read(&folder.join(format!("{exported}.png"))));
        let (expected, stack) = (expected.unwrap(), Document::read(&bytes).unwrap().stack(0).unwrap());
        assert_eq!(differences(&picture(&bytes), &expected).1, 0.0, "{exported}");
        assert!(differences(&stack.composite().unwrap(), &expected).1 <= 2.0, "{exported}");
    }
    let all = files_under(&folder).into_iter().filter(|path| name(path).ends_with(".aseprite"));
    for bytes in all.map(|path| fs::read(path).unwrap()) {
        assert!(source::frames(&bytes).unwrap().all(|frame| frame.is_ok()));
        assert_truncations_are_refused_or_right(&bytes);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn truncations_of_other_programs_files_are_refused_or_read_correctly() {
    for file in
        ["structure/group.psb", "structure/mask.psd", "oov/rgb16bit.psd", "other-writers/photopea.psd"]
    {
        assert_truncations_are_refused_or_right(&fs::read(corpus("psd").join(file)).unwrap());
    }
}

use std::{fs, os::unix::fs::symlink};

use super::*;

/// `art` leads to a chain of `length` directories, each of which links twice to the next. The last holds an image.
fn create_link_chain(length: usize) -> Project {
    let project = Project::new();
    project.write(&format!("chain/{length}/a.png"), encoded(&disc(8), image::ImageFormat::Png));
    for index in 0..length {
        let directory = project.path(&format!("chain/{index}"));
        fs::create_dir_all(&directory).unwrap();
        for name in ["left", "right"] {
            symlink(format!("../{}", index + 1), directory.join(name)).unwrap();
        }
    }
    symlink("chain/0", project.path("art")).unwrap();
    project
}

#[test]
fn exponentially_many_paths_are_refused() {
    let project = create_link_chain(30);
    for command in [
        "build art -o out --target desktop --depfile out.d",
        "build art -o out --target desktop --watch",
        "build art -o out --target desktop --engine unity-import",
        "pack art -o sheet",
        "convert art -o out --container png",
        "info art",
    ] {
        run_with_memory_cap(&project, command).fails(1, &["chain/30", "more than 1000 paths"]);
    }
}

#[test]
fn each_path_to_a_directory_gives_its_own_assets() {
    let keys: Vec<String> = create_link_chain(2).build("").manifest.assets.into_keys().collect();
    assert_eq!(keys, ["left/left/a.png", "left/right/a.png", "right/left/a.png", "right/right/a.png"]);
}

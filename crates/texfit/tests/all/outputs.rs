//! What a build leaves on disk and prints.

use std::{fs, process::Stdio};

use ktx2::{ColorModel, Format, SupercompressionScheme, TransferFunction};

use crate::support::*;

#[test]
fn a_texture_states_its_format_colour_space_and_orientation() {
    let project = Project::mixed();
    project.toml("[[rule]]\nfiles = '**'\nformat = 'astc-8x5'\n[[rule]]\nfiles = 'sky.png'\nrole = 'data'");
    let build = project.build("");
    for (key, format, transfer) in [
        ("rock.png", Format::ASTC_8x5_SRGB_BLOCK, TransferFunction::SRGB),
        ("sky.png", Format::ASTC_8x5_UNORM_BLOCK, TransferFunction::Linear),
    ] {
        let file = build.file(key);
        assert_eq!((file.header().format, file.header().level_count), (Some(format), 7));
        assert_eq!((file.transfer_function(), file.color_model()), (Some(transfer), Some(ColorModel::ASTC)));
        assert_eq!(file.is_alpha_premultiplied(), Some(false));
        assert!(file.key_value_data().any(|entry| entry == ("KTXorientation", b"rd\0")));
    }
}

#[test]
fn the_manifest_has_the_documented_fields() {
    let project = Project::new();
    project.add("ui/été 日本.png", &noisy(30, 20, 1)).toml("[[rule]]\nfiles = 'ui'\nformat = 'rgba8'");
    project.build("--no-mips --budget 4096 --no-report");
    let expected = serde_json::json!({
        "version": 1, "target": "mobile", "budget": 4096, "bytes": 2400,
        "textures": [{
            "file": "ui/été 日本.ktx2", "format": "rgba8", "width": 30, "height": 20, "levels": 1, "bytes": 2400,
            "srgb": true, "premultiplied": false, "orientation": "top-down", "swizzle": "rgba",
        }],
        "assets": { "ui/été 日本.png": {
            "role": { "kind": "texture" }, "texture": 0, "rect": [0, 0, 30, 20], "rotated": false,
            "size": [30, 20], "trim": [0, 0, 30, 20], "psnr": null,
        }},
        "files": ["ui/été 日本.ktx2"],
    });
    assert_eq!(
        serde_json::from_slice::<serde_json::Value>(&project.read("out/mobile/manifest.json")).unwrap(),
        expected
    );
}

#[test]
fn zstd_shrinks_the_file_and_not_the_gpu_bytes() {
    let project = Project::new();
    project.add("a.png", &disc(100));
    let plain = project.build("--no-report");
    let plain_length = plain.file("a.png").data().len();
    let packed = project.toml("[target.mobile]\nzstd = true").build("--no-report");
    assert_eq!(
        packed.file("a.png").header().supercompression_scheme,
        Some(SupercompressionScheme::Zstandard)
    );
    assert!(packed.file("a.png").data().len() < plain_length && packed.manifest == plain.manifest);
}

#[test]
fn a_rebuild_deletes_its_own_stale_files_and_no_others() {
    let project = Project::mixed();
    project.build("");
    project.write("out/mobile/rock.ktx2.meta", "guid").write("out/mobile/notes/todo.txt", "mine");
    fs::remove_file(project.path("art/fx/disc.png")).unwrap();
    project.build("--no-report");
    let names: Vec<_> = project.snapshot("out/mobile").into_keys().collect();
    let expected = ["manifest.json", "notes/todo.txt", "rock.ktx2", "rock.ktx2.meta", "sky.ktx2"];
    assert_eq!(names, expected.map(std::path::PathBuf::from));
}

#[test]
fn a_manifest_cannot_make_a_build_delete_outside_its_folder() {
    let project = Project::mixed();
    let mut manifest = project.build("").manifest;
    // Not an input, which a separate check would protect.
    project.write("notes.txt", "mine");
    manifest.files.push("../../notes.txt".to_owned());
    project.write("out/mobile/manifest.json", manifest.to_json()).build("");
    assert_eq!(project.text("notes.txt"), "mine");
}

#[test]
fn a_file_that_texfit_did_not_write_is_never_replaced() {
    for name in ["manifest.json", "rock.ktx2"] {
        let project = Project::mixed();
        project.write(&format!("out/mobile/{name}"), "mine").try_build("").fails(1, &[name, "in the way"]);
        assert_eq!(project.read(&format!("out/mobile/{name}")), b"mine");
    }
    let project = Project::mixed();
    project.toml("[target.art]\nplatform = 'mobile'").run("build art -o .").fails(1, &["the art is inside"]);
}

#[test]
fn output_inside_the_art_folder_is_not_taken_for_art() {
    let project = Project::mixed();
    let build = || project.run("build art -o art/built --target mobile --json").succeeds().json();
    build();
    assert_eq!(build()["targets"][0]["assets"], 3);
    project.add("built/mobile/preview.png", &disc(8));
    assert_eq!(build()["targets"][0]["assets"], 4);
}

#[test]
fn concurrent_builds_leave_a_whole_output() {
    let project = Project::mixed();
    let start = |budget: u32| {
        let mut command = project.command(&format!("build art -o out --target mobile -q --budget {budget}"));
        command.stderr(Stdio::null()).spawn().unwrap()
    };
    for mut build in [start(3000), start(4000), start(5000)] {
        assert!(build.wait().unwrap().success());
    }
    let build = Build::open(project.path("out/mobile"));
    for key in build.manifest.assets.keys() {
        assert_eq!(build.levels(key).len() as u32, build.texture(key).levels);
    }
}

#[test]
fn the_summary_tells_people_and_scripts_the_same() {
    let project = Project::mixed();
    let text = project.try_build("--budget 4KiB").succeeds();
    let json = project.try_build("--budget 4KiB --json").succeeds().json();
    let target = &json["targets"][0];
    assert_eq!(target["bytes"], Build::open(project.path("out/mobile")).manifest.bytes);
    assert_eq!(
        (&target["largest"][0]["asset"], &target["worst"][0]["asset"]),
        (&"rock.png".into(), &"rock.png".into())
    );
    let quality = format!("{:.1} dB", target["psnr"].as_f64().unwrap());
    for words in
        ["of 4.00 KiB", &quality, target["formats"][0]["format"].as_str().unwrap(), "3 guessed", "rock.png"]
    {
        assert!(text.stdout.contains(words), "{words}");
    }
    assert_eq!((text.stderr, project.try_build("--quiet").succeeds().stdout), (String::new(), String::new()));
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(Project::new().run(&format!("completions {shell}")).succeeds().stdout.contains("no-mips"));
    }
}

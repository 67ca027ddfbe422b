//! Links, permissions and mount points.

use std::{
    os::unix::fs::{MetadataExt, PermissionsExt, symlink},
    process::Command,
};

use super::*;

const BUILD: &str = "build art -o out --target desktop --target mobile --effort draft -q";

#[test]
fn an_input_is_not_replaced_through_a_link() {
    let project = Project::new();
    project.add("a.png", &disc(8));
    symlink("art/a.png", project.path("symbolic.png")).unwrap();
    symlink("art", project.path("directory")).unwrap();
    fs::hard_link(project.path("art/a.png"), project.path("hard.png")).unwrap();
    for output in ["symbolic.png", "hard.png", "directory/a.png", "new/../directory/a.png"] {
        project.run(&format!("convert art/a.png -o {output} --force")).fails(1, &["is an input"]);
    }
}

#[test]
fn a_build_neither_replaces_nor_deletes_an_earlier_output_that_is_now_an_input() {
    let project = Project::mixed();
    project.build("");
    let texture = project.read("out/mobile/rock.ktx2");
    symlink("../out/mobile/rock.ktx2", project.path("art/linked.ktx2")).unwrap();
    project.try_build("--budget 3000 --force").fails(1, &["rock.ktx2", "is an input"]);
    fs::remove_file(project.path("art/rock.png")).unwrap();
    project.build("");
    assert!(project.read("art/linked.ktx2") == texture);
}

#[test]
fn a_replaced_directory_or_file_keeps_its_permissions() {
    let project = Project::mixed();
    let commands = [BUILD, "convert art -o converted --container dds", "pack art -o sheets"];
    commands.iter().for_each(|command| _ = project.run(command).succeeds());
    project.write("out/mobile/notes/todo.txt", "mine");
    let modes = [
        ("out/mobile", 0o700),
        ("out/mobile/fx", 0o2750),
        ("out/mobile/notes", 0o711),
        ("out/mobile/fx/disc.ktx2", 0o640),
        ("converted/fx/disc.dds", 0o600),
        ("sheets/sheet-0.png", 0o660),
    ];
    let get_metadata = |name: &str| project.path(name).metadata().unwrap();
    let inodes = modes.map(|(name, mode)| {
        fs::set_permissions(project.path(name), fs::Permissions::from_mode(mode)).unwrap();
        get_metadata(name).ino()
    });
    // The open handles stop the file system from reusing the inode numbers.
    let _handles = modes.map(|(name, _)| fs::File::open(project.path(name)).unwrap());
    project.add("fx/disc.png", &disc(40));
    commands.iter().for_each(|command| _ = project.run(command).succeeds());
    for ((name, mode), inode) in modes.into_iter().zip(inodes) {
        assert_ne!(get_metadata(name).ino(), inode, "{name} was not replaced");
        assert_eq!(get_metadata(name).mode() & 0o7777, mode, "{name}");
    }
}

/// Runs the shell `script` in a mount namespace of its own. It calls the program as `$TEXFIT`.
fn run_with_mounts(project: &Project, script: &str) -> Ran {
    let mut command = Command::new("unshare");
    command.args(["--map-root-user", "--mount", "sh", "-ec", script]).current_dir(project.path(""));
    Ran::of(command.env("TEXFIT", env!("CARGO_BIN_EXE_texfit")).env("TEXFIT_CACHE", project.path(".cache")))
}

#[test]
#[ignore = "needs unshare, and user namespaces"]
fn a_target_that_is_or_contains_a_mount_point_is_rebuilt() {
    for mount in ["-t tmpfs none out/mobile", "--bind volume out/mobile", "-t tmpfs none out/mobile/fx"] {
        let project = Project::mixed();
        let script = format!(
            "mkdir -p volume out/mobile/fx; mount {mount}; mkdir -p out/mobile/fx; echo mine > out/mobile/fx/notes
             $TEXFIT {BUILD} --budget 4000; rm art/sky.png; $TEXFIT {BUILD} --budget 9000; cp -r out/mobile result"
        );
        run_with_mounts(&project, &script).succeeds();
        project.run("build art -o clean --target mobile --effort draft --budget 9000").succeeds();
        project.write("clean/mobile/fx/notes", "mine\n");
        assert!(project.snapshot("result") == project.snapshot("clean/mobile"), "{mount}");
    }
}

#[test]
#[ignore = "needs unshare, and user namespaces"]
fn a_target_that_cannot_be_published_restores_the_others() {
    let project = Project::mixed();
    project.run(&format!("{BUILD} --budget 4000")).succeeds();
    let before = project.snapshot("out");
    // A file that is a mount point cannot be replaced, and rock.ktx2 comes after fx/disc.ktx2.
    let script = format!(
        "mount --bind out/mobile/rock.ktx2 out/mobile/rock.ktx2; mount --rbind out/mobile out/mobile
                          $TEXFIT {BUILD} --budget 9000"
    );
    run_with_mounts(&project, &script).fails(1, &["cannot write", "rock.ktx2"]);
    assert!(project.snapshot("out") == before);
}

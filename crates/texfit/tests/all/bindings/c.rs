//! The C library, installed as a user would, and the programs of `rigs/c`.

use std::process::Command;

use regex_lite::Regex;
use texfit::Size;
use texfit_runtime::wang::{Layout, tile_at};

use super::{add_icons, game, red_hero, run, workspace};
use crate::{rigs::rig, support::Project};

fn cmake(project: &Project, arguments: &str) -> Command {
    let mut command = Command::new("cmake");
    command.current_dir(project.path("")).args(arguments.split_whitespace());
    command
}

fn install(project: &Project) {
    run(cmake(project, "-B library -S").arg(workspace().join("bindings/c")));
    run(&mut cmake(project, "--build library"));
    run(&mut cmake(project, "--install library --prefix staged"));
    // An installation can be moved.
    std::fs::rename(project.path("staged"), project.path("installed")).unwrap();
}

#[test]
#[ignore = "needs CMake, pkg-config and the sanitisers"]
fn c_and_cpp_do_a_full_round_with_no_leak_and_misuse_gives_errors() {
    let project = game();
    project.build("");
    add_icons(&project, "");
    let texels: Vec<[u8; 4]> = (0..16).map(|tile| [tile % 4, tile / 4, 0, 255]).collect();
    project.write("layout.rgba", texels.as_flattened());

    install(&project);
    run(cmake(&project, "-B programs -S").arg(rig("c")).env("CMAKE_PREFIX_PATH", project.path("installed")));
    run(&mut cmake(&project, "--build programs"));
    for program in ["round", "misuse", "game"] {
        run(Command::new(project.path("programs").join(program)).current_dir(project.path("")));
    }

    assert_eq!(project.read("hero.rgba"), red_hero(&project));
    let layout = Layout::from_texels(Size::new(4, 4), &texels).unwrap();
    let tiles = |layout| (0..256).map(move |cell| tile_at(cell % 16 - 8, cell / 16 - 8, layout));
    let wanted = tiles(None).chain(tiles(Some(&layout))).flat_map(|tile| [tile.column, tile.row]);
    assert_eq!(project.read("tiles.bin"), wanted.collect::<Vec<_>>());

    let manual = std::fs::read_to_string(workspace().join("docs/c.md")).unwrap();
    let example = manual.split("```c\n").nth(1).unwrap().split("```").next().unwrap();
    project.write("example.c", example);
    let compile = "cc -std=c99 -Wall -Werror example.c $(pkg-config --cflags --libs texfit) && ./a.out";
    let printed = run(Command::new("sh")
        .args(["-c", compile])
        .current_dir(project.path(""))
        .env("PKG_CONFIG_PATH", project.path("installed/lib/pkgconfig"))
        .env("LD_LIBRARY_PATH", project.path("installed/lib")));
    assert!(printed.contains("upload 1024x1024") && printed.contains("1.ktx2 is at"), "{printed}");
}

#[test]
#[ignore = "needs CMake"]
fn a_cmake_project_can_add_the_folder() {
    let project = Project::new();
    let lists = "cmake_minimum_required(VERSION 3.20)\nproject(game C)\nadd_subdirectory(${TEXFIT} texfit)\n\
        add_executable(game game.c)\ntarget_link_libraries(game texfit::static)\n";
    let source =
        "#include <texfit.h>\nint main(void) { return texfit_live_objects(0) != TEXFIT_NULL_ARGUMENT; }\n";
    project.write("CMakeLists.txt", lists).write("game.c", source);
    run(cmake(&project, "-B built -G Ninja").arg(format!("-DTEXFIT={}/bindings/c", workspace().display())));
    run(&mut cmake(&project, "--build built"));
    run(&mut Command::new(project.path("built/game")));
}

#[test]
fn every_function_of_the_header_is_called_by_a_program() {
    let read = |path| std::fs::read_to_string(path).unwrap();
    let header = read(workspace().join("bindings/c/include/texfit.h"));
    let sources = ["round.c", "misuse.c", "game.cpp"].map(|name| read(rig("c").join(name))).concat();
    let comment_or_literal =
        Regex::new(r#"//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"#).unwrap();
    let programs = comment_or_literal.replace_all(&sources, " ");
    let functions =
        header.lines().filter_map(|line| line.strip_prefix("enum texfit_status ")?.split_once('('));
    let names: Vec<_> = functions.map(|(name, _)| name).collect();
    assert!(names.len() > 50);
    names.iter().for_each(|name| assert!(programs.contains(&format!("{name}(")), "{name}"));
}

//! The `wang` role of a build.

use texfit_runtime::manifest::RoleEntry;

use super::*;

#[test]
fn a_material_s_sets_share_their_seams_and_have_whole_blocks_in_each_tile() {
    let (project, sample) = (Project::new(), ground(200, 1));
    let height = Image::new(
        sample.size(),
        sample.pixels().iter().map(|pixel| [pixel[0], pixel[0], pixel[0], 255]).collect(),
    );
    project
        .add("rock_albedo.png", &sample)
        .add("Rock_height.png", &height)
        .add("rock_normal.png", &ripples(200));
    project.add("moss.png", &ground(120, 2)).toml("[[rule]]\nfiles = '*'\nrole = 'wang'\ntile = 50\n");
    for (target, budget) in [("mobile", 40_000), ("desktop", 400_000), ("etc2", 20_000)] {
        project
            .run(&format!("build art -o out --target {target} --budget {budget} --effort draft"))
            .succeeds();
        let build = Build::open(project.path("out").join(target));
        assert!(build.manifest.bytes <= budget && build.manifest.textures.len() == 4);
        for (key, map, material) in [
            ("rock_albedo.png", "texture", "rock_albedo.png"),
            ("Rock_height.png", "mask", "rock_albedo.png"),
            ("rock_normal.png", "normal", "rock_albedo.png"),
            ("moss.png", "texture", "moss.png"),
        ] {
            let texture = build.texture(key);
            assert_eq!(build.asset(key).role, RoleEntry::Wang { map: map.into(), material: material.into() });
            assert_eq!(
                (texture.width % (4 * build.format(key).block().width), texture.height),
                (0, texture.width)
            );
            assert_eq!((texture.srgb, texture.levels), (map == "texture", texture.size().full_mip_count()));
        }
    }

    let build = project.toml("[[rule]]\nfiles = '*'\nrole = 'wang'\nformat = 'rgba8'\n").build("");
    project
        .run("wang make art/rock_albedo.png --map art/Rock_height.png --map art/rock_normal.png -o made")
        .succeeds();
    assert_eq!(build.levels("rock_albedo.png")[0], project.image("made/rock_albedo_wang.png"));
    assert_eq!(build.levels("Rock_height.png")[0], project.image("made/Rock_height_wang.png"));
}

#[test]
fn maps_are_found_by_the_names_that_libraries_give_them() {
    let (project, colour, normal) = (Project::new(), ground(64, 1), ripples(64));
    let grey = Image::from_fn(colour.size(), |x, y| [(x * y) as u8, (x * y) as u8, (x * y) as u8, 255]);
    let materials = [
        ["mud_diff_1k", "mud_nor_gl_1k", "mud_rough_1k"],
        ["mud_diff_2k", "mud_nor_dx_2k", "mud_disp_2k"],
        ["Clay_Base_Color", "Clay_Normal_OpenGL", "Clay_Mixed_AO"],
        ["Soil_COL_VAR1_2K", "Soil_NRM_2K", "Soil_GLOSS_2K"],
        ["T_Moss_BC", "T_Moss_N", "T_Moss_R"],
        ["RockBaseColor", "RockNormal", "RockAmbientOcclusion"],
        ["stone_albedo", "stone_normal", "stone_rough"],
        ["stone_rough_albedo", "stone_rough_normal", "stone_rough_height"],
        ["floor", "floor_n", "floor_ao"],
        ["floor_metal", "floor_metal_normal", "floor_metal_roughness"],
    ];
    for (name, image) in materials.iter().flat_map(|names| names.iter().zip([&colour, &normal, &grey])) {
        project.add(&format!("{name}.png"), image);
    }
    let rules = "[[rule]]\nfiles = '*'\nrole = 'wang'\n[[rule]]\nfiles = '*_normal.png'\nrole = 'normal'";
    let build = project.toml(rules).build("--effort draft");
    for names in materials {
        for (name, map) in names.iter().zip(["texture", "normal", "mask"]) {
            let wanted = RoleEntry::Wang { map: map.into(), material: format!("{}.png", names[0]) };
            assert_eq!(build.asset(&format!("{name}.png")).role, wanted, "{name}");
        }
    }
}

#[test]
fn a_build_warns_of_a_sample_that_makes_poor_tiles() {
    let project = Project::new();
    let one_stone = Image::from_fn(Size::new(256, 256), |x, y| {
        if x.abs_diff(128).pow(2) + y.abs_diff(128).pow(2) < 100 * 100 { [200; 4] } else { [40, 40, 40, 255] }
    });
    project.add("stone.png", &one_stone).add("soil.png", &ground(256, 1));
    let warnings = project.try_build("--role wang --effort draft").succeeds().stderr;
    assert!(
        warnings.contains("stone.png: its tiles measure poorly") && !warnings.contains("soil"),
        "{warnings}"
    );
}

#[test]
fn what_a_set_cannot_be_is_an_error() {
    let project = Project::new();
    project.add("a.png", &ground(100, 1));
    for (settings, word) in [
        ("tile = 64", "largest that works is 50"),
        ("tile = '32x16'", "square"),
        ("format = 'astc-8x5'", "square blocks"),
    ] {
        project
            .toml(&format!("[[rule]]\nfiles = '*'\nrole = 'wang'\n{settings}"))
            .try_build("")
            .fails(1, &["a.png", word]);
    }
    project
        .toml("")
        .add("a_normal.png", &ripples(64))
        .try_build("--role wang")
        .fails(1, &["a_normal.png", "same size"]);
    project.run("build art --target mcu --role wang").fails(1, &["no `wang` role"]);
}

use psd_writer::{File, Layer};
use texfit::{Image, Size};
use texfit_runtime::manifest::FourthChannel;

use super::{GREY, band, banded, host, role, run, teams, through, truth};
use crate::support::{Build, Project, encoded};

const RED: [u8; 4] = [0xc0, 0x28, 0x1e, 255];
const WHITE: [u8; 4] = [255; 4];
const GREEN: [u8; 4] = [0, 255, 0, 255];

fn with_ship(file: &File) -> Project {
    let project = Project::new();
    project.write("ship.psd", file.write());
    project
        .write("lion.png", encoded(&Image::from_fn(Size::new(2, 2), |_, _| GREEN), image::ImageFormat::Png));
    project
}

fn first_row(project: &Project, index: &str, palettes: &str, team: usize) -> Vec<[u8; 4]> {
    let (indices, palettes) = (
        project.image(&format!("out/{index}_index.png")),
        project.image(&format!("out/{palettes}_palettes.png")),
    );
    through(&indices, palettes.row(team)).row(0).to_vec()
}

#[test]
fn each_team_gets_its_row_with_the_dirt_over_its_paint() {
    let file = banded(8, vec![band("DIRT", 8, 1..5, [51, 51, 51, 255]).in_mode(b"mul ")]);
    let project = with_ship(&file);
    run(&project, "ship.psd --flatten tga").succeeds();
    assert_eq!(project.read("out/ship_index.png")[24..26], [8, 0], "8-bit grey");
    let (indices, palettes, preview) = (
        project.image("out/ship_index.png"),
        project.image("out/ship_palettes.png"),
        project.image("out/ship_teams.png"),
    );
    assert_eq!((palettes.size(), preview.size()), (Size::new(256, 8), Size::new(64, 8)));
    for (row, team) in teams().into_iter().enumerate() {
        let truth = truth(&file, team.colours);
        assert_eq!(through(&indices, palettes.row(row)), truth);
        assert_eq!(&preview.row(3)[8 * row..][..8], truth.row(3));
    }
    assert_eq!(project.image("out/ship.tga"), project.image("ship.psd"));
    let manifest = Build::open(project.path("out")).manifest;
    assert_eq!(role(&manifest.assets["ship.psd"]).teams, teams().map(|team| team.name));
    assert_eq!((manifest.bytes, manifest.assets["ship.psd"].psnr), (64 + 256 * 8 * 4, None));
    assert_eq!(manifest.files.len() + 2, project.snapshot("out").len(), "with the manifest and the record");
}

#[test]
fn names_are_read_by_prefix_in_any_case_and_a_group_is_painted_whole() {
    let stripes = Layer::group("Col_2 wings", vec![band("left", 4, 2..3, GREEN)]);
    let hidden = Layer { visible: false, ..band("COL1 old", 4, 0..4, GREEN) };
    let layers = vec![
        band("hull", 4, 0..4, GREY),
        band("col 1 copy", 4, 1..2, GREEN),
        stripes,
        hidden,
        band("colour", 4, 3..4, GREEN),
    ];
    let project = with_ship(&File::new([4, 4], layers));
    run(&project, "ship.psd").succeeds();
    assert_eq!(first_row(&project, "ship", "ship", 0), [GREY, RED, WHITE, GREEN]);
}

#[test]
fn alpha_or_luminance_rides_in_the_palette_even_from_a_hidden_layer() {
    for (name, channel, unpainted) in
        [("ALPHA", FourthChannel::Opacity, 255), ("LUMINANCE", FourthChannel::Luminance, 0)]
    {
        let project =
            with_ship(&banded(4, vec![Layer { visible: false, ..band(name, 4, 1..2, [77, 0, 0, 255]) }]));
        run(&project, "ship.psd").succeeds();
        assert_eq!(
            first_row(&project, "ship", "ship", 0)[..2],
            [[100, 100, 100, unpainted], [0xc0, 0x28, 0x1e, 77]]
        );
        assert_eq!(role(Build::open(project.path("out")).asset("ship.psd")).alpha, channel);
    }
}

#[test]
fn a_folder_of_pictures_works_as_a_layered_file() {
    let project = Project::new();
    let layers = [
        ("tex.png", 0..4, GREY),
        ("COL1.png", 1..3, GREEN),
        ("DIRT.multiply.png", 2..4, [51, 51, 51, 255]),
        ("PROG1/LAB.png", 0..1, GREEN),
    ];
    for (name, columns, colour) in layers {
        project
            .add(&format!("scout/{name}"), &Image::new(Size::new(4, 4), band("", 4, columns, colour).pixels));
    }
    for input in ["art", "art/scout"] {
        run(&project, input).succeeds();
        assert_eq!(first_row(&project, "scout", "scout", 0), [GREY, RED, [38, 8, 6, 255], [20, 20, 20, 255]]);
        assert_eq!(first_row(&project, "scout_PROG1", "scout_PROG1", 0)[0], GREEN);
        std::fs::remove_dir_all(project.path("out")).unwrap();
    }
    project.add("progenitor/COL1.png", &project.image("art/scout/COL1.png"));
    run(&project, "art").succeeds();
    assert!(project.path("out/progenitor_index.png").exists());
    for (name, words) in [("scout/5_LAB.png", "number all or none"), ("scout/LAB.mutliply.png", "blend mode")]
    {
        project.add(name, &project.image("art/scout/COL1.png"));
        run(&project, "art").fails(1, &[words]);
        std::fs::remove_file(project.path(&format!("art/{name}"))).unwrap();
    }
    project.write("plain.psd", File::new([4, 4], vec![band("Colour 1", 4, 0..4, GREY)]).write());
    run(&project, "plain.psd").fails(0, &["plain.psd", "same for every team"]);
    project.add("scout/PB.png", &Image::from_fn(Size::new(2, 2), |_, _| GREY));
    run(&project, "art").fails(1, &["scout/PB.png", "2x2", "4x4"]);
}

#[test]
fn each_progression_is_a_variant_with_only_its_own_group() {
    let guns = Layer::group("PROG guns", vec![band("LAB", 4, 0..1, GREEN)]);
    let armour = Layer { visible: false, ..Layer::group("prog/2", vec![band("COL1", 4, 3..4, GREEN)]) };
    let project = with_ship(&banded(4, vec![guns, armour]));
    run(&project, "ship.psd").succeeds();
    let keys: Vec<String> = Build::open(project.path("out")).manifest.assets.into_keys().collect();
    assert_eq!(keys, ["ship.psd", "ship.psd#PROG guns", "ship.psd#prog/2"]);
    let ends = |name| [0, 3].map(|x| first_row(&project, name, name, 0)[x]);
    assert_eq!(
        ["ship", "ship_PROG_guns", "ship_prog_2"].map(ends),
        [[GREY, GREY], [GREEN, GREY], [GREY, RED]]
    );
}

#[test]
fn a_badge_is_a_decal_unless_it_is_baked_under_the_dirt() {
    let dirt = band("DIRT", 4, 1..2, [51, 51, 51, 255]).in_mode(b"mul ");
    let project = with_ship(&banded(4, vec![Layer::empty("BADGE"), dirt]));
    run(&project, "ship.psd --badge blue=lion.png --badge-at 0,0,2,2").succeeds();
    let build = Build::open(project.path("out"));
    let decal = role(build.asset("ship.psd"));
    assert_eq!(decal.badge_at, Some([0, 0, 2, 2]));
    assert_eq!(
        project.image(&format!("out/{}", build.texture(&decal.badges["blue"]).file)),
        project.image("lion.png")
    );
    assert_eq!(first_row(&project, "ship", "ship", 1)[0], GREY);

    run(&project, "ship.psd --badge blue=lion.png --badge-at 0,0,2,2 --bake-badges").succeeds();
    assert_eq!(first_row(&project, "ship_blue", "ship", 1)[..2], [GREEN, [0, 51, 0, 255]]);
    assert_eq!(first_row(&project, "ship_red", "ship", 0)[0], GREY);
    let manifest = Build::open(project.path("out")).manifest;
    assert_eq!(manifest.textures[role(&manifest.assets["ship.psd"]).baked[1]].file, "ship_blue_index.png");
    assert_eq!(manifest.bytes, 8 * 16 + 256 * 8 * 4);
}

#[test]
fn a_small_texture_moves_into_a_free_area_only_when_asked() {
    let project = with_ship(&host(32));
    project.write("fin.psd", banded(4, Vec::new()).write());
    for arguments in ["", "--reuse-outline --wrap"] {
        run(&project, &format!("ship.psd fin.psd {arguments}")).succeeds();
        assert_eq!(role(Build::open(project.path("out")).asset("fin.psd")).host, None);
    }
    run(&project, "ship.psd fin.psd --reuse-outline").succeeds();
    let build = Build::open(project.path("out"));
    let (fin, shown) = (
        role(build.asset("fin.psd")),
        through(&project.image("out/ship_index.png"), project.image("out/ship_palettes.png").row(0)),
    );
    assert_eq!((fin.host.as_deref(), build.manifest.textures.len()), (Some("ship.psd"), 2));
    let at = |u: f64| {
        shown.row(((0.5 * fin.uv[1] + fin.uv[3]) * 32.0) as usize)
            [((u * fin.uv[0] + fin.uv[2]) * 32.0) as usize]
    };
    assert_eq!([0.125, 0.375, 0.625, 0.875].map(at), [GREY, RED, WHITE, GREY]);
    assert!(shown.rows().all(|row| row[..17] == [GREY; 17]));
}

#[test]
fn layers_that_contradict_their_roles_are_errors_by_name() {
    let painted = |name| band(name, 4, 0..1, WHITE);
    for (above, words) in [
        (vec![Layer::empty("BADGE a"), Layer::empty("badge b")], ["BADGE a", "badge b"]),
        (vec![painted("Badge")], ["\"Badge\"", "empty"]),
        (vec![painted("ALPHA"), painted("DIRT 3")], ["ALPHA", "DIRT 3"]),
        (vec![painted("LUMINANCE 1"), painted("ALPHA 1")], ["ALPHA 1", "LUMINANCE 1"]),
        (vec![Layer::empty("Levels 1").with_block(b"levl", [])], ["Levels 1", "rasterise"]),
        (vec![Layer::group("PROG", vec![]), Layer::group("PROG", vec![])], ["two progression", "PROG"]),
    ] {
        // A stored picture is no help, since it has only the painted colours.
        let project = with_ship(&File { picture: Some(vec![GREY; 16]), ..banded(4, above) });
        run(&project, "ship.psd").fails(1, &words).fails(1, &["ship.psd"]);
        assert!(!project.path("out").exists());
    }
}

#[test]
fn wrong_arguments_are_refused_and_nothing_of_the_users_is_replaced() {
    let project = with_ship(&banded(4, Vec::new()));
    run(&project, "ship.psd --team pink=pink").fails(2, &["NAME=BASE,STRIPE"]);
    run(&project, "ship.psd --team pink=pink,blurple").fails(2, &["blurple"]);
    run(&project, "ship.psd --team red=red,red").fails(2, &["two teams"]);
    run(&project, "ship.psd --badge bleu=lion.png --badge-at 0,0,1,1").fails(2, &["bleu", "blue"]);
    run(&project, "ship.psd --badge red=lion.png --badge-at 3,0,2,1").fails(1, &["ship.psd", "outside"]);
    project.write("other/ship.psd", project.read("ship.psd"));
    run(&project, "ship.psd other/ship.psd").fails(1, &["twice"]);
    project.write("out/ship.psd", project.read("ship.psd")).write("out/ship.png", project.read("lion.png"));
    run(&project, "out --flatten png").fails(1, &["ship.png", "in the way"]);
    run(&project, "ship.psd --flatten png").fails(1, &["ship.png", "in the way"]);
    project.write("out/manifest.json", "{}");
    run(&project, "ship.psd").fails(1, &["manifest.json", "in the way"]);
}

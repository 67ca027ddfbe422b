//! Edits must not break the palettes that were made before them.

use super::*;

/// `sprite(count)`, with `extra` new colours that sort before its own.
fn edited(count: u32, extra: u8) -> Image {
    let mut image = sprite(count);
    (0..extra).for_each(|number| image.pixels_mut()[3 + 4 * usize::from(number)] = [number, 1, 1, 255]);
    image
}

#[test]
fn an_output_that_is_there_keeps_its_entries_until_reorder() {
    let project = Project::new();
    project.add("s.png", &sprite(10)).run("recolour art").succeeds();
    let old = used(&project.image("art/s_palette.png"));
    project.add("s.png", &edited(8, 2)).run("recolour art").succeeds();
    let new = used(&project.image("art/s_palette.png"));
    assert_eq!((&new[..10], new.len()), (&old[..], 12));
    project.assert_draws("art/s_reference.png", "art/s_palette.png", &edited(8, 2));

    project.run("recolour art --reorder").succeeds();
    assert_eq!(used(&project.image("art/s_palette.png")).len(), 10);
    project.assert_draws("art/s_reference.png", "art/s_palette.png", &edited(8, 2));
}

#[test]
fn new_colours_that_do_not_fit_need_grow() {
    let project = Project::new();
    project.add("s.png", &sprite(7)).run("recolour art -t old.png").succeeds();
    let before = project.add("s.png", &edited(7, 3)).snapshot("");
    project.run("recolour art --palette old.png").fails(1, &["it has 3", "8x1", "room for 1", "--grow"]);
    assert!(project.snapshot("") == before);

    project.run("recolour art --palette old.png --grow").succeeds();
    let grown = project.image("art/s_palette.png");
    assert_eq!((grown.size(), &used(&grown)[..7]), (Size::new(16, 1), &used(&project.image("old.png"))[..]));
    project.assert_draws("art/s_reference.png", "art/s_palette.png", &edited(7, 3));
}

#[test]
fn a_palette_of_any_shape_keeps_it_and_its_gaps_are_filled() {
    let (project, mut palette) = (Project::new(), gradient(5, 3));
    palette.pixels_mut()[6] = [0; 4];
    let art = Image::new(Size::new(3, 1), vec![palette.pixels()[14], [1, 2, 3, 255], palette.pixels()[5]]);
    project
        .add("s.png", &art)
        .add("given.png", &palette)
        .run("recolour art --palette art/given.png")
        .succeeds();
    palette.pixels_mut()[6] = [1, 2, 3, 255];
    assert_eq!(project.image("art/s_palette.png"), palette);
    project.assert_draws("art/s_reference.png", "art/s_palette.png", &art);
}

#[test]
fn files_from_spriterecolour_are_kept_and_not_taken_for_art() {
    let project = Project::new();
    let (black, white, red) = ([0, 0, 0, 255], [255; 4], [255, 0, 0, 255]);
    let art = Image::new(Size::new(3, 1), vec![red, [0, 9, 0, 255], white]);
    project.add("s.png", &art).add("s_reference.png", &Image::new(Size::new(1, 1), vec![[32, 32, 0, 255]]));
    project.add("s_palette.png", &Image::new(Size::new(4, 1), vec![white, black, red, [0; 4]]));
    project.run("recolour art").succeeds();
    assert_eq!(project.image("art/s_palette.png").pixels(), [white, black, red, [0, 9, 0, 255]]);
    assert_eq!(project.snapshot("art").len(), 3);

    project.write("p.txt", "(1, 1, 1, 1)\n(1, 0, 0, 1)\n").run("recolour art/s.png -p p.txt -b").succeeds();
    assert_eq!(project.read("p.txt"), b"(255, 255, 255, 255)\n(255, 0, 0, 255)\n(0, 9, 0, 255)\n");
}

#[test]
fn a_gimp_palette_keeps_its_names() {
    let (project, old) =
        (Project::new(), "GIMP Palette\nName: Hero\n9 9 9 outline\n200 0 0 cape\n0 0 200 boots");
    project.write("hero.gpl", old).add("s.png", &sprite(1)).run("recolour art -t hero.gpl").succeeds();
    assert_eq!(project.read("hero.gpl"), format!("{old}\n").as_bytes());
    project.add("s.png", &edited(1, 1)).run("recolour art -t hero.gpl").succeeds();
    assert_eq!(project.read("hero.gpl"), format!("{old}\n  0   1   1\t#000101\n").as_bytes());
}

#[test]
fn split_entries_survive_a_run_without_their_variant() {
    let (project, drawn) = (Project::new(), sprite(10));
    project.add("s.png", &drawn).add("v.png", &split(&drawn));
    project.run("recolour art/s.png --variant v=art/v.png").succeeds();
    assert!(used(&project.image("art/s_palette.png")).len() > 10);
    project.run("recolour art/s.png").succeeds();
    project.assert_draws("art/s_reference.png", "art/s_palette_v.png", &split(&drawn));
    project.run("recolour art/s.png --mips").fails(1, &["--variant v="]);
}

#[test]
fn an_earlier_variant_follows_when_another_splits_entries_or_the_order_changes() {
    let (project, drawn) = (Project::new(), sprite(15));
    project.add("s.png", &drawn).add("a.png", &swapped(&drawn)).add("b.png", &split(&drawn));
    project.run("recolour art/s.png --variant a=art/a.png").succeeds();
    for options in ["--grow", "--reorder"] {
        project.run(&format!("recolour art/s.png --variant b=art/b.png {options}")).succeeds();
        project.assert_draws("art/s_reference.png", "art/s_palette_a.png", &swapped(&drawn));
        project.assert_draws("art/s_reference.png", "art/s_palette_b.png", &split(&drawn));
    }
}

#[test]
fn a_tall_stack_that_was_saved_by_a_paint_program_is_cut_as_its_reference_says() {
    let project = Project::new();
    project.add("s.png", &sprite(300)).add("v.png", &swapped(&sprite(300)));
    let command = "recolour art/s.png --variant v=art/v.png --stack";
    project.run(command).succeeds();
    let old = project.image("art/s_palette.png");
    let stack = Image::new(Size::new(256, 6), [old.pixels(), &swapped(&old).pixels()[512..]].concat());
    project.add("s_palette.png", &stack).run(command).succeeds();
    assert!(is_visibly_equal(&project.image("art/s_palette.png"), &stack));
}

#[test]
fn a_repainted_variant_takes_no_new_entries() {
    let (project, drawn) = (Project::new(), sprite(16));
    project.add("s.png", &drawn).add("v.png", &swapped(&drawn));
    project.run("recolour art/s.png --variant v=art/v.png").succeeds();
    let (palette, again) = (project.read("art/s_palette.png"), swapped(&swapped(&drawn)));
    project.add("v.png", &again).run("recolour art/s.png --variant v=art/v.png").succeeds();
    assert_eq!(project.read("art/s_palette.png"), palette);
    project.assert_draws("art/s_reference.png", "art/s_palette_v.png", &again);
}

#[test]
fn a_scheme_that_was_painted_into_a_stack_stays_there() {
    let (project, drawn) = (Project::new(), sprite(6));
    project.add("s.png", &drawn).add("v.png", &swapped(&drawn));
    let command = "recolour art/s.png --variant v=art/v.png --stack";
    project.run(command).succeeds();
    let by_hand = [[5, 6, 7, 255]; 6];
    let stack = [project.image("art/s_palette.png").pixels(), &by_hand, &[[0; 4]; 2]].concat();
    project.add("s_palette.png", &Image::new(Size::new(8, 3), stack));

    project.add("s.png", &edited(6, 1)).add("v.png", &swapped(&edited(6, 1))).run(command).succeeds();
    let stack = project.image("art/s_palette.png");
    assert_eq!((stack.height(), &stack.row(2)[..6], stack.row(2)[6]), (3, &by_hand[..], [0, 1, 1, 255]));
    assert_eq!(stack.row(1)[6], [1, 0, 1, 255]);
}

#[test]
fn tolerance_snaps_near_misses_and_no_others() {
    let project = Project::new();
    project.write("p.hex", "646464\nc80000\n000000\n");
    project.add(
        "s.png",
        &Image::new(Size::new(3, 1), vec![[103, 97, 103, 255], [200, 1, 0, 80], [100, 100, 104, 255]]),
    );
    project.run("recolour art --palette p.hex --tolerance 3").succeeds();
    let snapped =
        Image::new(Size::new(3, 1), vec![[100, 100, 100, 255], [200, 0, 0, 80], [100, 100, 104, 255]]);
    project.assert_draws("art/s_reference.png", "art/s_palette.png", &snapped);
}

#[test]
fn a_palette_that_is_older_than_its_sprite_cannot_be_applied() {
    let project = Project::new();
    project.add("s.png", &sprite(5)).run("recolour art -t old.png").succeeds();
    project.add("s.png", &edited(5, 1)).run("recolour art --palette old.png").succeeds();
    project.run("recolour art/s_reference.png --apply old.png").fails(1, &["entry 5"]);
}

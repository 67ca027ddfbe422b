//! Outputs, modes and bad input.

use texfit::recolour::premultiply;

use super::*;

#[test]
fn every_count_of_colours_comes_back_exactly_in_a_palette_of_the_usual_size() {
    for (count, size) in
        [(1, "1x1"), (3, "4x1"), (128, "128x1"), (256, "256x1"), (257, "256x2"), (65_536, "256x256")]
    {
        let project = Project::new();
        project.add("s.png", &sprite(count)).run("recolour art/s.png").succeeds();
        let palette = project.image("art/s_palette.png");
        assert_eq!((palette.size().to_string(), used(&palette).len()), (size.to_owned(), count as usize));
        assert!(project.image("art/s_reference.png").pixels().iter().all(|pixel| pixel[2] == 0));
        project.assert_draws("art/s_reference.png", "art/s_palette.png", &sprite(count));
    }
}

#[test]
fn the_order_does_not_depend_on_where_colours_lie() {
    let (project, mut flipped) = (Project::new(), sprite(90));
    flipped.pixels_mut().reverse();
    project.add("a.png", &sprite(90)).add("b.png", &flipped).run("recolour art").succeeds();
    assert_eq!(project.read("art/a_palette.png"), project.read("art/b_palette.png"));
}

#[test]
fn parameters_are_one_line_an_entry_and_red_is_the_line() {
    let project = Project::new();
    project.add("s.png", &Image::new(Size::new(2, 1), vec![[255, 51, 0, 9], [0, 0, 0, 255]]));
    project.run("recolor art/s.png --params floats.txt --output floats.png").succeeds();
    project.run("recolour art/s.png -p bytes.txt -b -o bytes.png").succeeds();
    assert_eq!(project.read("floats.txt"), b"(0, 0, 0, 1)\n(1, 0.2, 0, 1)\n");
    assert_eq!(project.read("bytes.txt"), b"(0, 0, 0, 255)\n(255, 51, 0, 255)\n");
    assert_eq!(project.image("bytes.png").pixels(), [[1, 0, 0, 9], [0, 0, 0, 255]]);
    assert_eq!(project.snapshot("art").len(), 1);
}

#[test]
fn a_second_run_on_a_folder_changes_nothing() {
    for arguments in [
        "art",
        "art --shared",
        "art -o art/out",
        "art --mips",
        "art --max-colours 9",
        "art --la --palette-format hex",
    ] {
        let project = Project::new();
        project.add("a.png", &sprite(20)).add("a.tga", &sprite(5)).add("deep/paint_palette.png", &sprite(30));
        project.run(&format!("recolour {arguments}")).succeeds();
        let first = project.snapshot("art");
        assert_eq!(first.keys().filter(|path| path.to_string_lossy().contains("_reference.")).count(), 3);
        project.run(&format!("recolour {arguments}")).succeeds();
        assert!(project.snapshot("art") == first, "{arguments}");
    }
}

#[test]
fn la_has_two_channels_and_one_row() {
    let project = Project::new();
    project
        .add("s.png", &sprite(200))
        .add("many.png", &sprite(300))
        .run("recolour art/s.png --la")
        .succeeds();
    assert_eq!(image::open(project.path("art/s_reference.png")).unwrap().color(), image::ColorType::La8);
    project.assert_draws("art/s_reference.png", "art/s_palette.png", &sprite(200));
    project.run("recolour art/many.png --la").fails(1, &["300", "--max-colours"]);
}

#[test]
fn premultiplied_art_gets_one_entry_a_colour_however_it_was_rounded() {
    let colours = [[200, 10, 99], [3, 250, 130], [77, 77, 255]];
    for rounding in [127, 0] {
        // The last colour is never opaque.
        let art = Image::from_fn(Size::new(256, 3), |alpha, row| {
            let alpha = if row == 2 { alpha / 2 } else { alpha };
            let [red, green, blue] =
                colours[row as usize].map(|value: u32| ((value * alpha + rounding) / 255) as u8);
            [red, green, blue, alpha as u8]
        });
        let project = Project::new();
        project.add("s.png", &art).run("recolour art/s.png --premultiplied").succeeds();
        assert_eq!(used(&project.image("art/s_palette.png")).len(), 3);
        project.run("recolour art/s_reference.png --apply art/s_palette.png --premultiplied").succeeds();
        assert_eq!(largest_difference(&project.image("art/s_recoloured.png"), &art), u8::from(rounding == 0));
    }
}

#[test]
fn premultiplied_variants_stay_exact_and_straight_art_is_refused() {
    let project = Project::new();
    let [drawn, variant] = [sprite(40), swapped(&sprite(40))].map(|mut image| {
        image.pixels_mut().iter_mut().for_each(premultiply);
        image
    });
    project.add("s.png", &drawn).add("v.png", &variant).add("straight.png", &sprite(4));
    project.run("recolour art/s.png --premultiplied --variant v=art/v.png").succeeds();
    assert_eq!(used(&project.image("art/s_palette.png")).len(), 40);
    project
        .run("recolour art/s_reference.png --apply art/s_palette_v.png --premultiplied -o back.png")
        .succeeds();
    assert_eq!(project.image("back.png"), variant);
    project.run("recolour art/straight.png --premultiplied").fails(1, &["straight.png", "not premultiplied"]);
}

#[test]
fn shared_frames_take_their_variants_from_a_folder_or_a_pattern() {
    let project = Project::new();
    let frames = [("walk/0", sprite(10)), ("run/0", sprite(25))];
    for (name, frame) in &frames {
        project.add(&format!("{name}.png"), frame).add(&format!("{name}_red.png"), &swapped(frame));
        project.add(&format!("ice/{name}.png"), &split(frame));
    }
    project.run("recolour art --shared --variant red=art/*_red.png --variant ice=art/ice").succeeds();
    for (name, frame) in &frames {
        let reference = format!("art/{name}_reference.png");
        project.assert_draws(&reference, "art/shared_palette.png", frame);
        project.assert_draws(&reference, "art/shared_palette_red.png", &swapped(frame));
        project.assert_draws(&reference, "art/shared_palette_ice.png", &split(frame));
    }
    assert_eq!(project.snapshot("art").len(), 6 + 2 + 3);
    project
        .run("recolour art/run art/walk --shared --variant red=art/run/0_red.png")
        .fails(1, &["one file", "`*`"]);
}

#[test]
fn a_stack_holds_each_scheme_below_the_last() {
    for (count, size) in [(10, Size::new(16, 3)), (300, Size::new(256, 6))] {
        let (project, drawn) = (Project::new(), sprite(count));
        project.add("s.png", &drawn).add("a.png", &split(&drawn)).add("b.png", &swapped(&drawn));
        project.run("recolour art/s.png --variant z=art/a.png --variant b=art/b.png --stack").succeeds();
        assert_eq!(project.image("art/s_palette.png").size(), size);
        for (scheme, wanted) in [("0", drawn.clone()), ("z", split(&drawn)), ("2", swapped(&drawn))] {
            project
                .run(&format!("recolour art/s_reference.png --apply art/s_palette.png --scheme {scheme}"))
                .succeeds();
            assert!(is_visibly_equal(&project.image("art/s_recoloured.png"), &wanted));
        }
        project
            .run("recolour art/s_reference.png --apply art/s_palette.png --scheme 3")
            .fails(1, &["unknown scheme"]);
    }
}

#[test]
fn each_kind_of_palette_file_can_be_applied() {
    for output in ["-t p.png", "-t p.gpl", "-t p.HEX", "-t p.pal", "-p p.txt", "-b -p p.txt"] {
        let project = Project::new();
        project.add("s.png", &sprite(70)).run(&format!("recolour art/s.png {output}")).succeeds();
        let palette = output.rsplit(' ').next().unwrap();
        project.run(&format!("recolour art --apply {palette} -o back")).succeeds();
        assert!(is_visibly_equal(&project.image("back/s_recoloured.png"), &sprite(70)), "{output}");
    }
}

#[test]
fn palettes_are_read_as_people_save_them() {
    let utf16 = |text: &str| {
        "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
    };
    let files: [(&str, Vec<u8>); 4] = [
        ("a.gpl", "\u{feff}GIMP Palette\r\nName: Dusk\r\nColumns: 2\r\n# remark\r\n  1   2   3\tdark blue\r\n255 128 0\r\n".into()),
        ("b.hex", "#010203\n\nFF8000  ".into()),
        ("c.pal", "JASC-PAL\n0100\n2\n1 2 3\n255 128 0\n".into()),
        ("d.hex", utf16("010203\r\nff8000\r\n")),
    ];
    let project = Project::new();
    for (name, bytes) in files {
        project.write(name, bytes).run(&format!("recolour {name} -t out.png")).succeeds();
        assert_eq!(project.image("out.png").pixels(), [[1, 2, 3, 255], [255, 128, 0, 255]], "{name}");
        // Every file has the same colours, so this output would satisfy the next iteration too.
        std::fs::remove_file(project.path("out.png")).unwrap();
    }
    project
        .write("bad.gpl", "GIMP Palette\n1 2 300\n")
        .run("recolour bad.gpl -t out.png")
        .fails(1, &["bad.gpl", "line 2"]);
    project
        .write("cut.pal", "JASC-PAL\n0100\n3\n1 2 3\n")
        .run("recolour cut.pal -t out.png")
        .fails(1, &["says 3"]);
}

#[test]
fn a_palette_picture_keeps_its_order_when_it_is_converted_or_enlarged() {
    let (project, colours) = (Project::new(), [[255, 0, 0, 255], [0, 0, 0, 255]]);
    project.add("p.png", &Image::from_fn(Size::new(16, 8), |x, _| colours[x as usize / 8]));
    project.run("recolour --convert art/p.png -t p.hex").succeeds();
    assert_eq!(project.read("p.hex"), b"ff0000\n000000\n");

    project
        .add("s.png", &sprite(2))
        .add("grid.png", &gradient(4, 3))
        .run("recolour art/s.png --la -o s.ktx")
        .succeeds();
    project.run("recolour s.ktx --apply art/s_palette.png").succeeds();
    assert!(is_visibly_equal(&project.image("s_recoloured.png"), &sprite(2)));
    project.run("recolour art/s.png").succeeds();
    project.run("recolour art/s_reference.png --apply art/grid.png").fails(1, &["grid.png", "4x3", "2x1"]);
}

#[test]
fn mips_choose_an_entry_that_they_cover_and_average_alpha() {
    let (dark, middle, light, hidden) =
        ([0, 0, 0, 255], [90, 90, 90, 255], [200, 200, 200, 255], [9, 9, 9, 0]);
    let project = Project::new();
    project.add(
        "s.png",
        &Image::new(Size::new(4, 2), vec![dark, light, hidden, hidden, middle, dark, light, hidden]),
    );
    project.run("recolour art/s.png --mips").succeeds();
    let file = ktx2::Reader::new(project.read("art/s_reference.ktx2")).unwrap();
    assert_eq!((file.header().format, file.levels().len()), (Some(ktx2::Format::R8G8B8A8_UNORM), 3));
    let level = Image::new(Size::new(2, 1), file.levels().nth(1).unwrap().data.as_chunks().0.to_vec());
    assert_eq!(
        recombined(&level, &project.image("art/s_palette.png")).pixels(),
        [middle, [200, 200, 200, 64]]
    );
}

#[test]
fn bad_input_is_named_and_nothing_is_written() {
    let (project, mut holed) = (Project::new(), sprite(300));
    holed.pixels_mut()[65][3] = 77;
    let too_many = Image::from_fn(Size::new(257, 256), |x, y| [x as u8, y as u8, (x >> 8) as u8, 255]);
    project
        .add("s.png", &sprite(300))
        .add("small.png", &sprite(2))
        .add("holed.png", &holed)
        .add("many.png", &too_many);
    let before = project.write("p.hex", "010203").snapshot("");
    for (arguments, status, words) in [
        ("art/s.png -p p.txt", 1, &["s.png", "300", "--max-colours"][..]),
        ("art/many.png", 1, &["65792", "--max-colours"]),
        ("art/s.png --variant v=art/small.png", 1, &["small.png", "64x8", "64x19"]),
        ("art/s.png --variant v=art/holed.png", 1, &["holed.png", "alpha", "x 1, y 1"]),
        ("art/s.png --variant v=art/none.png", 1, &["none.png"]),
        ("art/s.png --variant ../v=art/holed.png", 2, &["variant's name"]),
        ("art/s.png -p p.txt -t p.png", 2, &["--params", "--texture"]),
        ("art/s.png -o art/../art/s.png", 1, &["is an input"]),
        ("art/s.png -t art/s.png --reorder", 1, &["is an input"]),
        ("art/s.png --variant v=art/holed.png -o art/holed.png", 1, &["is an input"]),
        ("art/s.png -o same.png -t same.png", 1, &["same.png"]),
        ("art/s.png -o out.png --mips", 2, &["no mips"]),
        ("art/s.png -t p.ktx2", 2, &[".gpl"]),
        ("p.hex -t art/s.png", 1, &["s.png", "in the way"]),
        ("p.hex", 2, &["-t"]),
        ("art/s.png -t art/small.png", 1, &["small.png", "in the way"]),
        ("art/s.png --apply art/small.png", 1, &["not a reference"]),
        ("art -t p.png", 2, &["--shared"]),
        ("art/missing.png", 1, &["missing.png"]),
    ] {
        project.run(&format!("recolour {arguments}")).fails(status, words);
        assert!(project.snapshot("") == before, "{arguments}");
    }
}

#[test]
fn art_that_has_an_output_s_name_is_not_replaced() {
    for name in ["s_reference.png", "s_palette.png"] {
        let project = Project::new();
        let before = project.add("s.png", &sprite(5)).add(name, &gradient(40, 30)).snapshot("art");
        project.run("recolour art").fails(1, &[name, "in the way"]);
        assert!(project.snapshot("art") == before);
    }
}

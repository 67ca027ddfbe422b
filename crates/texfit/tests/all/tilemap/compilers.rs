//! Our source under other people's compilers, on the host and on a Cortex-M.

use std::fmt::Write;

use texfit::tilemap::Order;
use texfit_pixel::{Flip, Frame, FramePixel};

use super::*;
use crate::rigs::rig;

const STRICT: &str = "-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror";
const CORTEX: &str = "-mcpu=cortex-m3 -mthumb";
const SCREEN: [usize; 2] = [150, 110];
const TILE: Option<Size> = Some(Size::new(13, 5));
/// Tile 1, tile 4 in each flip, and one that is not there.
const LEVEL: [u16; 6] = [1, 4, 0x4004, 0x8004, 0xC004, 0x3FFF];

/// One call of a drawing function.
#[derive(Debug, Clone, Copy)]
struct Step {
    tilemap: usize,
    what: &'static str,
    index: usize,
    at: [i32; 2],
    flip: Flip,
}

/// Every format in every order, and steps that draw them over each other and off each edge.
struct Scene {
    project: Project,
    tilemaps: Vec<Packed>,
    steps: Vec<Step>,
}

impl Scene {
    fn new(options: &str) -> Self {
        let (project, mut tilemaps, mut random) = (Project::new(), Vec::new(), fastrand::Rng::with_seed(1));
        for (format, variant) in
            PixelFormat::ALL.into_iter().flat_map(|format| (0..6).map(move |variant| (format, variant)))
        {
            let (order, dedupe) =
                (Order { little_endian: variant & 1 > 0, bgr: variant & 4 > 0 }, random.bool());
            let image = if variant & 2 > 0 { noisy(39, 10, 1) } else { flipped_tiles(tilemaps.len() as u64) };
            let flags =
                [(order.little_endian, " --endian little"), (order.bgr, " --bgr"), (dedupe, " --dedupe")];
            let flags: String = flags.iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| *flag).collect();
            let name = format!("t{}.t-13x5.p-{format}.png", tilemaps.len());
            project.add(&name, &image).run(&format!("tilemap art/{name} -o . {options}{flags}")).succeeds();
            tilemaps.push(pack(&image, TILE, Packing { order, dedupe, ..Packing::new(format) }));
        }
        let step = |number: usize| Step {
            tilemap: number % tilemaps.len(),
            what: ["LEVEL", "IMAGE", "TILE", "TILE", "TILE", "TILE"][number / tilemaps.len()],
            index: random.usize(..7),
            at: SCREEN.map(|side| random.i32(-20..side as i32 + 5)),
            flip: Flip::from_bits(random.u32(..4)),
        };
        let steps: Vec<Step> = (0..6 * tilemaps.len()).map(step).collect();

        let mut header: String =
            (0..tilemaps.len()).map(|number| format!("#include \"t{number}.h\"\n")).collect();
        writeln!(header, "enum {{ WIDTH = {}, HEIGHT = {} }};", SCREEN[0], SCREEN[1]).unwrap();
        writeln!(
            header,
            "static const uint16_t level[] = {{{}}};",
            LEVEL.map(|cell| cell.to_string()).join(", ")
        )
        .unwrap();
        header += "static const step steps[] = {\n";
        for Step { tilemap, what, index, at: [x, y], flip } in &steps {
            writeln!(header, "{{&t{tilemap}_tiles, {what}, {index}, {x}, {y}, {}}},", flip.bits()).unwrap();
        }
        project.write("scene.h", header + "};\n");
        Self { project, tilemaps, steps }
    }

    /// As texfit-pixel draws it, in strips of `rows`.
    fn screen<Pixel: FramePixel>(&self, background: Pixel, rows: usize) -> Vec<Pixel> {
        let mut pixels = vec![background; SCREEN[0] * SCREEN[1]];
        for (top, strip) in (0..).step_by(rows).zip(pixels.chunks_mut(SCREEN[0] * rows)) {
            let mut frame = Frame::new(strip, SCREEN[0]).at([0, top]);
            for &Step { tilemap, what, index, at, flip } in &self.steps {
                let tiles = &self.tilemaps[tilemap].tilemap();
                match what {
                    "TILE" => frame.draw_tile(tiles, index, at, flip),
                    "IMAGE" => frame.draw_image(tiles, at),
                    _ => frame.draw_map(tiles, &LEVEL, 3, at),
                }
            }
        }
        pixels
    }

    /// What `scene.c` must print.
    fn printed(&self) -> Vec<u8> {
        let line = |bytes: Vec<u8>| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>() + "\n";
        let narrow = line(self.screen(0x5A5A_u16, 1).into_iter().flat_map(u16::to_le_bytes).collect());
        (narrow.repeat(2) + &line(self.screen([0x5A; 3], SCREEN[1]).concat()).repeat(2)).into_bytes()
    }
}

#[test]
fn a_blit_is_a_clipped_flipped_blend_of_the_tile() {
    let (source, mut random) = (flipped_tiles(3), fastrand::Rng::with_seed(2));
    let packed = pack(&source, TILE, Packing { dedupe: true, ..Packing::new(PixelFormat::Argb8888) });
    for _ in 0..300 {
        let (index, at, flip) =
            (random.usize(..6), [random.i32(-14..17), random.i32(-6..9)], Flip::from_bits(random.u32(..4)));
        let (mut wide, mut narrow) = ([[255_u8, 130, 0]; 16 * 8], [0xFC00_u16; 16 * 8]);
        Frame::new(&mut wide, 16).draw_tile(&packed.tilemap(), index, at, flip);
        Frame::new(&mut narrow, 16).draw_tile(&packed.tilemap(), index, at, flip);
        for (place, (wide, narrow)) in (0..).zip(wide.into_iter().zip(narrow)) {
            let (x, y) = (place % 16 - at[0], place / 16 - at[1]);
            let (x, y) = (if flip.across { 12 - x } else { x }, if flip.down { 4 - y } else { y });
            let is_inside = (0..13).contains(&x) && (0..5).contains(&y);
            let over = if is_inside {
                source.row(index / 3 * 5 + y as usize)[index % 3 * 13 + x as usize]
            } else {
                [0; 4]
            };
            for (channel, under) in [255.0, 130.0, 0.0].into_iter().enumerate() {
                let wanted = under + (f64::from(over[channel]) - under) * f64::from(over[3]) / 255.0;
                assert!((f64::from(wide[channel]) - wanted).abs() <= 1.0);
                // Five bits of colour, cut off and then rounded, and five of alpha.
                assert!(
                    (f64::from(PixelFormat::Rgb565.colour(narrow.into(), false)[channel]) - wanted).abs()
                        <= 7.0 + 4.2 + 4.5
                );
            }
        }
    }
}

#[test]
#[ignore = "needs gcc, clang, arm-none-eabi-gcc and QEMU"]
fn c_draws_the_scene_as_rust_does_on_the_host_and_on_a_cortex_m() {
    let scene = Scene::new("--emit c");
    let (source, printed) =
        (format!("-std=c99 {STRICT} -I. {}", rig("firmware/scene.c").display()), scene.printed());
    for compiler in [
        "gcc -O1 -fsanitize=address,undefined -fno-sanitize-recover=all",
        "clang -O2",
        "gcc -Os -DTEXFIT_SMALL",
    ] {
        assert!(
            scene.project.shell(&format!("{compiler} {source} -o scene && ./scene")) == printed,
            "{compiler}"
        );
    }
    let link = format!(
        "--specs=rdimon.specs -Wl,--section-start=.vectors=0 {}",
        rig("firmware/vectors.c").display()
    );
    scene.project.shell(&format!("arm-none-eabi-gcc {CORTEX} -O2 {source} {link} -o scene.elf"));
    scene
        .project
        .shell(&format!("arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb -O0 -Wstack-usage=256 {source} -c"));
    let qemu = "timeout 120 qemu-system-arm -M mps2-an385 -nographic -monitor none -serial none -nic none -semihosting";
    assert!(scene.project.shell(&format!("{qemu} -kernel scene.elf > printed; cat printed")) == printed);
}

#[test]
#[ignore = "needs gcc, clang, arm-none-eabi-gcc and avr-gcc"]
fn every_reader_of_bitmap_h_gives_the_pixel_and_compiles_cleanly_everywhere() {
    let (project, image) = (Project::new(), sprite(26, 10, 1));
    let formats: Vec<PixelFormat> =
        PixelFormat::ALL.into_iter().filter(|format| !format.is_indexed()).collect();
    formats.iter().for_each(|format| _ = project.add(&format!("t{format}.t-13x5.p-{format}.png"), &image));
    project.run("tilemap art -o . --progmem").succeeds();
    let includes: String = formats.iter().map(|format| format!("#include \"t{format}.h\"\n")).collect();
    let list: String = formats.iter().map(|format| format!("&t{format}, ")).collect();
    project.write(
        "tilemaps.h",
        format!("{includes}static const mac::Tilemap *const tilemaps[] = {{{list}}};\n"),
    );

    let line = |format: &PixelFormat| {
        let packed = Packed { is_keyed: false, ..pack(&image, TILE, Packing::new(*format)) };
        let pixels = (0..20).flat_map(|row| packed.tilemap().row(row / 5, row % 5).collect::<Vec<_>>());
        pixels.flatten().map(|byte| format!("{byte:02x}")).collect::<String>() + "\n"
    };
    let source = format!("-std=c++11 -O1 {STRICT} -I. {}", rig("firmware/readers.cpp").display());
    for compiler in ["g++", "clang++"] {
        assert!(
            project.shell(&format!("{compiler} {source} -o readers && ./readers"))
                == formats.iter().map(line).collect::<String>().as_bytes()
        );
    }
    project.shell(&format!("arm-none-eabi-g++ {CORTEX} {source} -c -o arm.o"));
    project.shell(&format!("arm-none-eabi-g++ {CORTEX} -D__IMXRT1062__ {source} -c -o teensy.o"));
    project.shell(&format!("avr-g++ -mmcu=atmega2560 {} -c -o avr.o", source.replace("-Wconversion", "")));
    for (object, has_progmem) in [("arm.o", false), ("teensy.o", true), ("avr.o", true)] {
        let symbols =
            String::from_utf8(project.shell(&format!("objdump -t {object} | grep t565_data"))).unwrap();
        assert_eq!(symbols.contains(".progmem"), has_progmem, "{symbols}");
    }
}

#[test]
#[ignore = "needs arm-none-eabi-gcc and avr-gcc"]
fn firmware_compiles_unchanged_at_every_budget_and_its_images_take_the_flash_that_is_listed() {
    let project = Project::for_firmware();
    let names = ["fx_disc", "hero", "level", "rock", "sky"];
    let includes: String = names.map(|name| format!("#include \"{name}.h\"\n")).concat();
    let list: String = names.map(|name| format!("&{name}, &{name}_tiles, ")).concat();
    project.write("images.cpp", format!("{includes}const void *all[] = {{{list}}};\n"));
    project.write(
        "draw.c",
        "#include \"hero.h\"\nvoid draw(uint16_t *pixels) {\n\
         texfit_frame frame = texfit_frame_565(pixels, 8, 8);\n\
         texfit_draw_image(&frame, &hero_tiles, 0, 0);\n}\n",
    );
    for budget in [4000, 20_000, 60_000] {
        let build = project.firmware(&format!("--budget {budget}"));
        let sizes = project.shell(&format!(
            "arm-none-eabi-g++ {CORTEX} -Os {STRICT} -Iout/mcu -c images.cpp; arm-none-eabi-size -A images.o"
        ));
        let sizes = String::from_utf8(sizes).unwrap();
        let flash: u64 = sizes
            .lines()
            .find(|line| line.starts_with(".rodata"))
            .unwrap()
            .split_whitespace()
            .nth(1)
            .unwrap()
            .parse()
            .unwrap();
        let descriptors = 5 * (32 + 28);
        assert!(
            (0..=5 * 3).contains(&(flash - descriptors - build.manifest.bytes)) && flash <= budget,
            "{flash}"
        );
    }
    project.toml("[target.mcu]\nemit = 'c'\nprogmem = true").firmware("");
    project
        .shell("avr-gcc -mmcu=atmega328p -std=c99 -Os -Wall -Wextra -Wpedantic -Werror -Iout/mcu -c draw.c");
}

#[test]
#[ignore = "needs rustc"]
fn rust_source_compiles_alone_and_gives_the_same_tilemap_through_the_macro() {
    let (project, image) = (Project::new(), flipped_tiles(1));
    project
        .add("one.png", &image)
        .run("tilemap art -o . --emit rust --format i4 --tile 13x5 --dedupe --bgr")
        .succeeds();
    project.write(
        "main.rs",
        "mod one;\nstatic ONE: texfit_pixel::Tilemap = texfit_pixel::tilemap!(one);\n\
         fn main() { print!(\"{ONE:?}\") }",
    );
    let rustc = "rustc --edition 2024 -D warnings";
    let printed = project.shell(&format!(
        "{rustc} --crate-type lib one.rs; {rustc} --crate-type lib --crate-name texfit_pixel {}; \
         {rustc} main.rs --extern texfit_pixel -L .; ./main",
        rig("../crates/texfit-pixel/src/lib.rs").display()
    ));
    let packing = Packing {
        dedupe: true,
        order: Order { little_endian: false, bgr: true },
        ..Packing::new(PixelFormat::Indexed4)
    };
    assert_eq!(String::from_utf8(printed).unwrap(), format!("{:?}", pack(&image, TILE, packing).tilemap()));
}

//! The packed order, the cell function, layouts and `wang render`.

use texfit::wang::layout;
use texfit_runtime::wang::{Layout, Tile, tile_at};

use super::*;

#[test]
fn the_packed_order_is_the_documented_one() {
    let (columns, rows) = ([(0, 0), (0, 1), (1, 1), (1, 0)], [(0, 1), (1, 1), (1, 0), (0, 0)]);
    for tile in Tile::all() {
        let edges = tile.edges();
        assert_eq!((edges.west.into(), edges.east.into()), columns[usize::from(tile.column)]);
        assert_eq!((edges.north.into(), edges.south.into()), rows[usize::from(tile.row)]);
        assert_eq!(Tile::with_edges(edges), tile);
    }
}

#[test]
fn hashed_cells_match_their_edges_never_equal_a_neighbour_and_use_every_tile() {
    for [left, top] in [[-100, -100], [1 << 24, -(1 << 30)], [i32::MAX - 50, i32::MIN]] {
        let mut uses = [0; 16];
        for (x, y) in
            (0..200).flat_map(|y| (0..200).map(move |x| (left.wrapping_add(x), top.wrapping_add(y))))
        {
            let [here, east, south] =
                [(x, y), (x.wrapping_add(1), y), (x, y.wrapping_add(1))].map(|(x, y)| tile_at(x, y, None));
            assert!(here.edges().east == east.edges().west && here.edges().south == south.edges().north);
            assert!(here != east && here != south);
            uses[usize::from(here.row * 4 + here.column)] += 1;
        }
        assert!(uses.iter().all(|count| (2300..2700).contains(count)), "{uses:?}");
    }
}

#[test]
fn a_layout_is_centred_and_only_cells_at_its_join_may_equal_a_neighbour() {
    for side in [8_i32, 9] {
        let picture = layout(side as u32, 1);
        let layout = Layout::from_texels(picture.size(), picture.pixels()).unwrap();
        let first = tile_at(-4, -4, Some(&layout));
        assert_eq!([first.column, first.row], picture.pixels()[0][..2]);
        let outside = |cell: i32| (-4 - cell).max(cell - (side - 5)).max(0);
        for (x, y) in (-12..12).flat_map(|y| (-12..12).map(move |x| (x, y))) {
            let [here, east, south] =
                [(x, y), (x + 1, y), (x, y + 1)].map(|(x, y)| tile_at(x, y, Some(&layout)));
            assert!(here.edges().east == east.edges().west && here.edges().south == south.edges().north);
            let is_at_join = |x, y| outside(x) + outside(y) == 1;
            assert!(here != east || is_at_join(x, y) || is_at_join(x + 1, y));
            assert!(here != south || is_at_join(x, y) || is_at_join(x, y + 1));
        }
    }
}

#[test]
fn a_layout_wraps_uses_tiles_evenly_and_keeps_equal_ones_apart() {
    for (side, seed) in (4..20).chain([64, 400]).flat_map(|side| [(side, 0), (side, 7)]) {
        let picture = layout(side, seed);
        let at = |x: u32, y: u32| {
            picture
                .row((y % side) as usize)
                .get((x % side) as usize)
                .map(|texel| Tile { column: texel[0], row: texel[1] })
                .unwrap()
        };
        let (mut uses, mut near_repeats) = ([0_u32; 16], 0);
        for (x, y) in (0..side).flat_map(|y| (0..side).map(move |x| (x, y))) {
            let [here, east, south] = [at(x, y), at(x + 1, y), at(x, y + 1)];
            assert!(here.edges().east == east.edges().west && here.edges().south == south.edges().north);
            assert!(here != east && here != south, "{side}");
            uses[usize::from(here.row * 4 + here.column)] += 1;
            near_repeats += (0..25)
                .filter(|place| at(x + side - 2 + place % 5, y + side - 2 + place / 5) == here)
                .count()
                - 1;
        }
        assert!(uses.iter().all(|count| count.abs_diff(side * side / 16) <= 5), "{side}: {uses:?}");
        // By chance alone, each cell would have 1.5. On a side of 5 every cell is near every other, so 9 of the 16
        // tiles repeat and nothing can do better than 0.72.
        let most = match side {
            5 => 0.9,
            64.. => 0.15,
            _ => 0.6,
        };
        assert!(near_repeats as f64 / f64::from(side * side) < most, "{side}: {near_repeats}");
    }
}

#[test]
fn render_draws_any_region_and_refuses_what_is_not_a_set_or_a_layout() {
    let project = Project::new();
    project.add("set.png", numbered_set(2).image()).run("wang layout --size 6").succeeds();
    project
        .run("wang render art/set.png -o out.png --origin -5,-2 --cells 9x4 --layout wang_layout_array.png")
        .succeeds();
    let (drawn, picture) = (project.image("out.png"), project.image("wang_layout_array.png"));
    let layout = Layout::from_texels(picture.size(), picture.pixels()).unwrap();
    let wanted = Image::from_fn(Size::new(18, 8), |x, y| {
        let tile = tile_at(x as i32 / 2 - 5, y as i32 / 2 - 2, Some(&layout));
        [tile.column * 64 + x as u8 % 2 * 32, tile.row * 64 + y as u8 % 2 * 32, 9, 255]
    });
    assert_eq!(drawn, wanted);

    project.add("odd.png", &gradient(130, 130)).add("wide.png", &gradient(16, 8));
    for (arguments, status, word) in [
        ("render art/odd.png -o a.png", 1, "4x4 whole"),
        ("render art/wide.png -o a.png", 1, "4x4 whole"),
        ("render art/set.png -o a.png --layout art/odd.png", 1, "not a Wang layout"),
        ("render art/set.png -o art/set.png", 1, "is an input"),
        ("render art/set.png -o a.png --cells 9000x1", 1, "8192"),
        ("layout --size 3", 2, "4 to 4096"),
        ("layout -o a.jpg", 2, ".png"),
    ] {
        project.run(&format!("wang {arguments}")).fails(status, &[word]);
    }
}

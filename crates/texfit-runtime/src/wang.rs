//! Which Wang tile covers each cell of endless ground. `texfit shader wang` picks the same ones.
//!
//! ```
//! use texfit_runtime::wang::tile_at;
//!
//! let (here, east) = (tile_at(-3, 7, None), tile_at(-2, 7, None));
//! assert!(here.edges().east == east.edges().west && here != east);
//! ```

use crate::Size;

/// One of the 16 tiles in a packed set.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Tile {
    /// From 0 to 3, from the left.
    pub column: u8,
    /// From 0 to 3, from the top.
    pub row: u8,
}

/// The colour of each edge of a tile. North is the top of the picture.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Edges {
    /// The left edge.
    pub west: bool,
    /// The right edge.
    pub east: bool,
    /// The top edge.
    pub north: bool,
    /// The bottom edge.
    pub south: bool,
}

impl Tile {
    /// Every tile, in rows from the top left of the set.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..16).map(|number| Self { column: number % 4, row: number / 4 })
    }

    /// Columns and rows count in Gray code, which makes the set a valid tiling itself.
    #[inline]
    pub fn with_edges(Edges { west, east, north, south }: Edges) -> Self {
        let place = |first: bool, second: bool| 2 * u8::from(first) + u8::from(first != second);
        Self { column: place(west, east), row: (place(north, south) + 3) % 4 }
    }

    /// The inverse of [`with_edges`](Self::with_edges).
    #[inline]
    pub fn edges(self) -> Edges {
        let first = |place: u8| place % 4 >= 2;
        let (column, row) = (self.column % 4, self.row % 4 + 1);
        Edges { west: first(column), east: first(column + 1), north: first(row), south: first(row + 1) }
    }
}

/// Why a picture is not a layout.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LayoutError {
    /// There are none, or not as many as the size has.
    #[error("the texels are not {0}")]
    Size(Size),
    /// A texel names no tile, or one whose edge differs from its neighbour's.
    #[error("it is not a Wang layout: at x {0}, y {1}, red or green is above 3, or the edges do not match")]
    Texel(u32, u32),
}

/// The tiles of a predefined area, which is centred on the origin.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Layout {
    size: Size,
    tiles: Vec<Tile>,
}

impl Layout {
    /// Reads the RGBA texels of a layout texture, top row first. Red is the column and green the row.
    pub fn from_texels(size: Size, texels: &[[u8; 4]]) -> Result<Self, LayoutError> {
        if !size.is_within_limit() || size.area() != texels.len() {
            return Err(LayoutError::Size(size));
        }
        let layout = Self {
            size,
            tiles: texels.iter().map(|texel| Tile { column: texel[0], row: texel[1] }).collect(),
        };
        let is_sound = |x: u32, y: u32| {
            let tile = layout.tile(x, y);
            tile.column.max(tile.row) < 4
                && (x == 0 || layout.tile(x - 1, y).edges().east == tile.edges().west)
                && (y == 0 || layout.tile(x, y - 1).edges().south == tile.edges().north)
        };
        let cells = (0..size.height).flat_map(|y| (0..size.width).map(move |x| (x, y)));
        match cells.into_iter().find(|&(x, y)| !is_sound(x, y)) {
            Some((x, y)) => Err(LayoutError::Texel(x, y)),
            None => Ok(layout),
        }
    }

    fn tile(&self, x: u32, y: u32) -> Tile {
        self.tiles[y as usize * self.size.width as usize + x as usize]
    }
}

/// The colour of the edge that lies on the grid line `line`, beside the cell `along` it.
///
/// On every second line, colours alternate from a hashed phase. Each cell has one such edge across and one down, so
/// it never equals a neighbour. The hash's constants are from Chris Wellons's Hash Prospector.
fn edge_colour(line: i32, along: i32, salt: u32) -> bool {
    let (line, along) = (line as u32, along as u32);
    let mut hash = line
        .wrapping_mul(1_640_531_527)
        .wrapping_add((along * (line & 1)).wrapping_mul(1_540_483_477))
        .wrapping_add(salt);
    hash = (hash ^ hash >> 16).wrapping_mul(569_420_461);
    hash = (hash ^ hash >> 15).wrapping_mul(1_935_289_751);
    (hash >> 31 ^ along) & 1 == 1
}

/// The tile of the cell `x` east and `y` south of the origin, which is `floor(uv)`. Outside `layout` it is hashed, and
/// takes any edge that it shares with the layout from that.
pub fn tile_at(x: i32, y: i32, layout: Option<&Layout>) -> Tile {
    const SALTS: [u32; 2] = [374_761_393, 668_265_263];
    let mut edges = Edges {
        west: edge_colour(x, y, SALTS[0]),
        east: edge_colour(x.wrapping_add(1), y, SALTS[0]),
        north: edge_colour(y, x, SALTS[1]),
        south: edge_colour(y.wrapping_add(1), x, SALTS[1]),
    };
    if let Some(layout) = layout {
        let nearest = |cell: i32, side: u32| {
            let place = i64::from(cell) + i64::from(side / 2);
            let inside = place.clamp(0, i64::from(side) - 1);
            (inside as u32, place - inside)
        };
        let ((column, past_x), (row, past_y)) =
            (nearest(x, layout.size.width), nearest(y, layout.size.height));
        let theirs = layout.tile(column, row).edges();
        match (past_x, past_y) {
            (0, 0) => edges = theirs,
            (1, 0) => edges.west = theirs.east,
            (-1, 0) => edges.east = theirs.west,
            (0, 1) => edges.north = theirs.south,
            (0, -1) => edges.south = theirs.north,
            _ => {}
        }
    }
    Tile::with_edges(edges)
}

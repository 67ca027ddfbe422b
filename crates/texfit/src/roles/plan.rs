//! Turns what the user asked for into the formats and sizes that one asset may take.

use serde::{Deserialize, Serialize};
use texfit_codec::Effort;
use texfit_runtime::{Family, Format, Size, Swizzle, Texture, manifest::RoleEntry};

use super::{
    Cell, Cells, Importable, Restraint, Role, Traits, Wishes,
    cells::scaled_by_eighths,
    focus::Focus,
    formats::{check_pin, has_holes, suits},
    sizes::{distance, largest_size, scale_between, sides},
};
use crate::{
    coder::Coder,
    engine::{Loader, PageScale},
    optimiser::FormatKey,
    raster::{Content, Distortion, Edge, Surface, derive_z},
    source::{Art, upright},
};

/// With no budget, each asset gets its smallest format that reaches this.
pub const UNBUDGETED_PSNR: f64 = 45.0;

/// One way to store an asset.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    /// The texture's format.
    pub format: Format,
    /// The size of its top level.
    pub size: Size,
    /// Its scale in eighths, if that is its whole page's.
    pub eighths: Option<u8>,
}

/// What the choices on one page have in common.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Storing {
    /// As in [`Choice`].
    pub format: Format,
    /// As in [`Choice`].
    pub eighths: Option<u8>,
}

impl Choice {
    /// `format` at `size`, which need be like no other's.
    pub fn new(format: Format, size: Size) -> Self {
        Self { format, size, eighths: None }
    }

    /// What it has in common with the rest of its page.
    pub fn storing(self) -> Storing {
        Storing { format: self.format, eighths: self.eighths }
    }
}

impl Storing {
    /// `format` at any size.
    pub fn free(format: Format) -> Self {
        Self { format, eighths: None }
    }

    /// Its identifier in the optimiser.
    pub fn to_format_key(self) -> FormatKey {
        FormatKey((self.format as u16) << 8 | u16::from(self.eighths.unwrap_or(0)))
    }
}

/// The choices that are open to one asset.
#[derive(Debug, Clone)]
pub struct Plan {
    /// Its role, as the manifest gives it.
    pub role: RoleEntry,
    /// Whether the role was guessed.
    pub guessed: bool,
    /// The source's size.
    pub source: Size,
    /// What its role drops from it, if anything.
    pub warning: Option<&'static str>,
    pub(super) surface: Surface,
    /// How much its error counts.
    pub weight: f64,
    /// Unless one is pinned, the uncompressed one comes first.
    pub(super) formats: Vec<Format>,
    /// The size at which nothing is scaled for the budget's sake.
    largest: Size,
    max_size: u32,
    power_of_two: bool,
    pub(super) loader: Loader,
    /// Whether it keeps every channel in its place, whatever its role.
    pub(super) keeps_channels: bool,
    /// Whether it is a Wang set, which stays square and has whole blocks in each of its tiles.
    pub(super) is_set: bool,
    /// Its frames, if it goes on a shared page.
    pub cells: Option<Cells>,
    /// Its sizes, if Unity's importer makes its texture.
    pub(super) importable: Option<Importable>,
    /// The values that its PSNR counts.
    values: u64,
    /// What a format with holes would add where the error measure does not look.
    fringe: f64,
    focus: Focus,
    pub(super) scalable: bool,
    pub(super) mips: bool,
    /// The most error that the user allows.
    pub(super) error_limit: f64,
    /// The most error that it should have, if any choice can manage that.
    pub(super) error_goal: f64,
}

impl Plan {
    /// Fails, with the cause and the way out, if the wishes contradict each other or the image.
    pub fn new(traits: &Traits, wishes: &Wishes) -> Result<Self, String> {
        Self::with_largest(
            traits,
            wishes,
            largest_size(traits.size, wishes)?,
            None,
            traits.size.area() as u64,
        )
    }

    /// As [`Self::new`], for frames that go on a shared page.
    pub fn for_cells(traits: &Traits, wishes: &Wishes, mut cells: Cells) -> Result<Self, String> {
        let is_exact = wishes.role == Some(Role::PixelArt);
        let largest = cells.fit_to_page(wishes, is_exact)?;
        let wishes = Wishes {
            role: Some(if is_exact { Role::PixelArt } else { Role::Texture }),
            scale: wishes
                .scale
                .or((cells.is_rigid || wishes.loader().page_scale == PageScale::None).then_some(1.0)),
            mips: Some(cells.levels > 1),
            ..*wishes
        };
        let shown_area = cells.untrimmed_area;
        Self::with_largest(traits, &wishes, largest, Some(cells), shown_area)
    }

    pub(super) fn with_largest(
        traits: &Traits,
        wishes: &Wishes,
        largest: Size,
        cells: Option<Cells>,
        shown_area: u64,
    ) -> Result<Self, String> {
        let Traits { size: source, is_opaque, .. } = *traits;
        let (pinned, loader) = (wishes.gpu_format()?, wishes.loader());
        let is_set = wishes.role == Some(Role::Wang);
        let guessed = wishes.role.is_none() || is_set;
        // Where a picture is drawn at its size in pixels, only a sheet can say that it was scaled.
        let must_keep_size = loader.is_flat && cells.is_none() && !is_set;
        let is_scaled = largest != source
            || cells.is_none() && pinned.is_some_and(|format| loader.loadable_size(format, source) != source);
        let role = match wishes.role.unwrap_or(traits.guess) {
            Role::Wang => traits.guess_as_set,
            Role::PixelArt if is_scaled && guessed => Role::Texture,
            Role::PixelArt if is_scaled => {
                return Err(format!(
                    "pixel art is never scaled, but `scale`, `max-size`, `power-of-two` or the whole blocks of `format` \
                     would scale this {source} image; lift that pin or give it another role"
                ));
            }
            role => role,
        };
        if must_keep_size && is_scaled {
            return Err(format!(
                "`scale`, `max-size`, `power-of-two` or the whole blocks of `format` would scale this {source} image, \
                 and this engine would then draw it at another size; lift that pin"
            ));
        }
        // An engine's own materials neither swizzle nor derive a channel, unless a pin says that they do.
        let keeps_channels =
            guessed || wishes.engine.is_some() && pinned.is_none_or(|pinned| pinned.info().channels > 2);
        let (entry, content, uncompressed) = match role {
            Role::Texture | Role::Sprite | Role::Wang => (RoleEntry::Texture, Content::Colour, Format::Rgba8),
            Role::PixelArt => (RoleEntry::PixelArt, Content::Colour, Format::Rgba8),
            Role::Data => (RoleEntry::Data, Content::Data, Format::Rgba8),
            Role::Normal if keeps_channels => {
                (RoleEntry::Normal { channels: 3 }, Content::Normal, Format::Rgba8)
            }
            Role::Normal => (RoleEntry::Normal { channels: 2 }, Content::NormalXy, Format::Rg8),
            Role::Mask if keeps_channels => (RoleEntry::Mask, Content::Mask, Format::Rgba8),
            Role::Mask => (RoleEntry::Mask, Content::Mask, Format::R8),
            Role::Tilemap => {
                return Err(
                    "only the mcu platform has the `tilemap` role; give the rule `targets`".to_owned()
                );
            }
            Role::Recolour | Role::Team => {
                return Err("an index map has no choice of format or size".to_owned());
            }
        };
        let warning = match uncompressed {
            Format::R8 if !traits.is_grey || !is_opaque => {
                Some("a mask keeps only the red channel; use the role `data` to keep all four")
            }
            Format::Rg8 if !is_opaque => {
                Some("a normal map keeps only X and Y; use the role `data` to keep its alpha too")
            }
            _ => None,
        };
        let fits_a_page = |cells: &Cells, format| {
            cells
                .cells(Choice { format, size: largest, eighths: cells.most_eighths })
                .all(|cell| loader.loadable_size(format, cell.size).longest_side() <= wishes.page_side())
        };
        let is_possible = |format: &Format| match role {
            _ if wishes.power_of_two && !loader.size_step(*format).area().is_power_of_two() => false,
            _ if cells.is_some() => cells.as_ref().is_some_and(|cells| fits_a_page(cells, *format)),
            _ if must_keep_size || role == Role::PixelArt => loader.loadable_size(*format, source) == source,
            // Its tiles are square, and each is whole blocks.
            _ if is_set => {
                let Size { width, height } = format.block();
                width == height
                    && 4 * width <= wishes.longest_side()
                    && (width.is_power_of_two() || !wishes.power_of_two)
            }
            _ => loader.size_step(*format).longest_side() <= wishes.max_size,
        };
        let values = shown_area * content.values_per_pixel();
        // Pixel art is not filtered, and an alpha test cuts the fringe off.
        let fringe = if role == Role::Texture && wishes.alpha_test.is_none() { traits.fringe } else { 0.0 };
        let loads = |format: &Format| {
            wishes.loads(*format, content.colour_space())
                && (*format != Format::Bc1 || loader.has_bc1_holes || is_opaque)
        };
        let formats = match pinned {
            Some(pinned) if !loads(&pinned) => return Err(wishes.refusal(format_args!("it as {pinned}"))),
            Some(pinned) if is_set && !is_possible(&pinned) => {
                return Err(format!(
                    "a Wang set needs square blocks, and room for one in each tile, so it cannot be {pinned}"
                ));
            }
            Some(pinned) if !is_possible(&pinned) => {
                return Err(format!(
                    "{pinned} needs whole blocks, which `max-size` or `power-of-two` rules out"
                ));
            }
            Some(pinned) => vec![check_pin(pinned, wishes.platform, uncompressed, is_opaque)?],
            None => {
                // Holes start at half alpha. With no budget to gain by them, their fringe must be too faint to see.
                let allows_holes = wishes.alpha_test.is_none_or(|threshold| threshold == 128)
                    && (wishes.budgeted || fringe <= Distortion::at_psnr(UNBUDGETED_PSNR, values).error);
                let suited = wishes
                    .platform
                    .formats()
                    .filter(suits(uncompressed, is_opaque, allows_holes))
                    .filter(is_possible)
                    .filter(loads);
                let mut formats: Vec<Format> = std::iter::once(uncompressed).chain(suited).collect();
                if !loader.mixes_pages && cells.as_ref().is_some_and(|cells| !cells.is_lone()) {
                    formats.retain(|format| (*format == uncompressed) == (role == Role::PixelArt));
                    formats.sort_by_key(|format| {
                        std::cmp::Reverse(format.info().block_bytes * 3600 / format.block().area())
                    });
                }
                formats
            }
        };

        if formats.is_empty() {
            return Err(wishes.refusal("it within `max-size`"));
        } else if let Some(format) = formats.iter().find(|&&format| !texfit_codec::can_encode(format)) {
            return Err(format!("this texfit was compiled without an encoder for {format}"));
        }

        let error_at =
            |psnr: Option<f64>| psnr.map_or(f64::INFINITY, |psnr| Distortion::at_psnr(psnr, values).error);
        let exact = role == Role::PixelArt && pinned.is_none();
        let error_limit = if exact { 0.0 } else { error_at(wishes.min_psnr) };
        Ok(Self {
            role: entry,
            guessed,
            keeps_channels,
            loader,
            source,
            warning,
            surface: Surface {
                content,
                edge: if is_set { Edge::Wrap } else { wishes.edge },
                alpha_test: wishes.alpha_test,
            },
            weight: wishes.weight,
            formats,
            largest,
            max_size: wishes.longest_side(),
            power_of_two: wishes.power_of_two,
            is_set,
            cells,
            importable: None,
            values,
            fringe,
            focus: if content == Content::Colour { traits.focus } else { Focus::EVEN },
            scalable: wishes.budgeted && wishes.scale.is_none() && role != Role::PixelArt && !must_keep_size,
            mips: wishes.has_mips(role != Role::PixelArt)?,
            error_limit,
            error_goal: error_limit.min(error_at((!wishes.budgeted).then_some(UNBUDGETED_PSNR))),
        })
    }

    /// Clears the channels that the role does not keep, so that they cost no bits and count as no error.
    pub(super) fn keep_role_channels(&self, Art { image, texture }: &mut Art) {
        // ASTC's two forms round differently. Unlabelled blocks are taken to be in the one that the role samples.
        if let Some(texture) = texture
            .as_mut()
            .filter(|texture| texture.colour_space.is_none() && texture.format.family() == Family::Astc)
        {
            texture.colour_space = Some(self.surface.content.colour_space());
            *image = upright(texture, 0).expect("the same blocks have been decoded once");
        }
        let lacks_z =
            |texture: &Texture| texture.format.info().channels == 2 || texture.swizzle == Swizzle::RED_ALPHA;
        if self.surface.content == Content::NormalXy && texture.as_ref().is_some_and(lacks_z) {
            derive_z(image);
        }
        let alpha = |alpha: u8| if self.keeps_channels { alpha } else { 255 };
        let pixels = image.pixels_mut().iter_mut();
        match self.surface.content {
            Content::Mask => {
                pixels.for_each(|pixel| *pixel = [pixel[0], pixel[0], pixel[0], alpha(pixel[3])])
            }
            Content::NormalXy => pixels.for_each(|pixel| pixel[3] = 255),
            _ => {}
        }
    }

    /// `format` at its largest: unscaled but by pins, and by the whole blocks that it may need.
    pub(super) fn largest(&self, format: Format) -> Choice {
        if let Some(cells) = &self.cells {
            return Choice { format, size: self.largest, eighths: cells.most_eighths };
        } else if let Some(&choice) = self.imported_choices(format).first() {
            return choice;
        } else if self.is_set {
            let step = 4 * format.block().width;
            let side = self.largest.width.next_multiple_of(step).min(self.max_size / step * step);
            return Choice::new(format, Size::new(side, side));
        }
        let (step, Size { width, height }) =
            (self.loader.size_step(format), self.loader.loadable_size(format, self.largest));
        let within_limit = |side: u32, step: u32| side.min(self.max_size / step * step);
        Choice::new(format, Size::new(within_limit(width, step.width), within_limit(height, step.height)))
    }

    /// Each format, at each scale if its page has one.
    pub(super) fn storings(&self) -> Vec<Storing> {
        let most = self.cells.as_ref().and_then(|cells| cells.most_eighths);
        let scales = move || {
            most.into_iter()
                .flat_map(|most| (if self.scalable { 1 } else { most }..=most).rev())
                .map(Some)
                .chain(most.is_none().then_some(None))
        };
        self.formats
            .iter()
            .flat_map(|&format| scales().map(move |eighths| Storing { format, eighths }))
            .collect()
    }

    /// Encodes and decodes as the engine needs.
    pub(super) fn coder(&self, format: Format, effort: Effort) -> Coder {
        Coder::new(self.surface.content, format, effort).for_loader(&self.loader)
    }

    /// Whether `choice` is the largest in its format.
    pub(super) fn is_largest(&self, choice: Choice) -> bool {
        choice == self.largest(choice.format)
    }

    /// Whether its channels are a colour and its opacity.
    pub fn is_colour(&self) -> bool {
        self.surface.content == Content::Colour
    }

    /// Whether it is a Wang set. Its `role` is then that of the map that the set holds.
    pub fn is_set(&self) -> bool {
        self.is_set
    }

    /// The texels that `choice` gives it, or gives its first frame.
    pub(super) fn first_picture(&self, choice: Choice) -> Size {
        let Some(cell) = self.cells.as_ref().and_then(|cells| cells.cells(choice).next()) else {
            return choice.size;
        };
        if cell.rotated { Size::new(cell.rect.height, cell.rect.width) } else { cell.rect.size() }
    }

    /// What `choice` takes on the GPU.
    pub fn bytes(&self, choice: Choice) -> u64 {
        match (&self.cells, &self.importable) {
            (Some(cells), _) if cells.is_lone() => {
                let get_page_size =
                    |cell: Cell| self.loader.round_page_size(choice.format, cell.size, self.power_of_two);
                let page_sizes = cells.cells(choice).map(get_page_size);
                page_sizes.map(|size| choice.format.chain_bytes(size, cells.levels)).sum()
            }
            (Some(cells), _) => cells.bytes(choice),
            (_, Some(importable)) => importable.bytes(choice, self.mips),
            _ => choice
                .format
                .chain_bytes(choice.size, if self.mips { choice.size.full_mip_count() } else { 1 }),
        }
    }

    /// What `error` in `choice` counts for in the fit.
    pub(super) fn weighted_error(&self, choice: Choice, error: f64) -> f64 {
        (error * self.emphasis(choice) + if has_holes(choice.format) { self.fringe } else { 0.0 })
            * self.weight
    }

    #[inline]
    pub(super) fn emphasis(&self, choice: Choice) -> f64 {
        self.focus.emphasis(self.source, choice.size)
    }

    /// `error` with the number of values that it is spread over.
    pub fn distortion(&self, error: f64) -> Distortion {
        Distortion { error, values: self.values }
    }

    /// What keeps the asset from taking fewer bytes than its smallest candidate.
    pub fn restraint(&self) -> Restraint {
        if self.error_limit == 0.0 {
            Restraint::Exact
        } else if self.error_limit.is_finite() {
            Restraint::Floor
        } else if !self.scalable && !self.can_engine_scale() {
            Restraint::Engine
        } else if !self.scalable || self.formats.len() == 1 {
            Restraint::Pinned
        } else {
            Restraint::Nothing
        }
    }

    /// The scale of `choice` on each axis. [`Self::nearest`] turns it back.
    pub fn scale_of(&self, choice: Choice) -> [f64; 2] {
        choice
            .eighths
            .map_or_else(|| scale_between(self.source, choice.size), |eighths| [f64::from(eighths) / 8.0; 2])
    }

    /// The choice in `format` that is nearest to `scale`, if it may have that format.
    pub fn nearest(&self, format: Format, scale: [f64; 2]) -> Option<Choice> {
        let storings = self.storings().into_iter().filter(|storing| storing.format == format);
        let off = |storing: &Storing| storing.eighths.map(|eighths| eighths.abs_diff((scale[0] * 8.0) as u8));
        if let Some(eighths) = storings.min_by_key(off)?.eighths {
            return Some(Choice {
                format,
                size: scaled_by_eighths(self.source, eighths),
                eighths: Some(eighths),
            });
        }
        if self.importable.is_some() {
            let choices = self.imported_choices(format).into_iter();
            return choices.min_by_key(|choice| distance(self.source, scale, choice.size));
        }
        let heights = self.sides(format, 1);
        let sizes = self
            .sides(format, 0)
            .into_iter()
            .flat_map(|width| heights.iter().map(move |&height| Size::new(width, height)));
        let sizes =
            sizes.filter(|size| !self.is_set || size.width == size.height).chain([self.largest(format).size]);
        sizes.min_by_key(|size| distance(self.source, scale, *size)).map(|size| Choice::new(format, size))
    }

    fn can_engine_scale(&self) -> bool {
        match self.cells {
            Some(_) => self.loader.page_scale != PageScale::None,
            None if self.importable.as_ref().is_some_and(|importable| !importable.may_scale) => false,
            None => self.is_set || !self.loader.is_flat,
        }
    }

    /// The lengths that a side may take in `format`, longest first.
    pub(super) fn sides(&self, format: Format, axis: usize) -> Vec<u32> {
        let on_axis = |size: Size| [size.width, size.height][axis];
        let largest = on_axis(self.largest(format).size);
        let Some(cells) = &self.cells else {
            let block = on_axis(format.block()).max(on_axis(self.loader.size_step(format)));
            return sides(
                largest,
                if self.is_set { 4 * block } else { block },
                self.scalable,
                self.power_of_two,
            );
        };
        // A frame and its gutters are whole steps.
        let (step, gutters, repeats) =
            (on_axis(Cell::step(format, cells.levels)), 2 * cells.gutter, cells.repeats(axis));
        let cell_sides = sides(largest.div_ceil(repeats) + gutters, step, self.scalable, false).into_iter();
        let mut sides: Vec<u32> =
            cell_sides.map(|side| (side.saturating_sub(gutters).max(1) * repeats).min(largest)).collect();
        sides.dedup();
        sides
    }
}

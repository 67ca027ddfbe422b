//! What each engine's own loader draws correctly. Its page in `docs/engines` says how each fact is known.

use texfit_runtime::{ColourSpace, Family, Format, Size, container::Container};

use crate::Platform;

/// A game engine.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[strum(serialize_all = "kebab-case")]
pub enum Engine {
    /// PixiJS 8.
    Pixi,
    /// Phaser 4.
    Phaser,
    /// three.js.
    Three,
    /// LÖVE 11.
    Love,
    /// Bevy.
    Bevy,
    /// Godot 4.
    Godot,
    /// Unity.
    Unity,
    /// Unity's own importer: a format and a Max Size for each texture of a project that exists.
    UnityImport,
}

/// A kind of file that a build writes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    /// For plain texels, where the loader takes no container of them.
    Png,
    /// A texture file.
    Texture(Container),
}

impl FileKind {
    /// Without its dot.
    pub fn extension(self) -> &'static str {
        if let Self::Texture(container) = self { container.extension() } else { "png" }
    }
}

/// How a colour texture is labelled and sampled.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Colour {
    /// As sRGB, so that it is filtered in linear light.
    Srgb,
    /// The engine blends stored values, so an sRGB label would draw it too dark.
    Plain,
    /// As sRGB, but the loader knows only the plain labels.
    SrgbUnlabelled,
    /// As sRGB, and the loader knows `rgba8` only under that label, whatever it holds.
    SrgbAlwaysLabelled,
}

/// How far a page of sprites may be scaled.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PageScale {
    /// Each sprite and each axis has its own.
    Free,
    /// The loader restores one scale for the page.
    Shared,
    /// The loader draws a texel as a pixel.
    None,
}

/// One row of the table.
#[derive(Debug, Clone, Copy)]
#[allow(missing_docs)]
pub struct Loader {
    /// For compressed formats, and for any that has no kind of its own below.
    pub container: Container,
    /// For `rgba8`.
    pub plain: FileKind,
    /// For the index maps' formats, if it takes them.
    pub indices: Option<FileKind>,
    /// The formats that it gets wrong.
    pub refuses: fn(Format, ColourSpace) -> bool,
    /// What a compressed texture's sides must be multiples of, beyond what BC always needs.
    pub step: fn(Size) -> Size,
    /// Whether BC1 may have transparent texels.
    pub has_bc1_holes: bool,
    /// Whether one WebGL extension must serve all of a variant.
    pub picks_one_extension: bool,
    /// Whether a sheet may have both PNG and compressed pages.
    pub mixes_pages: bool,
    pub colour: Colour,
    /// Of files in `container`.
    pub is_bottom_up: bool,
    /// Of compressed colour. A PNG is premultiplied as it is loaded.
    pub is_premultiplied: bool,
    pub reads_zstd: bool,
    /// Whether a picture is drawn at its size in pixels. Such an engine gets a sheet for each, and no mips.
    pub is_flat: bool,
    /// Whether it takes a page's short chain of mips.
    pub has_page_mips: bool,
    pub page_scale: PageScale,
    /// Whether it draws a frame that is stored turned.
    pub rotates: bool,
}

fn astc_other_than(format: Format, blocks: &[(u32, u32)]) -> bool {
    format.family() == Family::Astc && !blocks.contains(&(format.block().width, format.block().height))
}

fn is_16_bit(format: Format) -> bool {
    matches!(format, Format::Rgb565 | Format::Rgba4444)
}

impl Loader {
    /// With no engine: KTX2 as its specification has it.
    const ANY: Self = Self {
        container: Container::Ktx2,
        plain: FileKind::Texture(Container::Ktx2),
        indices: Some(FileKind::Texture(Container::Ktx2)),
        refuses: |_, _| false,
        step: |_| Size::new(1, 1),
        has_bc1_holes: true,
        picks_one_extension: false,
        mixes_pages: true,
        colour: Colour::Srgb,
        is_bottom_up: false,
        is_premultiplied: false,
        reads_zstd: true,
        is_flat: false,
        has_page_mips: true,
        page_scale: PageScale::Free,
        rotates: false,
    };

    /// What the 2D engines share.
    const FLAT: Self = Self {
        container: Container::Ktx,
        plain: FileKind::Png,
        indices: None,
        refuses: |format, _| is_16_bit(format),
        colour: Colour::Plain,
        reads_zstd: false,
        is_flat: true,
        has_page_mips: false,
        page_scale: PageScale::Shared,
        rotates: true,
        ..Self::ANY
    };

    /// The row for `engine`. The web's fallback is all PNG, whose mips the browser makes.
    pub fn on(platform: Platform, engine: Option<Engine>) -> Self {
        let row = Self::of(engine);
        match platform {
            Platform::Web => Self {
                plain: FileKind::Png,
                indices: row.indices.and(Some(FileKind::Png)),
                mixes_pages: true,
                ..row
            },
            _ => row,
        }
    }

    fn of(engine: Option<Engine>) -> Self {
        match engine {
            None => Self::ANY,
            // It rounds each side up to 4 and multiplies by a decimal, which is exact only for these.
            Some(Engine::Pixi) => Self {
                refuses: |format, _| {
                    let blocks = [(4, 4), (5, 4), (5, 5), (8, 5), (8, 8), (10, 5), (10, 8), (10, 10)];
                    astc_other_than(format, &blocks) || is_16_bit(format) || format == Format::EacRg11
                },
                step: |block| {
                    let side = |side: u32| side << 2_u32.saturating_sub(side.trailing_zeros());
                    Size::new(side(block.width), side(block.height))
                },
                picks_one_extension: true,
                ..Self::FLAT
            },
            Some(Engine::Phaser) => Self {
                refuses: |format, _| {
                    is_16_bit(format) || format.family() == Family::Bc && format != Format::Bc7
                },
                picks_one_extension: true,
                mixes_pages: false,
                is_bottom_up: true,
                is_premultiplied: true,
                page_scale: PageScale::None,
                rotates: false,
                ..Self::FLAT
            },
            Some(Engine::Love) => Self { has_bc1_holes: false, ..Self::FLAT },
            Some(Engine::Three) => Self {
                refuses: |format, colour_space| match format {
                    Format::Etc2Rgb | Format::Etc2Rgba8 => colour_space == ColourSpace::Linear,
                    _ => {
                        astc_other_than(format, &[(4, 4), (6, 6)])
                            || is_16_bit(format)
                            || format == Format::Etc2Rgba1
                    }
                },
                is_bottom_up: true,
                page_scale: PageScale::Shared,
                ..Self::ANY
            },
            Some(Engine::Bevy) => Self {
                refuses: |format, _| is_16_bit(format),
                step: |block| block,
                page_scale: PageScale::None,
                ..Self::ANY
            },
            // It reads rg8 as grey and alpha.
            Some(Engine::Godot) => Self {
                refuses: |format, _| {
                    astc_other_than(format, &[(4, 4), (8, 8)])
                        || matches!(format, Format::Etc2Rgba1 | Format::Rg8)
                },
                step: |block| block,
                has_bc1_holes: false,
                colour: Colour::SrgbAlwaysLabelled,
                has_page_mips: false,
                page_scale: PageScale::None,
                ..Self::ANY
            },
            Some(Engine::Unity) => Self {
                container: Container::Ktx,
                plain: FileKind::Texture(Container::Ktx),
                indices: Some(FileKind::Texture(Container::Dds)),
                refuses: |format, _| format.info().unity.is_none() || format == Format::Rgba4444,
                step: |block| block,
                has_bc1_holes: false,
                colour: Colour::SrgbUnlabelled,
                is_bottom_up: true,
                reads_zstd: false,
                has_page_mips: false,
                page_scale: PageScale::None,
                ..Self::ANY
            },
            Some(Engine::UnityImport) => Self {
                refuses: |format, _| format.info().unity.is_none() || is_16_bit(format),
                has_bc1_holes: false,
                is_bottom_up: true,
                reads_zstd: false,
                ..Self::ANY
            },
        }
    }

    /// The kind of file in which it loads `format`, if it does.
    pub fn file_kind(&self, format: Format, colour_space: ColourSpace) -> Option<FileKind> {
        match format {
            _ if (self.refuses)(format, colour_space) => None,
            Format::Rgba8 => Some(self.plain),
            Format::R8 | Format::Rg8 => self.indices,
            _ => Some(FileKind::Texture(self.container)),
        }
    }

    /// What the sides of a texture in `format` must be multiples of.
    pub fn size_step(&self, format: Format) -> Size {
        match format.family() {
            Family::Uncompressed => Size::new(1, 1),
            _ => format.loadable_size((self.step)(format.block())),
        }
    }

    /// The size of the smallest page in `format` that holds `size`.
    pub fn round_page_size(&self, format: Format, size: Size, power_of_two: bool) -> Size {
        let round = |length: u32| if power_of_two { length.next_power_of_two() } else { length };
        self.loadable_size(format, Size::new(round(size.width), round(size.height)))
    }

    /// The least size that holds `size`, and that it loads in `format`.
    pub fn loadable_size(&self, format: Format, size: Size) -> Size {
        size.to_whole_blocks(self.size_step(format))
    }
}

//! The shader that draws a reference image or an index map through a palette.

use super::{Macros, Target, assemble};

/// Where the shader finds its colours.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::VariantArray)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum PaletteForm {
    /// A palette texture.
    #[default]
    Texture,
    /// One of the palettes in a texture from `--stack`.
    Stacked,
    /// An array of shader parameters, from `--params`.
    #[cfg_attr(feature = "cli", value(name = "params", aliases = ["parameter", "parameters"]))]
    Parameters,
    /// The index maps and palette texture of a build's `recolour` role.
    Indexed,
}

/// How a complete shader filters the sprite.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Filter {
    /// Hard texels.
    #[default]
    Nearest,
    /// Four texels, blended.
    Bilinear,
    /// Two mip levels, blended.
    Trilinear,
}

/// The choices in a recolouring shader.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RecolourShader {
    /// Where it finds its colours.
    pub form: PaletteForm,
    /// For Unreal and Godot. The other targets get a function for each filter.
    pub filter: Filter,
    /// The palette is uploaded bottom row first. In Unity it always is.
    pub flip_v: bool,
    /// The length of the array of parameters.
    pub colours: u16,
}

impl Default for RecolourShader {
    fn default() -> Self {
        Self { form: PaletteForm::default(), filter: Filter::default(), flip_v: false, colours: 256 }
    }
}

impl RecolourShader {
    /// Its source for `target`.
    pub fn source(&self, target: Target) -> String {
        let template = match target {
            Target::Glsl | Target::Gles => include_str!("recolour/snippet.glsl"),
            Target::Hlsl => include_str!("recolour/snippet.hlsl"),
            Target::Wgsl => include_str!("recolour/snippet.wgsl"),
            Target::Unity => include_str!("recolour/unity.cginc"),
            Target::Unreal => include_str!("recolour/unreal.hlsl"),
            Target::Godot => include_str!("recolour/godot.gdshader"),
        };
        let (parameters, arguments) = match self.form {
            PaletteForm::Parameters => ("", ""),
            PaletteForm::Texture => (", sampler2D palette", ", palette"),
            PaletteForm::Stacked | PaletteForm::Indexed => {
                (", sampler2D palette, int scheme, int schemes", ", palette, scheme, schemes")
            }
        };
        let draw = match self.filter {
            Filter::Nearest => "recolour",
            Filter::Bilinear => "recolourFiltered",
            Filter::Trilinear => "recolourMipped",
        };
        let colours =
            if target == Target::Unreal { "MaterialCollection0.Vectors" } else { "recolourColours" };
        let macros = Macros {
            switches: vec![
                ("PARAMETERS", self.form == PaletteForm::Parameters),
                ("STACKED", matches!(self.form, PaletteForm::Stacked | PaletteForm::Indexed)),
                ("MIPS", self.filter == Filter::Trilinear),
                ("INDEXED", self.form == PaletteForm::Indexed),
                ("FLIP_V", self.flip_v || target == Target::Unity),
            ],
            words: vec![
                ("PALETTE_PARAMETERS", parameters.to_owned()),
                ("PALETTE_ARGUMENTS", arguments.to_owned()),
                ("COLOUR_COUNT", self.colours.to_string()),
                ("DRAW", draw.to_owned()),
                ("recolourColours", colours.to_owned()),
            ],
        };
        assemble(template, include_str!("recolour/logic.glsl"), &macros, target)
    }
}

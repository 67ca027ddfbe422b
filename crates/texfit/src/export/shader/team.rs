//! The shader that draws an index map in a team's colours.

use super::{Macros, Target, assemble};

/// The choices in a team shader.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct TeamShader {
    /// The texture tiles.
    pub wrap: bool,
    /// The palettes are uploaded bottom row first. In Unity they always are.
    pub flip_v: bool,
}

impl TeamShader {
    /// Its source for `target`.
    pub fn source(&self, target: Target) -> String {
        let template = match target {
            Target::Glsl | Target::Gles | Target::Hlsl | Target::Wgsl => include_str!("team/snippet.txt"),
            Target::Unity => include_str!("team/unity.cginc"),
            Target::Unreal => include_str!("team/unreal.hlsl"),
            Target::Godot => include_str!("team/godot.gdshader"),
        };
        let switches = vec![("WRAP", self.wrap), ("FLIP_V", self.flip_v || target == Target::Unity)];
        assemble(template, include_str!("team/logic.glsl"), &Macros { switches, words: Vec::new() }, target)
    }
}

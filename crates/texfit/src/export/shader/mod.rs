//! Shaders for every target, from logic that is written once.
//!
//! The logic is GLSL, kept to what `translate.rs` can turn into the other languages. Each target has a template
//! in its own language that says how to use it there, and takes it in with `#include "logic"`.

mod recolour;
mod team;
mod translate;
mod wang;

pub use recolour::{Filter, PaletteForm, RecolourShader};
pub use team::TeamShader;
pub use wang::WangShader;

use super::preprocess::Macros;

/// A shading language, or an engine that needs more than a language.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::VariantArray)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Target {
    /// Functions for `#version 330` or later.
    Glsl,
    /// Functions for `#version 300 es` and WebGL 2.
    Gles,
    /// Functions for shader model 4 or later.
    Hlsl,
    /// Functions for WebGPU, wgpu and Bevy.
    Wgsl,
    /// An include file.
    Unity,
    /// The code of a Custom node.
    Unreal,
    /// A complete `.gdshader`.
    Godot,
}

/// `template` with `logic` in it, in the language of `target`.
fn assemble(template: &str, logic: &str, macros: &Macros, target: Target) -> String {
    let logic = translate::from_glsl(&macros.apply(logic), target);
    let line = |line: &str| match line.strip_suffix("#include \"logic\"") {
        Some(indent) => {
            logic.lines().map(|line| format!("{indent}{line}").trim_end().to_owned() + "\n").collect()
        }
        None => format!("{line}\n"),
    };
    let shader: String = macros.apply(template).lines().map(line).collect();
    // Samplers and whole numbers have low precision by default, and floats have no default.
    let precision = "precision highp float;\nprecision highp int;\nprecision highp sampler2D;\n\n";
    if target == Target::Gles { format!("{precision}{shader}") } else { shader }
}

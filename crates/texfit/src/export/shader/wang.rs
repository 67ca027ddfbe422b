//! The shader that covers endless ground with a packed set of Wang tiles.

use super::{Macros, Target, assemble};
use crate::wang::DEFAULT_LAYOUT_SIDE;

/// The choices in a Wang shader.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct WangShader {
    /// Has the predefined area. Unity and Unreal always do. Where there is a preprocessor, `NO_PREDEFINED` turns it off.
    pub layout: bool,
    /// The side of the layout, for Unity, whose samplers cannot be asked for it.
    pub layout_side: u32,
    /// Textures are uploaded bottom row first. In Unity they always are. Where there is a preprocessor, `FLIP_V` says
    /// so too.
    pub flip_v: bool,
    /// The user's own definitions, which go in front.
    pub prelude: String,
}

impl Default for WangShader {
    fn default() -> Self {
        Self { layout: false, layout_side: DEFAULT_LAYOUT_SIDE, flip_v: false, prelude: String::new() }
    }
}

impl WangShader {
    /// Its source for `target`.
    pub fn source(&self, target: Target) -> String {
        let template = match target {
            Target::Glsl | Target::Gles => include_str!("wang/snippet.glsl"),
            Target::Hlsl => include_str!("wang/snippet.hlsl"),
            Target::Wgsl => include_str!("wang/snippet.wgsl"),
            Target::Unity => include_str!("wang/unity.cginc"),
            Target::Unreal => include_str!("wang/unreal.hlsl"),
            Target::Godot => include_str!("wang/godot.gdshader"),
        };
        let has_layout = self.layout || matches!(target, Target::Unity | Target::Unreal);
        let settled = |name, is_on: bool| {
            (is_on || matches!(target, Target::Wgsl | Target::Godot)).then_some((name, is_on))
        };
        let switches = [
            settled("NO_PREDEFINED", !has_layout),
            settled("FLIP_V", self.flip_v || target == Target::Unity),
            Some(("BODY_ONLY", target == Target::Unreal)),
        ];
        let mut words: Vec<_> =
            texture_words(target).into_iter().map(|(word, text)| (word, text.to_owned())).collect();
        words.push(("LAYOUT_SIDE", self.layout_side.to_string()));
        let macros = Macros { switches: switches.into_iter().flatten().collect(), words };

        let logic = include_str!("wang/logic.glsl");
        let mut shader = assemble(
            template,
            &if target == Target::Unreal { first_body(logic) } else { logic.to_owned() },
            &macros,
            target,
        );
        // Godot takes nothing before its first statement.
        let start = shader.find("shader_type spatial;\n").map_or(0, |at| at + "shader_type spatial;\n".len());
        shader.insert_str(start, &self.prelude.lines().flat_map(|line| [line, "\n"]).collect::<String>());
        shader
    }
}

/// A Custom node is the body of one function.
fn first_body(logic: &str) -> String {
    let lines = logic.lines().skip_while(|line| !line.ends_with('{')).skip(1).take_while(|&line| line != "}");
    lines.flat_map(|line| [line.strip_prefix("    ").unwrap_or(line), "\n"]).collect()
}

/// How each target passes and reads a texture. The words are translated with the logic.
fn texture_words(target: Target) -> Vec<(&'static str, &'static str)> {
    let (measure, texel) = match target {
        Target::Unity => (
            "ivec2 size = ivec2(WANG_LAYOUT_SIZE, WANG_LAYOUT_SIZE)",
            "tex2Dlod(wangSampler, vec4((vec2(texel) + 0.5) / vec2(size), 0.0, 0.0))",
        ),
        Target::Unreal => (
            "uint width, height;\nwang.GetDimensions(width, height);\nivec2 size = ivec2(width, height)",
            "wang.Load(int3(texel, 0))",
        ),
        _ => ("ivec2 size = ivec2(textureSize(wangSampler, 0))", "texelFetch(wangSampler, texel, 0)"),
    };
    let (parameters, arguments, sample) = match target {
        Target::Hlsl => ("sampler2D texSampler", "texSampler", "texSampler.SampleGrad(wangFilter,"),
        Target::Unity => ("combinedSampler2D texSampler", "texSampler", "tex2Dgrad(texSampler,"),
        Target::Wgsl => (
            "sampler2D tiles, sampler texSampler",
            "tiles, texSampler",
            "textureSampleGrad(tiles, texSampler,",
        ),
        _ => ("sampler2D texSampler", "texSampler", "textureGrad(texSampler,"),
    };
    vec![
        ("MEASURE_LAYOUT", measure),
        ("LAYOUT_TEXEL", texel),
        ("SET_PARAMETERS", parameters),
        ("SET_ARGUMENTS", arguments),
        ("SAMPLE_SET", sample),
    ]
}

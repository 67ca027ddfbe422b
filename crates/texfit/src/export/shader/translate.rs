//! Turns texfit's own GLSL into HLSL and WGSL, line for line, so that users get code with its names and comments.
//!
//! It takes a subset: each function's head and each declaration starts a line, every `if` has braces, there is no
//! `?:`, a vector is never made from one number, and no parameter or run of components is assigned to.

use regex_lite::{Captures, Regex};

use super::Target;

/// Each name that differs, in GLSL, HLSL and WGSL.
const NAMES: &[[&str; 3]] = &[
    ["float", "float", "f32"],
    ["int", "int", "i32"],
    ["uint", "uint", "u32"],
    ["vec2", "float2", "vec2f"],
    ["vec3", "float3", "vec3f"],
    ["vec4", "float4", "vec4f"],
    ["ivec2", "int2", "vec2i"],
    ["ivec4", "int4", "vec4i"],
    ["uvec4", "uint4", "vec4u"],
    // Unity's, which has its filter with it.
    ["combinedSampler2D", "sampler2D", ""],
    ["sampler2D", "Texture2D", "texture_2d<f32>"],
    ["mix", "lerp", "mix"],
    ["dFdx", "ddx", "dpdx"],
    ["dFdy", "ddy", "dpdy"],
    ["texelFetch", "texfitFetch", "textureLoad"],
    ["textureSize", "texfitSize", "textureDimensions"],
];

const TYPE: &str = r"(?:bool|float|u?int|[iu]?vec\d)";

pub fn from_glsl(source: &str, target: Target) -> String {
    match target {
        Target::Hlsl | Target::Unity | Target::Unreal if !source.contains("texelFetch") => rename(source, 1),
        Target::Glsl | Target::Gles | Target::Godot => source.to_owned(),
        Target::Hlsl | Target::Unity => {
            let helpers = include_str!("helpers.hlsl");
            format!(
                "#ifndef TEXFIT_HELPERS\n#define TEXFIT_HELPERS\n{helpers}#endif\n\n{}",
                rename(source, 1)
            )
        }
        // Each node has a struct of its own, and so needs its own helpers.
        Target::Unreal => format!("{}\n{}", include_str!("helpers.hlsl"), rename(source, 1)),
        Target::Wgsl => rename(&wgsl_declarations(source), 2),
    }
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// Comments are left as they are.
fn rename(source: &str, language: usize) -> String {
    let rename = |found: &Captures| {
        let names = NAMES.iter().find(|names| names[0] == &found[0]);
        names.map_or(&found[0], |names| names[language]).to_owned()
    };
    regex(r"//.*|\w+").replace_all(source, rename).into_owned()
}

fn wgsl_declarations(source: &str) -> String {
    let function = |head: &Captures| {
        let parameters = regex(r"(\w+) (\w+)").replace_all(&head[3], "$2: $1").into_owned();
        format!("fn {}({parameters}) -> {} {{", &head[2], &head[1])
    };
    let variable = |declaration: &Captures| {
        let (indent, name) = (&declaration[1], &declaration[2]);
        let is_changed = regex(&format!(r"(?m)(^ +|\{{ ){name}(\.\w)? \S?= ")).is_match(source);
        format!("{indent}{} {name} =", if is_changed { "var" } else { "let" })
    };
    let with_functions = regex(&format!(r"(?m)^({TYPE}) (\w+)\((.*)\) \{{$")).replace_all(source, function);
    regex(&format!(r"(?m)^( +){TYPE} (\w+) =")).replace_all(&with_functions, variable).into_owned()
}

//! Runs the programs in `rigs`, each of which describes its jobs.

use std::{
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use serde_json::{Value, json};
use texfit::{Image, export::shader::Target, source};

use crate::support::Project;

pub fn rig(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../rigs").join(name)
}

fn pictures_from(script: &str, mut jobs: Vec<Value>) -> Vec<Image> {
    let scratch = Project::new();
    let mut python = Command::new("python3").arg(rig(script)).stdin(Stdio::piped()).spawn().unwrap();
    for (number, job) in jobs.iter_mut().enumerate() {
        job["png"] = json!(scratch.path(&format!("{number}.png")));
        writeln!(python.stdin.as_ref().unwrap(), "{job}").unwrap();
    }
    assert!(python.wait().unwrap().success());
    jobs.iter().map(|job| source::read(Path::new(job["png"].as_str().unwrap())).unwrap()).collect()
}

pub fn decode_elsewhere(jobs: Vec<Value>) -> Vec<Image> {
    pictures_from("decode.py", jobs)
}

pub fn shade(jobs: Vec<Value>) -> Vec<Image> {
    pictures_from("shade.py", jobs)
}

/// A job for [`shade`] that draws the expression `call`, with `snippet` before it.
pub fn shader_job(
    target: Target,
    snippet: &str,
    call: &str,
    textures: &[(&str, PathBuf)],
    size: [u32; 2],
) -> Value {
    let declared = |declare: fn(usize, &str) -> String| -> String {
        // A snippet declares the layout itself.
        let ours = textures.iter().filter(|(name, _)| *name != "wangSampler");
        ours.enumerate().map(|(binding, (name, _))| declare(binding, name)).collect()
    };
    let (language, source) = match target {
        Target::Glsl | Target::Gles => {
            let version = if target == Target::Gles { "300 es" } else { "330" };
            let uniforms = declared(|_, name| format!("uniform sampler2D {name};\n"));
            let main = format!("in vec2 uv;\nout vec4 drawn;\nvoid main() {{ drawn = {call}; }}");
            ("glsl", format!("#version {version}\n{snippet}\n{uniforms}{main}"))
        }
        Target::Wgsl => {
            let bindings = declared(|binding, name| {
                format!("@group(0) @binding({binding}) var {name}: texture_2d<f32>;\n")
            });
            let main = format!(
                "@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {{ return {call}; }}"
            );
            ("wgsl", format!("{snippet}\n{bindings}{main}"))
        }
        _ => {
            let globals = match snippet.contains("sampler2D") {
                true => declared(|_, name| format!("sampler2D {name};\n")),
                false => declared(|_, name| format!("Texture2D {name};\n")),
            };
            let main = format!("float4 main(float2 uv : TEXCOORD0) : SV_Target {{ return {call}; }}");
            ("hlsl", format!("{snippet}\n{globals}{main}"))
        }
    };
    json!({ "language": language, "source": source, "textures": textures, "size": size })
}

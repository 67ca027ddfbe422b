"""Runs fragment shaders on Mesa, for the interop tests.

Each line of standard input is a JSON job. "source" is a whole shader in the "language" glsl, hlsl or wgsl, whose
`main` takes `uv`. "textures" lists [name, file] pairs, each file a PNG or a KTX2. "colours" fills the shader's one
array. Textures are trilinear.
The drawing has "size", is encoded as sRGB if "srgb" is set, and goes to "png".
"""

import json
import struct
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import containers
import mesa
import webgpu
from mesa import Level
from OpenGL import GL
from PIL import Image

HLSL_TO_SPIRV = "glslangValidator -D -V -S frag -e main --auto-map-bindings --hlsl-dx9-compatible --quiet"
SPIRV_TO_GLSL = (
    "spirv-cross --version 330 --no-420pack-extension --glsl-emit-ubo-as-plain-uniforms"
)


def load(file: Path) -> list[Level]:
    if file.suffix == ".ktx2":
        return containers.ktx2_levels(file.read_bytes())
    image = Image.open(file).convert("RGBA")
    layout = (GL.GL_RGBA8, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE)
    return [Level(image.size, image.tobytes(), *layout)]


@cache
def hlsl_as_glsl(source: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "shader").write_text(source)
        subprocess.run([*HLSL_TO_SPIRV.split(), "shader"], cwd=folder, check=True)
        to_glsl = [*SPIRV_TO_GLSL.split(), "frag.spv"]
        return subprocess.check_output(to_glsl, cwd=folder, text=True)


def draw_glsl(
    source: str,
    textures: dict[str, list[Level]],
    colours: list[float],
    size: tuple[int, int],
    srgb: bool,
) -> Image.Image:
    program = mesa.program(source)
    GL.glUseProgram(program)
    uploaded = []
    for unit in range(GL.glGetProgramiv(program, GL.GL_ACTIVE_UNIFORMS)):
        name, count, kind = GL.glGetActiveUniform(program, unit)
        location = GL.glGetUniformLocation(program, name)
        if kind == GL.GL_SAMPLER_2D:
            # spirv-cross wraps a texture's name in words of its own.
            levels = next(textures[part] for part in textures if part.encode() in name)
            GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
            uploaded.append(mesa.upload(levels))
            mesa.set_filters(b"wangSampler" in name)
            GL.glUniform1i(location, unit)
        else:
            GL.glUniform4fv(location, count, colours)
    drawing = mesa.render(size, srgb)
    GL.glDeleteTextures(uploaded)
    return drawing


def draw(job: dict[str, Any]) -> Image.Image:
    textures = {name: load(Path(file)) for name, file in job["textures"]}
    source, colours = job["source"], job.get("colours", [])
    size, srgb = (job["size"][0], job["size"][1]), job.get("srgb", False)
    if job["language"] == "wgsl":
        uniforms = struct.pack(f"{len(colours)}f", *colours)
        return webgpu.draw(source, list(textures.values()), uniforms, size, srgb)
    if job["language"] == "hlsl":
        source = hlsl_as_glsl(source)
    return draw_glsl(source, textures, colours, size, srgb)


def main() -> None:
    mesa.start()
    for job in map(json.loads, sys.stdin):
        draw(job).save(job["png"], compress_level=1)


if __name__ == "__main__":
    main()

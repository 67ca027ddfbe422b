"""A headless OpenGL context on Mesa, which stands in for a GPU in the interop tests."""

import os
from dataclasses import dataclass
from functools import cache

os.environ |= {"PYOPENGL_PLATFORM": "egl", "EGL_PLATFORM": "surfaceless"}

from OpenGL import EGL, GL
from OpenGL.GL import shaders
from OpenGL.raw.GL.VERSION.GL_1_3 import glCompressedTexImage2D
from PIL import Image

# From GL_EXT_texture_sRGB_decode.
TEXTURE_SRGB_DECODE, SKIP_DECODE = 0x8A48, 0x8A4A

# Signed BC4 and BC5, whose values are drawn with -1 as 0.
SIGNED_CHANNELS = {0x8DBC: 1, 0x8DBE: 2}

VERTEX_SHADER = """
out vec2 uv;
void main() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}"""
FRAGMENT_SHADER = """#version 450
uniform sampler2D source;
in vec2 uv;
out vec4 colour;
layout(location = 0) uniform vec4 bias;
void main() { colour = mix(textureLod(source, uv, 0.0), vec4(1.0), bias); }"""


@dataclass
class Level:
    """One level as OpenGL takes it. `layout` and `type` are 0 for a compressed format."""

    size: tuple[int, int]
    data: bytes
    internal_format: int
    layout: int = 0
    type: int = 0
    row_alignment: int = 1
    big_endian: bool = False


def start() -> None:
    display = EGL.eglGetDisplay(EGL.EGL_DEFAULT_DISPLAY)
    EGL.eglInitialize(display, None, None)
    EGL.eglBindAPI(EGL.EGL_OPENGL_API)
    context = EGL.eglCreateContext(display, None, EGL.EGL_NO_CONTEXT, None)
    EGL.eglMakeCurrent(display, EGL.EGL_NO_SURFACE, EGL.EGL_NO_SURFACE, context)


def upload(levels: list[Level]) -> int:
    """Makes and binds a texture."""
    texture: int = GL.glGenTextures(1)
    GL.glBindTexture(GL.GL_TEXTURE_2D, texture)
    GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MAX_LEVEL, len(levels) - 1)
    for number, level in enumerate(levels):
        GL.glPixelStorei(GL.GL_UNPACK_ALIGNMENT, level.row_alignment)
        GL.glPixelStorei(GL.GL_UNPACK_SWAP_BYTES, level.big_endian)
        shape = (GL.GL_TEXTURE_2D, number, level.internal_format, *level.size, 0)
        if level.type:
            GL.glTexImage2D(*shape, level.layout, level.type, level.data)
        else:
            glCompressedTexImage2D(*shape, len(level.data), level.data)
    return texture


def set_filters(nearest: bool) -> None:
    """Makes the bound texture trilinear, unless it is `nearest`. It repeats by default."""
    smaller, larger = (
        (GL.GL_NEAREST,) * 2 if nearest else (GL.GL_LINEAR_MIPMAP_LINEAR, GL.GL_LINEAR)
    )
    GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MIN_FILTER, smaller)
    GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MAG_FILTER, larger)


@cache
def program(fragment: str) -> int:
    """Links a fragment shader that takes `uv`. An OpenGL ES one gets a vertex shader of its own version."""
    version = fragment.splitlines()[0] if " es\n" in fragment else "#version 330"
    vertex = shaders.compileShader(version + VERTEX_SHADER, GL.GL_VERTEX_SHADER)
    compiled = shaders.compileShader(fragment, GL.GL_FRAGMENT_SHADER)
    return int(shaders.compileProgram(vertex, compiled, validate=False))


def render(size: tuple[int, int], srgb: bool) -> Image.Image:
    """What the current program draws, with the least v in the top row."""
    framebuffer, target = GL.glGenFramebuffers(1), GL.glGenRenderbuffers(1)
    GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)
    GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, target)
    GL.glRenderbufferStorage(
        GL.GL_RENDERBUFFER, GL.GL_SRGB8_ALPHA8 if srgb else GL.GL_RGBA8, *size
    )
    GL.glFramebufferRenderbuffer(
        GL.GL_FRAMEBUFFER, GL.GL_COLOR_ATTACHMENT0, GL.GL_RENDERBUFFER, target
    )
    GL.glEnable(GL.GL_FRAMEBUFFER_SRGB)
    GL.glViewport(0, 0, *size)
    GL.glDrawArrays(GL.GL_TRIANGLES, 0, 3)
    pixels = GL.glReadPixels(0, 0, *size, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE)
    GL.glDeleteFramebuffers(1, [framebuffer])
    GL.glDeleteRenderbuffers(1, [target])
    return Image.frombytes("RGBA", size, pixels)


def draw(level: Level, size: tuple[int, int], wrap: bool = False) -> Image.Image:
    """The level drawn at `size`, first row at the top. It is filtered only if that is not its own size."""
    upload([level])
    encoding = (GL.GLint * 1)()
    GL.glGetInternalformativ(
        GL.GL_TEXTURE_2D, level.internal_format, GL.GL_COLOR_ENCODING, 1, encoding
    )
    for name in (GL.GL_TEXTURE_MIN_FILTER, GL.GL_TEXTURE_MAG_FILTER):
        GL.glTexParameteri(
            GL.GL_TEXTURE_2D,
            name,
            GL.GL_NEAREST if size == level.size else GL.GL_LINEAR,
        )
    for name in (GL.GL_TEXTURE_WRAP_S, GL.GL_TEXTURE_WRAP_T):
        GL.glTexParameteri(
            GL.GL_TEXTURE_2D, name, GL.GL_REPEAT if wrap else GL.GL_CLAMP_TO_EDGE
        )
    if size == level.size:
        GL.glTexParameteri(GL.GL_TEXTURE_2D, TEXTURE_SRGB_DECODE, SKIP_DECODE)

    GL.glUseProgram(program(FRAGMENT_SHADER))
    signed = SIGNED_CHANNELS.get(level.internal_format, 0)
    GL.glUniform4f(0, *(0.5 if channel < signed else 0.0 for channel in range(4)))
    return render(size, srgb=encoding[0] == GL.GL_SRGB and size != level.size)

"""Draws WGSL with wgpu, on Mesa's Vulkan driver."""

from functools import cache
from typing import Any

import wgpu
from mesa import Level
from PIL import Image
from wgpu.backends.wgpu_native.extras import set_instance_extras

VERTEX_SHADER = """
struct Corner { @builtin(position) position: vec4f, @location(0) uv: vec2f }
@vertex fn corner(@builtin(vertex_index) index: u32) -> Corner {
    let uv = vec2f(vec2u(index & 1u, index >> 1u)) * 2.0;
    return Corner(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}"""

# OpenGL's internal formats, with the name and the side of a block.
FORMATS = {
    0x8229: ("r8unorm", 1),
    0x822B: ("rg8unorm", 1),
    0x8058: ("rgba8unorm", 1),
    0x8C43: ("rgba8unorm-srgb", 1),
    0x8E8D: ("bc7-rgba-unorm-srgb", 4),
}


@cache
def device() -> Any:
    # Looking for OpenGL adapters would take the current context from the other rigs.
    set_instance_extras(backends=["Vulkan"])
    return wgpu.gpu.request_adapter_sync().request_device_sync(
        required_features=["texture-compression-bc"]
    )


@cache
def pipeline(fragment: str, target_format: str) -> Any:
    module = device().create_shader_module(code=fragment + VERTEX_SHADER)
    return device().create_render_pipeline(
        layout="auto",
        vertex={"module": module, "entry_point": "corner"},
        fragment={
            "module": module,
            "entry_point": "main",
            "targets": [{"format": target_format}],
        },
    )


def upload(levels: list[Level]) -> Any:
    name, block = FORMATS[levels[0].internal_format]
    texture = device().create_texture(
        size=(*levels[0].size, 1),
        format=name,
        mip_level_count=len(levels),
        usage=wgpu.TextureUsage.TEXTURE_BINDING | wgpu.TextureUsage.COPY_DST,
    )
    for number, level in enumerate(levels):
        columns, rows = (-(-side // block) for side in level.size)
        device().queue.write_texture(
            {"texture": texture, "mip_level": number},
            level.data,
            {"bytes_per_row": len(level.data) // rows},
            (columns * block, rows * block, 1),
        )
    return texture.create_view()


def draw(
    fragment: str,
    textures: list[list[Level]],
    uniforms: bytes,
    size: tuple[int, int],
    srgb: bool,
) -> Image.Image:
    """Group 0 has the textures in order, and then the sampler `trilinear` if the shader has one.

    Group 1 has the uniforms, or the last texture if the shader declares that itself.
    """
    target_format = "rgba8unorm-srgb" if srgb else "rgba8unorm"
    program = pipeline(fragment, target_format)
    groups = [[upload(levels) for levels in textures]]
    if "var wangSampler" in fragment:
        groups.append([groups[0].pop()])
    if "var trilinear" in fragment:
        filters = {f"{kind}_filter": "linear" for kind in ("min", "mag", "mipmap")}
        groups[0].append(
            device().create_sampler(
                address_mode_u="repeat", address_mode_v="repeat", **filters
            )
        )
    if uniforms:
        usage = wgpu.BufferUsage.UNIFORM
        buffer = device().create_buffer_with_data(data=uniforms, usage=usage)
        groups.append([{"buffer": buffer}])
    target = device().create_texture(
        size=(*size, 1),
        format=target_format,
        usage=wgpu.TextureUsage.RENDER_ATTACHMENT | wgpu.TextureUsage.COPY_SRC,
    )

    commands = device().create_command_encoder()
    attachment = {"view": target.create_view(), "load_op": "clear", "store_op": "store"}
    render = commands.begin_render_pass(color_attachments=[attachment])
    render.set_pipeline(program)
    for number, resources in enumerate(groups):
        entries = [
            {"binding": at, "resource": each} for at, each in enumerate(resources)
        ]
        layout = program.get_bind_group_layout(number)
        group = device().create_bind_group(layout=layout, entries=entries)
        render.set_bind_group(number, group)
    render.draw(3)
    render.end()
    device().queue.submit([commands.finish()])
    pixels = device().queue.read_texture(
        {"texture": target}, {"bytes_per_row": size[0] * 4}, (*size, 1)
    )
    return Image.frombytes("RGBA", size, bytes(pixels))

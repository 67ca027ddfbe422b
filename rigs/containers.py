"""Finds the levels in a texture file, from the specifications and with no code of texfit's."""

import struct

import zstandard
from mesa import Level

RED, RG, RGB, RGBA, BGR, BGRA = 0x1903, 0x8227, 0x1907, 0x1908, 0x80E0, 0x80E1
BYTE, SHORT_565, SHORT_4444 = 0x1401, 0x8363, 0x8033

# VkFormat to OpenGL's internal format, and for plain texels its layout and type.
VULKAN_FORMATS: dict[int, tuple[int, ...]] = {
    2: (0x8056, RGBA, SHORT_4444),
    4: (0x8D62, RGB, SHORT_565),
    9: (0x8229, RED, BYTE),
    16: (0x822B, RG, BYTE),
    23: (0x8051, RGB, BYTE),
    29: (0x8C41, RGB, BYTE),
    37: (0x8058, RGBA, BYTE),
    43: (0x8C43, RGBA, BYTE),
}
BC_FORMATS = [
    0x83F0,
    0x8C4C,
    0x83F1,
    0x8C4D,
    0x83F2,
    0x8C4E,
    0x83F3,
    0x8C4F,
    0x8DBB,
    0x8DBC,
    0x8DBD,
    0x8DBE,
]
BPTC_FORMATS = [0x8E8F, 0x8E8E, 0x8E8C, 0x8E8D]
ETC_FORMATS = [*range(0x9274, 0x927A), *range(0x9270, 0x9274)]
ASTC_FORMATS = [first + size for size in range(14) for first in (0x93B0, 0x93D0)]
for vulkan, gl in enumerate(
    BC_FORMATS + BPTC_FORMATS + ETC_FORMATS + ASTC_FORMATS, start=131
):
    VULKAN_FORMATS[vulkan] = (gl,)

ETC1, ETC2_RGB = 0x8D64, 0x9274


def ktx2_level(file: bytes, number: int = 0) -> Level:
    vulkan, _, width, height, _, _, _, _, supercompression = struct.unpack_from(
        "<9I", file, 12
    )
    offset, length, full_length = struct.unpack_from("<3Q", file, 80 + 24 * number)
    data = file[offset : offset + length]
    if supercompression:
        data = zstandard.decompress(data, full_length)
    internal, layout, gl_type, *_ = (*VULKAN_FORMATS[vulkan], 0, 0)
    size = (max(width >> number, 1), max(height >> number, 1))
    return Level(size, data, internal, layout, gl_type)


def ktx2_levels(file: bytes) -> list[Level]:
    (count,) = struct.unpack_from("<I", file, 40)
    return [ktx2_level(file, number) for number in range(count)]


def ktx_level(file: bytes) -> Level:
    big_endian = file[12] == 4
    order = ">" if big_endian else "<"
    gl_type, _, layout, internal, _, width, height, *_, key_bytes = struct.unpack_from(
        f"{order}12I", file, 16
    )
    (length,) = struct.unpack_from(f"{order}I", file, 64 + key_bytes)
    data = file[68 + key_bytes :][:length]
    # Desktop OpenGL has no ETC1, and every ETC1 block is an ETC2 block.
    internal = ETC2_RGB if internal == ETC1 else internal
    return Level(
        (width, max(height, 1)), data, internal, layout, gl_type, 4, big_endian
    )

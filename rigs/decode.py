"""Decodes files with other people's decoders, for the interop tests.

Each line of standard input is a JSON job, {"file": ..., "png": ...}. The PNG gets the file's top level as it is
stored, with no flip and no swizzle. KTX files go through Mesa, and may add "size" and "wrap" to be drawn at
another size. All others go through Pillow.
"""

import json
import sys
from pathlib import Path

import containers
import mesa
from PIL import Image, ImageOps


def decode(file: Path, size: list[int] | None, wrap: bool) -> Image.Image:
    if file.suffix in (".ktx", ".ktx2"):
        find_level = (
            containers.ktx_level if file.suffix == ".ktx" else containers.ktx2_level
        )
        level = find_level(file.read_bytes())
        return mesa.draw(level, (size[0], size[1]) if size else level.size, wrap)
    return ImageOps.exif_transpose(Image.open(file)).convert("RGBA")


def main() -> None:
    mesa.start()
    for job in map(json.loads, sys.stdin):
        decode(Path(job["file"]), job.get("size"), job.get("wrap", False)).save(
            job["png"], compress_level=1
        )


if __name__ == "__main__":
    main()

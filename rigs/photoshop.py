"""Reads Photoshop files with psd-tools, for the interop tests.

photoshop.py FOLDER FILE... writes N-composite.png and N-stored.png for the Nth file. Colour profiles are ignored,
as texfit ignores them.
"""

import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageCms
from psd_tools import PSDImage
from psd_tools.constants import ColorMode, Resource


def stored(file: PSDImage) -> Image.Image | None:
    """psd-tools leaves linear light, Lab and a transparent index to its caller."""
    if file.depth == 32:
        light = file.numpy()
        levels = np.where(
            light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055
        )
        return Image.fromarray((levels * 255).round().astype(np.uint8))
    picture: Image.Image | None = file.topil(apply_icc=False)
    if picture and file.color_mode == ColorMode.LAB:
        lab, srgb = ImageCms.createProfile("LAB"), ImageCms.createProfile("sRGB")
        exact = ImageCms.Flags.NOOPTIMIZE
        transform = ImageCms.buildTransform(lab, srgb, "LAB", "RGB", flags=exact)
        return transform.apply(picture)
    if picture and Resource.TRANSPARENCY_INDEX in file.image_resources:
        index = file.image_resources.get_data(Resource.TRANSPARENCY_INDEX)
        picture.info["transparency"] = int(index)
    return picture


def main() -> None:
    folder = Path(sys.argv[1])
    for number, path in enumerate(sys.argv[2:]):
        file = PSDImage.open(path)
        composite = file.composite(ignore_preview=len(file) > 0, apply_icc=False)
        pictures = {"composite": composite, "stored": stored(file) or composite}
        for kind, picture in pictures.items():
            picture.convert("RGBA").save(folder / f"{number}-{kind}.png")


if __name__ == "__main__":
    main()

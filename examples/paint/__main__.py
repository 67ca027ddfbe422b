"""The command line: paints every picture and writes it under a folder."""

import argparse
from pathlib import Path

from PIL import Image

from . import effects, foliage, materials, pixel, rocks, ships, skies, ui, valley

PAINTERS = (
    ("backgrounds", skies.pictures),
    ("backgrounds", valley.pictures),
    ("materials", materials.pictures),
    ("foliage", foliage.pictures),
    ("props", rocks.pictures),
    ("props", ships.pictures),
    ("effects", effects.pictures),
    ("ui", ui.pictures),
    ("pixel", pixel.pictures),
)


def save(picture: Image.Image, path: Path) -> None:
    """Write a picture in the format that its suffix names."""
    path.parent.mkdir(parents=True, exist_ok=True)
    match path.suffix:
        case ".jpg":
            # Full chroma, so that a texture encoder is not judged on JPEG's blur.
            picture.save(path, quality=92, subsampling=0, optimize=True)
        case ".webp":
            picture.save(path, quality=92)
        case ".tga":
            picture.save(path, compression="tga_rle")
        case _:
            picture.save(path, optimize=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="paint", description="Paint the demo art.")
    parser.add_argument("out_dir", type=Path, help="the folder to write into")
    out_dir: Path = parser.parse_args().out_dir
    for folder, pictures in PAINTERS:
        for name, picture in pictures():
            path = out_dir / folder / name
            save(picture, path)
            print(f"{path.stat().st_size:>8} {picture.width}x{picture.height} {path}")


if __name__ == "__main__":
    main()

"""Cuts the sprites out of a folder of sheets, as libGDX's and Starling's documents describe their data.

Prints JSON: each sprite's untrimmed "pixels" by name, and how many were "rotated".
"""

import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from PIL import Image


@dataclass
class Region:
    name: str
    page: str
    box: tuple[int, int, int, int]
    # Anticlockwise, to bring it upright.
    degrees: int
    offset: tuple[int, int]
    size: tuple[int, int]


def from_atlas(text: str) -> Iterator[Region]:
    for page in text.strip().split("\n\n"):
        blocks: list[tuple[str, dict[str, str]]] = []
        for line in page.splitlines():
            field, colon, value = line.partition(":")
            if colon:
                blocks[-1][1][field.strip()] = value
            else:
                blocks.append((line, {}))
        for name, fields in blocks[1:]:
            x, y, width, height = map(int, fields["bounds"].split(","))
            offsets = fields.get("offsets", f"0,0,{width},{height}")
            left, bottom, *size = map(int, offsets.split(","))
            degrees = int(fields.get("rotate", 0))
            across, down = (height, width) if degrees else (width, height)
            box, top = (x, y, x + across, y + down), size[1] - bottom - height
            yield Region(
                name, blocks[0][0], box, -degrees, (left, top), (size[0], size[1])
            )


def from_sparrow(text: str) -> Iterator[Region]:
    atlas = ElementTree.fromstring(text)
    for region in (element.attrib for element in atlas):
        x, y, across, down = (int(region[key]) for key in ("x", "y", "width", "height"))
        degrees = 90 if region.get("rotated") == "true" else 0
        width, height = (down, across) if degrees else (across, down)
        yield Region(
            region["name"],
            atlas.attrib["imagePath"],
            (x, y, x + across, y + down),
            degrees,
            (-int(region.get("frameX", 0)), -int(region.get("frameY", 0))),
            (
                int(region.get("frameWidth", width)),
                int(region.get("frameHeight", height)),
            ),
        )


def main() -> None:
    folder = Path(sys.argv[1])
    readers = {".atlas": from_atlas, ".xml": from_sparrow}
    files = [file for file in folder.iterdir() if file.suffix in readers]
    regions = [
        region for file in files for region in readers[file.suffix](file.read_text())
    ]
    pixels = {}
    for region in regions:
        stored = Image.open(folder / region.page).crop(region.box)
        whole = Image.new("RGBA", region.size)
        whole.paste(stored.rotate(region.degrees, expand=True), region.offset)
        values = np.array(whole).reshape(-1, 4)
        pixels[region.name] = (values * (values[:, 3:] > 0)).tolist()
    rotated = sum(region.degrees != 0 for region in regions)
    json.dump({"pixels": pixels, "rotated": rotated}, sys.stdout)


if __name__ == "__main__":
    main()

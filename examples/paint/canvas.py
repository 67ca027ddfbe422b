"""A supersampled canvas: make a mask of a shape, then paint a colour through it."""

from collections.abc import Iterable, Sequence

import numpy as np
from PIL import Image, ImageDraw

from .fields import Field, Point, blur, grid, mix, to_image


class Canvas:
    """Coordinates and lengths are in pixels of the finished picture."""

    def __init__(self, width: int, height: int, samples: int = 3) -> None:
        self.width, self.height, self.samples = width, height, samples
        unit_x, unit_y = grid(width * samples, height * samples)
        self.x: Field = unit_x * width
        self.y: Field = unit_y * height
        self._alpha = np.zeros_like(unit_x)
        self._premultiplied: Field = np.zeros((*unit_x.shape, 3), np.float32)

    def distance(self, centre: Point) -> Field:
        """How far each sample is from a point."""
        distance: Field = np.hypot(self.x - centre[0], self.y - centre[1])
        return distance

    def inside(self, signed_distance: Field) -> Field:
        """The mask of everything at a negative distance."""
        coverage: Field = 0.5 - signed_distance * self.samples
        return coverage.clip(0, 1)

    def disc(self, centre: Point, radius: float) -> Field:
        """The mask of a filled circle."""
        return self.inside(self.distance(centre) - radius)

    def polygons(self, outlines: Iterable[Sequence[Point]]) -> Field:
        """The mask of filled polygons."""
        sheet = Image.new("L", self.x.shape[::-1])
        pen = ImageDraw.Draw(sheet)
        for outline in outlines:
            pen.polygon(self._scaled(outline), fill=255)
        return np.asarray(sheet, dtype=np.float32) / 255

    def strokes(self, paths: Iterable[Sequence[Point]], width: float) -> Field:
        """The mask of lines with round ends and joints."""
        sheet = Image.new("L", self.x.shape[::-1])
        pen = ImageDraw.Draw(sheet)
        thickness = max(1, round(width * self.samples))
        for path in paths:
            points = self._scaled(path)
            pen.line(points, fill=255, width=thickness)
            for point in points:
                pen.circle(point, (thickness - 1) / 2, fill=255)
        return np.asarray(sheet, dtype=np.float32) / 255

    def soften(self, mask: Field, radius: float) -> Field:
        """Blur a mask. The blur wraps, so keep the shape clear of the edges."""
        return np.clip(blur(mask, radius * self.samples), 0, 1)

    def paint(self, mask: Field, colour: str | Field) -> None:
        """Lay a colour over what is there."""
        self._premultiplied = mix(self._premultiplied, colour, mask)
        self._alpha = self._alpha + (1 - self._alpha) * mask

    def finish(self) -> Image.Image:
        """Average the samples into an RGBA picture with straight alpha."""
        blocks = self.height, self.samples, self.width, self.samples
        alpha = self._alpha.reshape(blocks).mean(axis=(1, 3))
        colour = self._premultiplied.reshape(*blocks, 3).mean(axis=(1, 3))
        return to_image(colour / np.maximum(alpha, 1e-6)[..., None], alpha)

    def _scaled(self, points: Sequence[Point]) -> list[Point]:
        return [(round(x * self.samples), round(y * self.samples)) for x, y in points]


def box(
    left: float, top: float, right: float, bottom: float, cut: float = 0
) -> list[Point]:
    """A closed rectangle whose corners are cut off by `cut`."""
    upper = [
        (left, top + cut),
        (left + cut, top),
        (right - cut, top),
        (right, top + cut),
    ]
    lower = [(left + right - x, top + bottom - y) for x, y in upper]
    return [*upper, *lower, upper[0]]


def path(text: str) -> list[Point]:
    """Read points written as "x,y x,y", which keeps long outlines compact."""
    pairs = (pair.split(",") for pair in text.split())
    return [(float(x), float(y)) for x, y in pairs]

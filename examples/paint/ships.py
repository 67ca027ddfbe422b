"""Two ships seen from above, built from bevelled plates mirrored about the keel."""

import numpy as np
from PIL import Image

from .canvas import Canvas, box, path
from .fields import Field, Pictures, Point, bell, ramp, smoothstep, tint
from .lighting import normals, sunlight
from .noise import fractal

IVORY, STEEL, DARK = "#e8e6e2", "#8592ab", "#3a4260"
ORANGE, TEAL, AMBER = "#ee6a45", "#3aa0ab", "#eeb049"


class Ship:
    """Outlines give the right half only, with x measured from the keel."""

    def __init__(self, width: int, height: int) -> None:
        self.canvas = Canvas(width, height)
        self._covered = np.zeros_like(self.canvas.x)
        self._wear = fractal(
            self.canvas.x / width, self.canvas.y / height, (14, 6), seed=100
        )

    def plate(
        self, outline: list[Point], colour: str | Field, bevel: float = 1.5
    ) -> None:
        """Add a raised plate that shades the plates under it."""
        canvas = self.canvas
        mask = canvas.polygons(self._mirrored(outline))
        shadow = np.roll(canvas.soften(mask, 2), (6, 4), axis=(0, 1))
        canvas.paint(shadow * self._covered * 0.6, "#12132b")
        canvas.paint(smoothstep(0.03, 0.15, canvas.soften(mask, 0.7)), "#171a33")
        height = canvas.soften(mask, bevel) * bevel * 2.6 * canvas.samples
        light = sunlight(normals(height)) + 0.04 * self._wear
        canvas.paint(mask, tint(0.42 + 0.75 * light, colour).clip(0, 1))
        self._covered = np.maximum(self._covered, mask)

    def lines(self, paths: list[str], colour: str, width: float) -> None:
        """Paint seams or stripes on the plates added so far."""
        strokes = [side for text in paths for side in self._mirrored(path(text))]
        self.canvas.paint(self.canvas.strokes(strokes, width) * self._covered, colour)

    def exhaust(self, nozzle: Point, width: float, length: float) -> None:
        canvas = self.canvas
        aside = np.abs(canvas.x - canvas.width / 2) - nozzle[0]
        aft = (canvas.y - nozzle[1]) / length
        heat = (
            bell(aside * (1 + np.abs(aft)), width)
            * smoothstep(1, 0, aft)
            * smoothstep(-0.15, 0, aft)
        )
        canvas.paint(
            np.minimum(heat * 1.5, 1), ramp(heat, "#4058e8", "#4fd8f5", "#ffffff")
        )

    def canopy(self, outline: list[Point]) -> None:
        top, bottom = min(y for _, y in outline), max(y for _, y in outline)
        glass = ramp(
            (self.canvas.y - top) / (bottom - top), "#c4fff4", "#2bb0d0", "#1c2f72"
        )
        self.plate(outline, glass, bevel=3)

    def _mirrored(self, outline: list[Point]) -> list[list[Point]]:
        keel = self.canvas.width / 2
        return [[(keel + side * x, y) for x, y in outline] for side in (-1, 1)]


def scout() -> Image.Image:
    ship = Ship(181, 219)
    ship.exhaust((24, 174), 8, 43)
    ship.plate(box(56, 72, 60, 130, 1), STEEL)
    ship.plate(path("0,70 26,88 78,132 80,160 44,150 0,158"), IVORY, 2)
    ship.lines(["50,116 50,145"], ORANGE, 9)
    ship.lines(["61,122 61,151"], ORANGE, 3)
    ship.lines(["30,104 74,140", "34,140 76,151"], STEEL, 1)
    ship.plate(path("75,124 80,104 85,130 85,170 76,162"), ORANGE)
    ship.plate(path("0,44 30,66 32,76 0,72"), ORANGE)
    ship.plate(box(16, 156, 32, 177, 3), DARK, 3)
    ship.plate(box(13, 100, 35, 166, 6), STEEL, 5)
    ship.lines([f"19,{y} 29,{y}" for y in (110, 142, 148, 154)], DARK, 2.5)
    ship.plate(path("0,6 5,12 13,48 18,96 15,146 7,170 0,172"), IVORY, 6)
    ship.lines(["0,14 0,40"], ORANGE, 5)
    ship.lines(["0,110 16,104", "0,132 15,128"], STEEL, 1)
    ship.canopy(path("0,50 5,54 9,76 8,92 4,99 0,100"))
    ship.plate(path("0,122 3,134 3,176 0,184"), ORANGE)
    return ship.canvas.finish()


def freighter() -> Image.Image:
    ship = Ship(173, 301)
    ship.exhaust((43, 256), 11, 43)
    ship.exhaust((0, 252), 10, 36)
    ship.plate(box(-20, 60, 20, 254, 6), DARK, 4)
    for top, colour in (86, TEAL), (124, ORANGE), (162, AMBER):
        ship.plate(box(0, top + 11, 76, top + 22, 2), DARK)
        ship.plate(box(23, top, 71, top + 33, 3), colour, 2)
        ship.lines([f"{x},{top + 6} {x},{top + 27}" for x in range(31, 66, 8)], DARK, 1)
    ship.plate(box(-10, 70, 10, 210, 3), STEEL, 4)
    ship.lines([f"0,{y} 7,{y}" for y in range(94, 196, 12)], DARK, 1.5)
    ship.plate(box(32, 238, 54, 259, 4), DARK, 3)
    ship.plate(path("0,198 34,202 78,220 80,246 58,238 0,240"), IVORY, 2)
    ship.lines(["69,222 70,237"], AMBER, 7)
    ship.plate(box(28, 204, 58, 248, 7), STEEL, 6)
    ship.lines([f"35,{y} 51,{y}" for y in (226, 232, 238)], DARK, 2.5)
    ship.canopy(box(-11, 208, 11, 230, 6))
    ship.plate(box(27, 12, 30, 54), STEEL)
    ship.plate(path("0,30 34,40 47,56 47,74 0,76"), TEAL, 3)
    ship.plate(path("0,7 15,9 29,32 31,66 20,82 0,82"), IVORY, 5)
    ship.lines(["0,60 27,60"], AMBER, 6)
    ship.lines(["0,50 29,50", "12,66 12,80"], STEEL, 1)
    ship.canopy(path("0,19 11,20 20,36 17,42 0,37"))
    return ship.canvas.finish()


def pictures() -> Pictures:
    yield "scout.png", scout()
    yield "freighter.png", freighter()

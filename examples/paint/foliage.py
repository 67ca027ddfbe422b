"""Cut-outs with thin parts, of the kind that games draw with an alpha test."""

import cmath
import math

import numpy as np
from PIL import Image

from .canvas import Canvas, box
from .fields import Pictures, Point, mix, ramp, smoothstep
from .noise import fractal


def points(positions: list[complex]) -> list[Point]:
    """Plants are laid out in complex numbers, where turning is a multiplication."""
    return [(position.real, position.imag) for position in positions]


def arc(start: complex, reach: complex, curl: float, steps: int) -> list[complex]:
    """A stem that sets off along `reach` and turns by `curl` radians in all."""
    stem = [start]
    for step in range(steps):
        stem.append(
            stem[-1] + reach / steps * cmath.rect(1, curl * (step / steps) ** 1.5)
        )
    return stem


def half_leaf(rib: list[complex], width: float) -> list[Point]:
    """One toothed side of a leaflet. The sign of `width` picks the side."""
    outwards = (rib[-1] - rib[0]) * 1j * width
    edge = []
    for index, position in enumerate(rib):
        taper = math.sin(math.pi * (index / len(rib)) ** 0.5)
        edge.append(position + outwards * taper * (1 if index % 2 else 0.55))
    return points(edge + rib[::-1])


def frond(canvas: Canvas, stem: list[complex], span: float, light: float) -> None:
    ribs = []
    for index in range(4, len(stem) - 1):
        progress = (index - 3) / (len(stem) - 3)
        length = span * math.sin(math.pi * progress**0.55) + 3
        heading = cmath.phase(stem[index + 1] - stem[index])
        for side in -1, 1:
            reach = cmath.rect(length, heading + side * 1.3)
            ribs.append(arc(stem[index], reach, -side * 0.6, 15))
    growth = canvas.distance(points(stem)[0]) / 800 + light
    for width, shade in (0.14, 0.0), (-0.14, 0.17):
        green = ramp(growth + shade, "#113b3a", "#24744d", "#62ad55", "#cfe57c")
        canvas.paint(canvas.polygons(half_leaf(rib, width) for rib in ribs), green)
    canvas.paint(canvas.strokes([points(stem)], 2), ramp(growth, "#3d5a2c", "#c8d880"))


def fern() -> Image.Image:
    canvas = Canvas(384, 384, samples=2)
    for root, angle, length, curl, light in (
        (156, -1.65, 325, -1.1, 0.08),
        (172, -1.3, 285, 1.6, 0.12),
        (160, -1.66, 425, 1.55, 0.3),
        (180, -1.05, 195, 1.9, 0.42),
        (146, -1.8, 195, -2.0, 0.4),
    ):
        stem = arc(root + 380j, cmath.rect(length, angle), curl, 24)
        frond(canvas, stem, length * 0.125, light)
    return canvas.finish()


def fence() -> Image.Image:
    """A chain-link panel that tiles from left to right."""
    canvas = Canvas(256, 256)
    corrosion = fractal(canvas.x / 256, canvas.y / 256, 6, seed=80)
    rust = smoothstep(0.05, 0.6, corrosion) * 0.8
    # Each wire zigzags down the panel, hooking round a neighbour at every bend.
    wires = [
        [
            (left + 8 + 9 * (-1) ** (bend + left // 16), 16 + bend * 16)
            for bend in range(15)
        ]
        for left in range(-16, 272, 16)
    ]
    for strands in wires[::2], wires[1::2]:
        canvas.paint(canvas.strokes(strands, 3.6), mix("#485263", "#55301f", rust))
        lit = [[(x - 0.4, y - 0.6) for x, y in strand] for strand in strands]
        canvas.paint(canvas.strokes(lit, 1.6), mix("#cfd9e3", "#c07a45", rust))
    for level in 15, 241:
        across = (canvas.y - level) / 12 + 0.5
        steel = ramp(across, "#75839a", "#e1e8ee", "#8794a8", "#323a4c")
        canvas.paint(
            canvas.inside(np.abs(canvas.y - level) - 6),
            mix(steel, "#7d4629", rust * 0.7),
        )
    canvas.paint(
        canvas.polygons([box(92, 94, 164, 154, 6)]),
        mix("#eeb23e", "#a35f2b", rust * 0.6),
    )
    canvas.paint(canvas.strokes([box(97, 99, 159, 149, 4)], 2), "#272b38")
    bolt = [(134, 104), (116, 127), (126, 127), (121, 144), (140, 120), (130, 120)]
    canvas.paint(canvas.polygons([bolt]), "#272b38")
    return canvas.finish()


def pictures() -> Pictures:
    yield "fern.png", fern()
    yield "fence.png", fence()

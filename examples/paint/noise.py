"""Seeded noise. All of it repeats with a period of 1 in x and y, so it tiles."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from .fields import Field


def gradient_noise(x: Field, y: Field, cells: tuple[int, int], seed: int) -> Field:
    """Perlin's noise on a lattice of (across, down) cells, from about -1 to 1."""
    across, down = cells
    angles = np.random.default_rng(seed).random((down, across), np.float32) * 2 * np.pi
    slope_x, slope_y = np.cos(angles), np.sin(angles)
    left, top = np.floor(x * across), np.floor(y * down)
    total = np.zeros_like(x)
    for column, row in product((left, left + 1), (top, top + 1)):
        offset_x, offset_y = x * across - column, y * down - row
        corner = row.astype(np.int32) % down, column.astype(np.int32) % across
        height = slope_x[corner] * offset_x + slope_y[corner] * offset_y
        total += height * _falloff(offset_x) * _falloff(offset_y)
    return total * 1.5


def _falloff(offset: Field) -> Field:
    """Perlin's quintic, whose smooth second derivative keeps creases out of normals."""
    near: Field = 1 - np.abs(offset)
    return near * near * near * (near * (near * 6 - 15) + 10)


def fractal(
    x: Field, y: Field, cells: int | tuple[int, int], seed: int, octaves: int = 4
) -> Field:
    """Octaves of noise, each twice as fine and half as strong as the last."""
    across, down = (cells, cells) if isinstance(cells, int) else cells
    total = np.zeros_like(x)
    for octave in range(octaves):
        step = 1 << octave
        lattice = across * step, down * step
        total += gradient_noise(x, y, lattice, seed * 16 + octave) / step
    return total


@dataclass(frozen=True)
class Cells:
    """A Voronoi pattern. Distances are in cell widths."""

    to_centre: Field
    to_border: Field
    shade: Field
    """One random number from 0 to 1 for each cell."""


def voronoi(x: Field, y: Field, count: int, seed: int) -> Cells:
    """A jittered `count` by `count` pattern of cells with rounded corners."""
    sites = np.random.default_rng(seed).random((count, count, 3))
    distances, shades = [], []
    for step_x, step_y in product(range(-2, 3), repeat=2):
        column, row = np.floor(x * count) + step_x, np.floor(y * count) + step_y
        site = sites[row.astype(int) % count, column.astype(int) % count]
        offset_x = column + 0.1 + 0.8 * site[..., 0] - x * count
        offset_y = row + 0.1 + 0.8 * site[..., 1] - y * count
        distances.append(np.hypot(offset_x, offset_y))
        shades.append(site[..., 2])
    order = np.argsort(distances, axis=0)
    ranked = np.take_along_axis(np.array(distances), order, axis=0)
    # A soft minimum over the neighbouring borders is what rounds the corners.
    gaps = (ranked[1:6] ** 2 - ranked[0] ** 2) / 2
    to_border = -np.log(np.exp(-gaps * 16).sum(axis=0)) / 16
    shade = np.take_along_axis(np.array(shades), order[:1], axis=0)[0]
    return Cells(ranked[0], to_border, shade)

"""Seamless materials. Normal maps are in tangent space with green pointing up."""

import numpy as np
from PIL import Image

from .fields import (
    Field,
    Pictures,
    bell,
    blur,
    grid,
    mix,
    ramp,
    smoothstep,
    tint,
    to_image,
)
from .lighting import normals
from .noise import fractal, voronoi

# Left, top, right, bottom and paint of each hull plate, on an 8 by 8 grid.
PLATES = (
    (0, 0, 5, 3, "#b9c2cb"),
    (5, 0, 8, 3, "#566579"),
    (0, 3, 8, 4, "#e5a23a"),
    (0, 4, 3, 8, "#9facba"),
    (3, 4, 8, 6, "#3f8391"),
    (3, 6, 6, 8, "#c5ccd2"),
    (6, 6, 8, 8, "#8492a4"),
)


def normal_map(height: Field) -> Image.Image:
    return to_image(normals(height) * 0.5 + 0.5)


def occlusion(height: Field, radius: float) -> Field:
    """1 in the open, and darker where the surface lies below its surroundings."""
    return 1 - 0.7 * smoothstep(0, 3.5, blur(height, radius) - height)


def cobblestone() -> Pictures:
    x, y = grid(512, 512)
    stones = voronoi(
        x + 0.008 * fractal(x, y, 9, 50, 2), y + 0.008 * fractal(x, y, 9, 51, 2), 7, 52
    )
    stone = smoothstep(0.012, 0.04, stones.to_border)
    mottle = fractal(x + stones.shade, y, 18, seed=53)
    grit = fractal(x, y, 110, seed=54, octaves=2)
    dome = 1 - np.exp(-np.maximum(stones.to_border - 0.015, 0) * 11)
    height = blur(dome * (10 + 3 * stones.shade + 1.1 * mottle), 1)
    rock = ramp(stones.shade, "#646a80", "#8c8a96", "#ab9c90", "#837680", "#bca88f")
    rock = tint(0.82 + 0.2 * dome + 0.12 * mottle + 0.08 * grit, rock)
    albedo = mix(tint(1 + 0.4 * grit, "#453b39"), rock, stone)
    damp = fractal(x, y, 4, seed=55, octaves=5)
    moss = smoothstep(0, 0.35, damp + 0.3 - stones.to_border * 5 + 0.25 * grit)
    albedo = mix(albedo, ramp(0.5 + 0.5 * grit, "#354f2f", "#7f9a48"), moss * 0.9)
    yield "cobblestone_albedo.jpg", to_image(tint(occlusion(height, 6), albedo))
    yield "cobblestone_normal.png", normal_map(height)
    yield (
        "cobblestone_roughness.png",
        to_image(0.92 - dome * (1 - moss) * (0.36 + 0.1 * mottle)),
    )


def hull() -> Pictures:
    size = 512
    x, y = grid(size, size)
    column, row = x * size, y * size
    height = np.zeros_like(x)
    paint: Field = np.zeros((size, size, 3))
    for *corners, colour in PLATES:
        left, top, right, bottom = (float(corner) * size / 8 for corner in corners)
        inset_x = np.minimum(column - left, right - column)
        inset_y = np.minimum(row - top, bottom - row)
        inset = np.minimum(np.minimum(inset_x, inset_y), (inset_x + inset_y - 7) * 0.7)
        rivets = smoothstep(6.5, 2, np.hypot(inset_x - 18, inset_y - 18))
        height += 4 * smoothstep(0.5, 7, inset) + 3 * rivets
        paint += tint(
            smoothstep(1, 3, inset) * (1 - 1.8 * rivets * (1 - rivets)), colour
        )
    slots = np.hypot(np.maximum(np.abs(column - 416) - 52, 0), row % 24 - 12)
    vent = smoothstep(8, 3, slots) * (np.abs(row - 96) < 48)
    from_hatch = np.hypot(column - 96, row - 384)
    groove = bell(from_hatch - 60, 3) + 0.6 * bell(from_hatch - 20, 2.5)
    height -= 4 * vent + 3 * groove
    stripes = smoothstep(-0.1, 0.1, np.sin((x + y) * 16 * np.pi))
    paint = mix(paint, "#272b38", stripes * smoothstep(25, 24, np.abs(row - 224)))
    paint = mix(paint, "#12151f", np.maximum(vent, groove * 0.8))
    # Paint chips first on the edges that stand proud.
    proud = smoothstep(0, 1, height - blur(height, 5))
    bare = smoothstep(0.85, 1, fractal(x, y, 20, seed=60) * 0.85 + proud * 0.75)
    grime = fractal(x, y, (14, 3), seed=61, octaves=4)
    albedo = mix(tint(0.94 + 0.06 * grime, paint), "#a9adb6", bare)
    roughness = (0.58 - 0.09 * grime) * (1 - 0.5 * bare)
    yield "hull_albedo.jpg", to_image(albedo)
    yield "hull_normal.png", normal_map(height)
    yield "hull_orm.png", to_image(np.dstack([occlusion(height, 5), roughness, bare]))


def planks() -> Pictures:
    size, count = 256, 4
    x, y = grid(size, size)
    board = (y * count).astype(int)
    along = (x + np.array([0.15, 0.62, 0.36, 0.85])[board]) % 1
    from_end = np.minimum(along, 1 - along) * size
    from_side = (0.5 - np.abs(y * count % 1 - 0.5)) * size / count
    face = smoothstep(0, 3.5, np.minimum(from_end, from_side))
    knot = bell(
        np.hypot((along - 0.3 - board * 0.12) * 0.5, y - (board + 0.45) / count), 0.04
    )
    rings = np.sin(y * 170 + 8 * fractal(along, y, (2, 7), 70, 2) + knot * 11)
    fibres = fractal(along, y, (5, 64), seed=71, octaves=2)
    tone = (
        np.array([0.6, 0.42, 0.68, 0.5])[board]
        + 0.09 * rings
        + 0.16 * fibres
        - 0.3 * knot
    )
    nails = smoothstep(3.6, 2, np.hypot(from_end - 11, from_side - 15))
    wood = mix("#22140f", ramp(tone, "#43261b", "#8a5835", "#c9975c"), face)
    height = face * (2.5 + 0.15 * rings + 0.25 * fibres) + nails
    yield "planks_albedo.png", to_image(mix(wood, "#3d3d49", nails))
    yield "planks_normal.png", normal_map(height)
    yield "planks_roughness.png", to_image(0.95 - 0.45 * tone * face - 0.35 * nails)


def pictures() -> Pictures:
    yield from cobblestone()
    yield from hull()
    yield from planks()

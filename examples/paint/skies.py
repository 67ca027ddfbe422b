"""Soft backgrounds: a nebula and a layer of haze."""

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
    rgb,
    smoothstep,
    tint,
    to_image,
)
from .noise import fractal


def stars(shape: tuple[int, ...], count: int, seed: int) -> Field:
    """The brightness of a field of stars, most of them faint."""
    random = np.random.default_rng(seed)
    points = np.zeros(shape)
    places = random.integers(points.size, size=count)
    points.flat[places] = 0.25 + 3.5 * random.random(count) ** 7
    return blur(points, 0.7) + blur(points**2, 3) * 0.5


def nebula() -> Image.Image:
    width, height = 1280, 720
    x, y = grid(width, height)
    y = y * height / width
    # Looking the noise up at displaced points drags it out into wisps.
    drift_x = x + 0.045 * fractal(x, y, 4, seed=1)
    drift_y = y + 0.045 * fractal(x, y, 4, seed=2)
    gas = fractal(drift_x, drift_y, 5, seed=3, octaves=5)
    across_band = drift_y - 0.5 + 0.42 * drift_x
    core = bell(np.hypot(x - 0.6, y - 0.23), 0.2)
    warm = bell(across_band, 0.15) * (0.47 + 0.2 * gas) + 0.42 * core
    colour = ramp(
        warm, "#090b22", "#251a52", "#65287a", "#c4487f", "#fa9478", "#ffedc4"
    )
    cool = bell(np.hypot(drift_x - 0.16, drift_y - 0.2), 0.22)
    cool += bell(np.hypot(drift_x - 0.92, drift_y - 0.48), 0.18)
    colour += tint(cool * (0.42 + 0.24 * gas), "#0f9cb8")
    lanes = fractal(drift_x, drift_y, 8, seed=4, octaves=5)
    dust = bell(across_band - 0.05 + 0.05 * lanes, 0.04) * smoothstep(-0.9, 0.6, lanes)
    colour = mix(colour, colour * rgb("#47306e"), dust * 0.85)
    colour += tint(stars(x.shape, 1300, seed=5) * (1 - dust), "#dce8ff")
    for star_x, star_y, size in (
        (0.6, 0.21, 0.03),
        (0.17, 0.12, 0.016),
        (0.86, 0.44, 0.012),
    ):
        right, down = np.abs(x - star_x) / size, np.abs(y - star_y) / size
        spikes = np.exp(-right * 1.8 - down * 26) + np.exp(-down * 1.8 - right * 26)
        colour += tint(spikes + np.exp(-np.hypot(right, down) * 3.5), "#fff2e0")
    return to_image(colour)


def haze() -> Image.Image:
    x, y = grid(768, 256)
    billows = fractal(x, y, (6, 2), seed=11, octaves=5)
    sunward = fractal(x - 0.004, y - 0.035, (6, 2), seed=11, octaves=5)
    bank = bell(y - 0.52, 0.25)
    alpha = smoothstep(0.15, 1.25, bank + 0.5 * billows) * smoothstep(
        0.5, 0.3, np.abs(y - 0.5)
    )
    light = 1.15 - y * 1.1 + 0.35 * (billows - sunward)
    return to_image(
        ramp(light, "#54407f", "#a8659a", "#f5a9a0", "#ffe9cf"), alpha * 0.92
    )


def pictures() -> Pictures:
    yield "nebula.png", nebula()
    yield "haze.webp", haze()

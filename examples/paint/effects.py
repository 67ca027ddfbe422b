"""Particles whose alpha fades smoothly to nothing before the edge."""

import numpy as np
from PIL import Image

from .fields import Pictures, bell, blur, grid, ramp, smoothstep, to_image
from .lighting import normals, sunlight
from .noise import fractal, voronoi


def glow() -> Image.Image:
    x, y = grid(128, 128)
    distance = np.hypot(x - 0.5, y - 0.5)
    heat = (0.65 * bell(distance, 0.27) + 0.35 * bell(distance, 0.1)) * smoothstep(
        0.5, 0.3, distance
    )
    return to_image(ramp(heat, "#3a3fd8", "#32a8f0", "#8ff5ee", "#ffffff"), heat)


def smoke() -> Image.Image:
    x, y = grid(256, 256)
    curls = fractal(x, y, 6, seed=110, octaves=5)
    puffs = voronoi(x + 0.02 * curls, y - 0.02 * curls, 6, seed=111)
    billows = blur(1 - puffs.to_centre**2, 2.5)
    distance = np.hypot(x - 0.5, y - 0.5)
    density = 1.3 * bell(distance, 0.33) + 0.55 * (billows - 0.9) + 0.12 * curls
    alpha = smoothstep(0.1, 1, density) * smoothstep(0.5, 0.38, distance)
    light = sunlight(normals(blur(density, 2.5) * 30))
    return to_image(ramp(light, "#38344f", "#77718c", "#dcd2d4"), alpha * 0.92)


def flare() -> Image.Image:
    x, y = grid(384, 192)
    right, down = (x - 0.5) * 4, (y - 0.5) * 2
    distance = np.hypot(right, down)
    bearing = np.arctan2(down, right) / (2 * np.pi)
    rays = fractal(bearing, np.full_like(x, 0.3), 18, seed=112, octaves=2)
    heat = 1.5 * np.exp(-distance * (4.6 - 1.8 * rays)) + 0.12 * bell(
        distance - 0.62, 0.05
    )
    heat *= smoothstep(1, 0.7, distance)
    heat += 0.85 * bell(down, 0.035) * smoothstep(2, 0, np.abs(right))
    return to_image(ramp(heat, "#e8487a", "#ff9a55", "#ffe0a0", "#ffffff"), heat * 1.2)


def shockwave() -> Image.Image:
    x, y = grid(192, 192)
    distance = np.hypot(x - 0.5, y - 0.5)
    bearing = np.arctan2(y - 0.5, x - 0.5) / (2 * np.pi)
    streaks = fractal(bearing, distance, (22, 5), seed=113, octaves=3)
    wake = smoothstep(0.16, 0.44, distance) ** 2 * (0.5 + 0.3 * streaks)
    heat = (wake + 0.6 * bell(distance - 0.41, 0.018)) * smoothstep(0.48, 0.4, distance)
    return to_image(ramp(heat, "#6a34d0", "#d45ad8", "#ffe6f5"), heat)


def pictures() -> Pictures:
    yield "glow.png", glow()
    yield "smoke.png", smoke()
    yield "flare.png", flare()
    yield "shockwave.png", shockwave()

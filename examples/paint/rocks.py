"""Natural props: a ringed planet, a moon, an asteroid and a crystal."""

import cmath

import numpy as np
from PIL import Image

from .canvas import Canvas
from .fields import Field, Pictures, Point, bell, mix, ramp, smoothstep, tint
from .lighting import normals, sunlight
from .noise import fractal


def dome(distance: Field, radius: float) -> Field:
    """The height of a hemisphere at a distance from its centre."""
    height: Field = np.sqrt(np.maximum(radius**2 - distance**2, 0))
    return height


def craters(x: Field, y: Field, count: int, seed: int) -> Field:
    """Bowls with raised rims, scattered from -1 to 1 in x and y."""
    random = np.random.default_rng(seed)
    height = np.zeros_like(x)
    for _ in range(count):
        centre_x, centre_y = random.uniform(-1, 1, 2)
        radius = 0.035 + 0.19 * random.random() ** 4
        distance = np.hypot(x - centre_x, y - centre_y) / radius
        height += radius * (
            0.07 * bell(distance - 1, 0.22) - 0.2 * smoothstep(1, 0.4, distance)
        )
    return height


def planet() -> Image.Image:
    canvas = Canvas(421, 263, samples=2)
    centre, radius = (210.5, 131.5), 102
    right, down = (canvas.x - centre[0]) / radius, (canvas.y - centre[1]) / radius
    along, across = right * 0.94 - down * 0.34, right * 0.34 + down * 0.94
    distance = canvas.distance(centre)
    height = dome(distance, radius)

    orbit = np.hypot(along, across / 0.3)
    grooves = fractal(orbit, np.full_like(orbit, 0.3), 9, seed=90, octaves=3)
    rings = smoothstep(1.3, 1.36, orbit) * smoothstep(2.1, 2.04, orbit)
    rings *= (1 - bell(orbit - 1.78, 0.035)) * np.clip(0.8 + 0.4 * grooves, 0, 1)
    ice = ramp(0.55 + 0.6 * grooves - along * 0.12, "#78598c", "#d9a79c", "#fff0d2")
    eclipsed = smoothstep(0.02, -0.1, across + 0.04 * along) * smoothstep(
        1.4, 1.25, along
    )
    behind = canvas.inside(across * radius)
    canvas.paint(rings * behind, mix(ice, "#241a45", eclipsed * (along > 0) * 0.8))

    latitude = across - 0.3 * height / radius
    storms = fractal(along / 4, latitude / 2, 14, seed=91)
    belts = fractal(along / 30, latitude / 3 + storms * 0.011, 13, seed=92)
    gas = ramp(0.55 + 0.6 * belts, "#8f3f68", "#dd7462", "#f7b87f", "#fff0cf")
    light = sunlight(normals(height * canvas.samples))
    light *= 1 - 0.5 * bell(latitude - 0.2, 0.07)
    canvas.paint(smoothstep(radius + 12, radius - 8, distance) * 0.4, "#e88a9a")
    canvas.paint(
        canvas.disc(centre, radius), mix("#1b1540", gas, smoothstep(-0.1, 0.95, light))
    )
    canvas.paint(rings * (1 - behind), ice)
    return canvas.finish()


def moon() -> Image.Image:
    canvas = Canvas(157, 157)
    centre, radius = (78.5, 78.5), 74
    height = dome(canvas.distance(centre), radius)
    # A stereographic projection squashes the craters towards the limb.
    x, y = (
        (canvas.x - centre[0]) / (radius + height),
        (canvas.y - centre[1]) / (radius + height),
    )
    seas = fractal(x / 2, y / 2, 5, seed=93, octaves=5)
    relief = height + radius * craters(x, y, 60, seed=94) + seas * 1.2
    light = sunlight(normals(relief * canvas.samples)) * (
        0.82 + 0.18 * smoothstep(-0.3, 0.2, seas)
    )
    canvas.paint(
        canvas.disc(centre, radius),
        ramp(light, "#191838", "#464c7c", "#93a3c2", "#f0f4f2"),
    )
    return canvas.finish()


def asteroid() -> Image.Image:
    canvas = Canvas(183, 141)
    x, y = (canvas.x - 91) / 77, (canvas.y - 70) / 56
    distance = np.hypot(x, y + 0.15 * x) + 0.17 * fractal(
        x / 4, y / 4, 5, seed=95, octaves=3
    )
    ridges = np.abs(fractal(x / 2, y / 2, 3, seed=96))
    relief = 50 * dome(distance, 1) + 60 * craters(x, y * 0.8, 30, seed=97) - 7 * ridges
    light = sunlight(normals(relief * canvas.samples))
    rock = ramp(light, "#19142e", "#43344f", "#886766", "#dab596")
    ore = bell(ridges, 0.05) * smoothstep(-0.1, 0.6, x + y * 0.5)
    canvas.paint(canvas.inside((distance - 1) * 60), mix(rock, "#5ff0dc", ore))
    return canvas.finish()


def prism(canvas: Canvas, foot: Point, length: float, lean: float) -> None:
    """One pointed column of crystal, with three faces in view."""

    def place(across: float, up: float) -> Point:
        position = complex(*foot) + complex(across, -up) * cmath.rect(length, lean)
        return position.real, position.imag

    rise = canvas.distance(foot) / length
    flaws = fractal(
        canvas.x / 200, (canvas.y + canvas.x) / 200, (4, 12), seed=98, octaves=2
    )
    shoulders = (-0.15, 0.8), (-0.06, 0.75), (0.08, 0.76), (0.15, 0.81)
    for face, light in enumerate((0.42, 0.2, -0.06)):
        left, right = shoulders[face : face + 2]
        side = [
            place(left[0] * 0.6, 0),
            place(*left),
            place(*right),
            place(right[0] * 0.6, 0),
        ]
        cap = [place(*left), place(0, 1), place(*right)]
        for outline, lift in (side, 0.0), (cap, 0.14):
            glow = light + lift + 0.5 * rise + 0.1 * flaws
            colour = ramp(glow, "#2a1d66", "#3b55b8", "#2fb2d6", "#7ff2e2", "#f2fffa")
            canvas.paint(canvas.polygons([outline]), colour)
        canvas.paint(
            canvas.strokes([cap, side[:3]], 0.8) * np.minimum(rise, 1) * 0.7, "#e4fff8"
        )


def crystal() -> Image.Image:
    canvas = Canvas(139, 187)
    canvas.paint(smoothstep(68, 0, canvas.distance((69, 108))) * 0.5, "#3fc8e0")
    for x, length, lean in (
        (58, 112, -0.36),
        (82, 122, 0.32),
        (69, 160, -0.03),
        (54, 62, -0.75),
        (82, 68, 0.66),
    ):
        prism(canvas, (x, 168), length, lean)
    for x, radius in (38, 11), (102, 12), (56, 16), (82, 14):
        stone = canvas.disc((x, 176), radius) * canvas.inside(canvas.y - 181)
        light = sunlight(
            normals(dome(canvas.distance((x, 176)), radius) * canvas.samples)
        )
        canvas.paint(stone, tint(0.35 + 0.65 * light, "#6f6494"))
    return canvas.finish()


def pictures() -> Pictures:
    yield "planet.png", planet()
    yield "moon.png", moon()
    yield "asteroid.png", asteroid()
    yield "crystal.png", crystal()

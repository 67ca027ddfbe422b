"""The outpost's valley at dusk, painted from the sky forwards."""

import numpy as np

from .canvas import Canvas, box, path
from .fields import Field, Pictures, Point, bell, mix, ramp, smoothstep
from .noise import fractal
from .skies import stars

WIDTH, HEIGHT = 1024, 576
SUN = 640, 268
GROUND = 452


def sky(canvas: Canvas) -> None:
    x, y = canvas.x / WIDTH, canvas.y / HEIGHT
    dusk = ramp(y / 0.6, "#161744", "#3d2a70", "#94457f", "#ee7c78", "#ffd09a")
    canvas.paint(np.ones_like(x), dusk)
    twinkle = np.clip(stars(x.shape, 1400, seed=21) * 2, 0, 1)
    canvas.paint(twinkle * smoothstep(0.35, 0, y), "#ffffff")
    crescent = smoothstep(58, 112, canvas.distance((200, 92)))
    bands = fractal(x, y + x * 0.5, (4, 36), seed=22, octaves=3)
    planet = ramp(crescent * (0.85 + 0.16 * bands), "#33286a", "#a7619a", "#ffd9bd")
    canvas.paint(canvas.disc((228, 112), 74) * (0.7 + 0.3 * crescent), planet)
    canvas.paint(bell(canvas.distance(SUN), 150) * 0.6, "#ffd9a0")
    canvas.paint(canvas.disc(SUN, 36), "#fff6dc")
    streaks = fractal(x, y, (4, 22), seed=23, octaves=5)
    clouds = smoothstep(0.1, 0.55, streaks) * bell(y - 0.33, 0.11)
    canvas.paint(
        clouds * 0.8, mix("#c5658d", "#ffd2a6", bell(canvas.distance(SUN), 300))
    )


def skyline(x: Field, level: float, relief: float, seed: int) -> Field:
    """The y of a ridge at each x, sinking towards the sun to leave it in view."""
    along = x / WIDTH
    row = np.full_like(along, 0.37)
    peaks = 1 - 2 * np.abs(fractal(along, row, 5, seed, octaves=2))
    peaks += 0.3 * fractal(along, row, 16, seed + 1, octaves=5)
    crest: Field = level - relief * peaks * (1 - 0.7 * bell(x - SUN[0], 170))
    return crest


def mountains(
    canvas: Canvas, crest: Field, colours: tuple[str, str, str], seed: int
) -> None:
    """A range in its shadow, sunlit and mist colours."""
    shadow, sunlit, mist = colours
    depth = canvas.y - crest
    x, y = canvas.x / WIDTH, canvas.y / HEIGHT
    # A face takes the slope of the crest above it, displaced to make gullies.
    wander = fractal(x, y, (12, 12), seed) * np.clip(depth, 0, 70) * 0.5
    slope = np.gradient(np.convolve(crest, np.hanning(101) / 50, "same"))
    facing = np.interp(
        canvas.x + wander, canvas.x[0], slope * np.sign(SUN[0] - canvas.x[0])
    )
    rock = mix(shadow, sunlit, smoothstep(0, 0.1, facing) * smoothstep(110, 0, depth))
    fog = smoothstep(-25, 75, canvas.y - float(crest.mean()))
    canvas.paint(canvas.inside(-depth), mix(rock, mist, fog))


def pine(foot: Point, height: float, random: np.random.Generator) -> list[Point]:
    """The outline of a conifer with ragged tiers."""
    x, y = foot
    tiers = np.linspace(0.06, 0.9, 5 + int(height / 11))
    outline = [(x, y - height)]
    for side in -1, 1:
        edge = []
        for drop in tiers:
            reach = side * height * drop * random.uniform(0.15, 0.25)
            level = y - height * (1 - drop + random.uniform(0, 0.02))
            edge += [(x + reach, level), (x + reach * 0.35, level - height * 0.01)]
        edge.append((x + side * height * 0.015, y + 4))
        outline += edge if side < 0 else edge[::-1]
    return outline


def forest(canvas: Canvas, ground: Field, places: Field, height: float) -> Field:
    """The mask of a hill with a tree at each of `places`."""
    random = np.random.default_rng(len(places))
    feet = zip(places, np.interp(places, canvas.x[0], ground), strict=True)
    trees = [pine(foot, height * random.uniform(0.5, 1), random) for foot in feet]
    return np.maximum(canvas.polygons(trees), canvas.inside(ground - canvas.y))


def outpost(canvas: Canvas) -> None:
    for centre, radius in (470, 30), (610, 36), (540, 52):
        dome = canvas.disc((centre, GROUND), radius) * canvas.inside(canvas.y - GROUND)
        right, up = (canvas.x - centre) / radius, (GROUND - canvas.y) / radius
        glass = ramp(
            0.5 + 0.4 * right + 0.2 * up, "#252456", "#3c6b94", "#7fd0cf", "#ffe0bd"
        )
        canvas.paint(dome, glass)
        longitude = right / np.sqrt(np.maximum(1 - up**2, 0.01))
        ribs = bell(np.sin(longitude * 8), 0.22) + bell(np.sin(up * 11), 0.2)
        canvas.paint(dome * np.minimum(ribs, 1) * 0.7, "#28214f")
    halls = [
        box(425, 442, 720, 466, 4),
        box(676, 392, 690, 450),
        box(664, 378, 702, 396, 5),
    ]
    canvas.paint(canvas.polygons(halls), "#2a204e")
    masts = ["683,380 683,340", "675,356 691,356", "436,444 436,404", "429,412 443,408"]
    canvas.paint(canvas.strokes(map(path, masts), 1.5), "#2a204e")
    windows = [box(x, 449, x + 5, 453) for x in range(434, 712, 11) if x % 7 > 1]
    lights = canvas.polygons(
        [*windows, box(669, 384, 697, 388), box(682, 337, 685, 340)]
    )
    canvas.paint(np.minimum(canvas.soften(lights, 5) * 2, 1), "#ff9d5c")
    canvas.paint(lights, "#ffe9a8")


def pictures() -> Pictures:
    canvas = Canvas(WIDTH, HEIGHT, samples=2)
    random = np.random.default_rng(24)
    x = canvas.x[0]
    sky(canvas)
    mountains(canvas, skyline(x, 305, 105, 30), ("#9c5a92", "#f0998f", "#f0a094"), 31)
    mountains(canvas, skyline(x, 355, 75, 34), ("#623f82", "#b9658a", "#c67690"), 35)
    hills = forest(canvas, skyline(x, 408, 34, 38), random.uniform(0, WIDTH, 330), 22)
    canvas.paint(hills, mix("#473372", "#a06290", smoothstep(385, 470, canvas.y)))
    outpost(canvas)
    banks = np.concatenate([random.uniform(0, 410, 60), random.uniform(740, WIDTH, 45)])
    shore = forest(canvas, 430 + 32 * bell(x - 570, 330), banks, 62)
    canvas.paint(shore, mix("#261e4e", "#44306a", smoothstep(430, 500, canvas.y)))

    ripples = fractal(
        canvas.x / WIDTH, canvas.y / HEIGHT, (14, 130), seed=40, octaves=2
    )
    glitter = bell(canvas.x - SUN[0], 190) * (0.65 + 0.4 * ripples)
    lake = canvas.inside(480 + 4 * ripples - canvas.y)
    canvas.paint(lake, ramp(glitter, "#42357a", "#94508c", "#e8858a", "#ffd6a4"))
    banks = np.concatenate([random.uniform(-10, 190, 9), random.uniform(890, 1030, 6)])
    ground = skyline(x, 520, 12, 42) + 62 * bell(x - 610, 270)
    canvas.paint(forest(canvas, ground, banks, 250), "#110f2b")
    yield "valley.jpg", canvas.finish().convert("RGB")

"""The interface: crisp edges and small text, which compression harms first."""

import numpy as np
from PIL import Image

from .canvas import Canvas, box, path
from .fields import Pictures, Point, ramp
from .lettering import centred, text

CYAN, AMBER, PALE, NAVY = "#5fe0e6", "#ffbe55", "#dce8f5", "#10142e"
GOLD = "#fff3c9", "#ffc35c", "#ee6f4a"
GAUGES = (
    ("OXYGEN", 92, CYAN),
    ("POWER", 67, AMBER),
    ("WATER", 48, "#6f9cff"),
    ("HULL", 25, "#ff6b78"),
)


def frame(canvas: Canvas, outline: list[Point]) -> None:
    """The dark glass and bright rim that panels and icons share."""
    glass = ramp(canvas.y / canvas.height, "#26335f", NAVY)
    canvas.paint(canvas.polygons([outline]) * 0.95, glass)
    canvas.paint(canvas.strokes([outline], 5), NAVY)
    canvas.paint(
        canvas.strokes([outline], 2), ramp(canvas.y / canvas.height, CYAN, "#4760b5")
    )


def panel() -> Image.Image:
    canvas = Canvas(384, 272)
    frame(canvas, box(4, 4, 380, 268, 16))
    canvas.paint(
        canvas.polygons([path("16,25 25,16 262,16 240,52 16,52")]) * 0.22, CYAN
    )
    canvas.paint(text(canvas, "OUTPOST 7", (30, 25), 18, 2.6), "#ffffff")
    canvas.paint(text(canvas, "DAY 143", (280, 28), 12, 1.7), AMBER)
    for row, (label, percent, colour) in enumerate(GAUGES):
        top = 72 + row * 28
        canvas.paint(text(canvas, label, (26, top), 12, 1.7), PALE)
        cells = [box(x, top - 1, x + 7, top + 13) for x in range(114, 314, 10)]
        canvas.paint(canvas.polygons(cells), "#303c68")
        canvas.paint(canvas.polygons(cells[: percent // 5]), colour)
        canvas.paint(text(canvas, str(percent), (334, top), 12, 1.7), colour)
    canvas.paint(canvas.strokes([path("24,188 360,188")], 1), "#4760b5")
    canvas.paint(text(canvas, "DUST STORM DUE AT 0600", (26, 202), 10, 1.4), AMBER)
    for top, line in (
        (222, "SEAL THE DOMES AND CALL BACK"),
        (240, "EVERY SCOUT FROM THE VALLEY"),
    ):
        canvas.paint(text(canvas, line, (26, top), 10, 1.4), "#9fb2d8")
    return canvas.finish()


def button() -> Image.Image:
    """The button at rest: "normal" is its state, and it is no normal map."""
    canvas = Canvas(200, 60)
    canvas.paint(canvas.polygons([box(1, 1, 199, 59, 13)]), NAVY)
    canvas.paint(canvas.polygons([box(4, 8, 196, 56, 11)]), "#a23f3c")
    canvas.paint(
        canvas.polygons([box(4, 4, 196, 50, 11)]),
        ramp(canvas.y / 54, "#ffd97e", "#f2844a"),
    )
    canvas.paint(canvas.strokes([box(8, 8, 192, 46, 9)], 1) * 0.6, "#fff3c9")
    canvas.paint(centred(canvas, "LAUNCH", 18.5, 20, 3.6), "#ffe2a0")
    canvas.paint(centred(canvas, "LAUNCH", 17, 20, 3.6), "#47203a")
    return canvas.finish()


def logo() -> Image.Image:
    canvas = Canvas(480, 200)
    sun = canvas.disc((240, 84), 74) * canvas.inside(canvas.y - 84)
    slats = canvas.inside((canvas.y - 42) / 11 - canvas.y % 10)
    canvas.paint(
        sun * slats, ramp((canvas.y - 10) / 74, "#ffd98a", "#f7806e", "#b8418a")
    )
    canvas.paint(canvas.strokes([path("60,78 152,78"), path("328,78 420,78")], 2), CYAN)
    outline = centred(canvas, "DUSKFALL", 96, 54, 19)
    canvas.paint(np.roll(outline, 4 * canvas.samples, axis=0), "#6a2c70")
    canvas.paint(outline, NAVY)
    canvas.paint(
        centred(canvas, "DUSKFALL", 96, 54, 10), ramp((canvas.y - 92) / 62, *GOLD)
    )
    canvas.paint(centred(canvas, "THE LAST OUTPOST", 175, 14, 7), NAVY)
    canvas.paint(centred(canvas, "THE LAST OUTPOST", 175, 14, 2.2), CYAN)
    return canvas.finish()


def icon(outline: str, colours: tuple[str, str, str]) -> Image.Image:
    canvas = Canvas(96, 96, samples=4)
    frame(canvas, box(4, 4, 92, 92, 14))
    emblem = canvas.polygons([path(outline)])
    canvas.paint(canvas.soften(emblem, 6) * 0.7, colours[2])
    canvas.paint(emblem, ramp((canvas.y - 16) / 64, *colours))
    canvas.paint(emblem * canvas.inside(48 - canvas.x) * 0.18, NAVY)
    return canvas.finish()


def pictures() -> Pictures:
    yield "panel.png", panel()
    yield "button_normal.png", button()
    yield "logo.png", logo()
    yield "icon_power.png", icon("57,15 28,53 45,53 39,81 69,41 51,41", GOLD)
    shield = "48,17 59,24 72,26 71,50 63,67 48,80 33,67 25,50 24,26 37,24"
    yield "icon_shield.tga", icon(shield, ("#f0fffc", CYAN, "#3f6fe0"))

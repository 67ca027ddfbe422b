"""A stroke font of capitals and digits with cut corners."""

from .canvas import Canvas
from .fields import Field, Point

# A glyph is 4 units wide and 6 tall. Each pair of digits is the x and y of a
# point, and a space lifts the pen.
GLYPHS = {
    " ": "",
    "A": "060110304146 0444",
    "B": "06003041423303 3344453606",
    "C": "4130100105163645",
    "D": "00304145360600",
    "E": "40000646 0333",
    "F": "400006 0333",
    "G": "41301001051636454323",
    "H": "0006 4046 0343",
    "I": "1030 2026 1636",
    "J": "4045361605",
    "K": "0006 402303 2346",
    "L": "000646",
    "M": "0600234046",
    "N": "06004640",
    "O": "103041453616050110",
    "P": "06003041423303",
    "Q": "103041453616050110 2446",
    "R": "06003041423303 2346",
    "S": "413010010213334445361605",
    "T": "0040 2026",
    "U": "000516364540",
    "V": "002640",
    "W": "0006234640",
    "X": "0046 4006",
    "Y": "002340 2326",
    "Z": "00400646",
    "0": "103041453616050110 1432",
    "1": "112026 1636",
    "2": "01103041420646",
    "3": "01103041423323 334445361605",
    "4": "200444 3236",
    "5": "400003334445361605",
    "6": "30100105163645443303",
    "7": "004016",
    "8": "13020110304142331304051636454433",
    "9": "16364541301001021343",
}
ADVANCE = 6


def text(
    canvas: Canvas, words: str, top_left: Point, height: float, weight: float
) -> Field:
    """The mask of a line of text, `height` pixels tall with `weight` pixel strokes."""
    left, top = top_left
    unit = height / 6
    strokes = [
        [
            (left + (index * ADVANCE + int(x)) * unit, top + int(y) * unit)
            for x, y in zip(stroke[::2], stroke[1::2], strict=True)
        ]
        for index, letter in enumerate(words)
        for stroke in GLYPHS[letter].split()
    ]
    return canvas.strokes(strokes, weight)


def centred(
    canvas: Canvas, words: str, top: float, height: float, weight: float
) -> Field:
    """Like `text`, in the middle of the canvas's width."""
    width = ((len(words) - 1) * ADVANCE + 4) * height / 6
    return text(canvas, words, ((canvas.width - width) / 2, top), height, weight)

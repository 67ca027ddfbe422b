"""Pixel art, written out as rows of letters that name colours in one palette."""

from PIL import Image, ImageColor

from .fields import Pictures

# The first entry is the transparent one.
PALETTE = {
    ".": "#000000",
    "#": "#171a33",
    "d": "#3a4260",
    "s": "#8592ab",
    "l": "#c3cbd9",
    "w": "#f7f5ee",
    "b": "#27508f",
    "t": "#2fa9c4",
    "c": "#8ff2e6",
    "r": "#a83c48",
    "o": "#ee6a45",
    "y": "#ffc95c",
    "p": "#522d78",
    "v": "#9650b0",
    "k": "#e58ad0",
}

ASTRONAUT = """
    ......######......
    ....##wwwwll##....
    ...#wwwwwwwlll#...
    ..#www#######ll#..
    ..#ww#cctttbb#l#..
    .#ow#cwcttbbbb#o#.
    .#ow#tcttbbbbb#r#.
    .#rw#tttbbbbtb#r#.
    ..#wl#bbbbbtb#s#..
    ...#ll#######s#...
    ....##llllss##....
    ..###oooooorr###..
    .#ww#wwwwwwll#ll#.
    #wwl#wddddddl#lls#
    #wl##wdcdyodl##ls#
    #oo##wddddddl##or#
    #ww##wwwwllls##ls#
    .##.#dddyyddd#.##.
    ....#wwl##wls#....
    ....#wwl##wls#....
    ....#oor##oor#....
    ...#wwll##wlls#...
    ...#dddd##dddd#...
    ....####..####....
"""

ROVER = """
    ....#...........................
    ...#o#..........................
    ....#...........########........
    ....#..........#wwwwwwww##......
    ....#.#######..#w#######ww#.....
    ....##tbtbtbt#.#w#cwctt#bww#....
    ....##btbtbtb#.#w#wcttb#tbww#...
    ....#.###d###..#w#cttbb#bbbw#...
    ..##############w##########ww#..
    .#wwwwwwwwwwwwwwwwwwwwwwwwwwww#.
    .#rwdwdwdwllllllllllllddllllyy#.
    .#oooooooooooooooooooooooooooo#.
    .#rr####rrrrrr####rrrrrr####rr#.
    ..##dddd#ssss#dddd#ssss#dddd##..
    ..#ddlsdd####ddlsdd####ddlsdd#..
    ..#dlyysd#..#dlyysd#..#dlyysd#..
    ..#dsyosd#..#dsyosd#..#dsyosd#..
    ..#ddssdd#..#ddssdd#..#ddssdd#..
    ...#dddd#....#dddd#....#dddd#...
    ....####......####......####....
"""

ALIEN = """
    ..##........##..
    .#yy#......#yy#.
    .#yo#......#yo#.
    ..#v#.####.#v#..
    ...#v#kkkk#v#...
    ...#kkwkkkvv#...
    ..#kkk####vvv#..
    .#kkk#wwww#vvp#.
    .#kk#wwt#ww#vp#.
    .#kv#ww##wl#vp#.
    .#vvv#wlll#vvp#.
    .#vvvv####vvpp#.
    #vvv#vvvvvv#ppp#
    #vpvv#w##w#vpvp#
    #p#vp#pppp#vp#p#
    .#.##.####.##.#.
"""

CRATE = """
    .##############.
    #wllyyyyyyyylls#
    #lssoooooooossd#
    #ls##########sd#
    #yo#ttttttbb#or#
    #yo#tbbwcbbb#or#
    #yo#tbbwcbbb#or#
    #yo#twwwcccb#or#
    #yo#tcccccct#or#
    #yo#tbbccbbb#or#
    #yo#bbbctbbb#or#
    #yo#bbbbbbbb#or#
    #ls##########sd#
    #lssoooooooossd#
    #sddrrrrrrrrddd#
    .##############.
"""


def sprite(drawing: str) -> Image.Image:
    """An indexed picture with one pixel for each letter."""
    rows = drawing.split()
    indices = bytes(list(PALETTE).index(letter) for row in rows for letter in row)
    picture = Image.frombytes("P", (len(rows[0]), len(rows)), indices)
    picture.putpalette(
        [level for colour in PALETTE.values() for level in ImageColor.getrgb(colour)]
    )
    picture.info["transparency"] = 0
    return picture


def pictures() -> Pictures:
    yield "astronaut.png", sprite(ASTRONAUT).convert("RGBA")
    yield "rover.png", sprite(ROVER).convert("RGBA")
    yield "crate.png", sprite(CRATE)
    yield "alien.gif", sprite(ALIEN)

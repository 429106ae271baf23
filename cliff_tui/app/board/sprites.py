"""The character and the flag, in pixels, at the largest size that fits."""

from functools import lru_cache

from cliff_tui.app.board.motion import Pose
from cliff_tui.app.drawing.palette import BLACK, RGB, WHITE, Palette
from cliff_tui.app.drawing.picture import Box, Picture
from cliff_tui.app.drawing.symbols import symbols_for

# h head, v visor, e eye, m mouth, a aerial, b body, f foot; d is an arm that hangs down, and u one that is raised.
_CHARACTERS = (
    """
    .....a.....
    .....f.....
    ..hhhhhhh..
    .hvvvvvvvh.
    uhvevvvevhu
    uhvevvvevhu
    uhvvmmmvvhu
    .uhhhhhhhu.
    ...bbbbb...
    ..dbbabbd..
    ..dbbbbbd..
    ...ff.ff...
    """,
    """
    ...a...
    .hhhhh.
    hvvvvvh
    hvevevh
    hvvmvvh
    uhhhhhu
    .dbbbd.
    ..f.f..
    """,
    """
    ..a..
    hhhhh
    hihih
    hhhhh
    ubbbu
    .f.f.
    """,
    """
    hhhh
    hhhh
    bbbb
    f..f
    """,
    """
    hhh
    hhh
    bbb
    f.f
    """,
)
_EYES = {"calm": "eye", "dazed": "route", "scared": "fear", "happy": "good"}
_SMALL_EYES = {"calm": "••", "dazed": "××", "scared": "°°", "happy": "^^"}
_FACES = {"calm": "o_o", "dazed": "@_@", "scared": "O_O", "happy": "^_^"}


def draw_character(picture: Picture, box: Box, offset: tuple[float, float], pose: Pose, palette: Palette) -> None:
    """`offset` is how far down and across from `box` it has got, in pixels."""
    rows = _sprite(box.width, 2 * box.height)
    if not rows or not palette.has_pixels:
        _write_character(picture, box, offset, pose, palette)
        return
    colours = _colours(pose, palette)
    left = box.x + (box.width - len(rows[0]) + 1) // 2 + round(offset[1])
    top = 2 * box.y + (2 * box.height - len(rows) + 1) // 2 + round(offset[0] + pose.depth * len(rows))
    bottom = 2 * (box.y + box.height) if pose.depth else 2 * picture.height
    for place in range(top // 2, (min(top + len(rows), bottom) + 1) // 2):
        picture.erase_words(left, place, len(rows[0]))
    for y, row in enumerate(rows[: max(bottom - top, 0)], top):
        # Its eyes turn the way that it is going.
        row = row.replace("ev", "ve") if pose.facing > 0 else row.replace("ve", "ev")
        for x, part in enumerate(rows[y - top] if pose.mood != "calm" or len(rows) < 12 else row, left):
            if part in colours:
                picture.fill(x, y, 1, 1, colours[part])
                picture.reserve(x, y, 1, 1)
    if len(rows) == 4 and top + 1 < bottom:  # too small for eyes of pixels
        eyes = _SMALL_EYES[pose.mood]
        picture.write(
            left,
            (top + 1) // 2,
            eyes.center(4) if len(rows[0]) == 4 else " ".join(eyes),
            colours["v"],
            colours["h"],
            True,
        )


def draw_flag(picture: Picture, box: Box, palette: Palette) -> int:
    """Gives the first column that is clear of its pole."""
    (x, y, width, height), symbols = box, symbols_for(palette)
    if height == 1 or width < 3 or not palette.has_pixels:
        text = "GOAL" if width >= 4 else symbols.flag
        picture.write(x + (width - len(text)) // 2, y + (height - 1) // 2, text, bold=True)
        if height > 2 and width >= 4:
            picture.write(x + width // 2 - 1, y + (height - 3) // 2, "|>" if palette.ascii else "|►", bold=True)
        return x
    square, inset = max(1, min(width, 2 * height) // 6), int(height > 2)
    pole = x + (width // 4 if width > 5 else 0)
    across, down = min((x + width - pole - 1 - inset) // square, 4), max(2, min(3, (height + 1) // square - 1))
    picture.fill(pole, 2 * y + inset, 1, 2 * height - inset - (height > 3), palette.colours["route"])
    for row, column in ((row, column) for row in range(down) for column in range(across)):
        colour = BLACK if (row + column) % 2 else WHITE
        picture.fill(pole + 1 + column * square, 2 * y + inset + row * square, square, square, colour)
    return pole + 1


@lru_cache(maxsize=16)
def _sprite(width: int, height: int) -> list[str]:
    """The most detailed one that fits, doubled if there is room. Nothing fits the smallest tiles."""
    for rows in map(str.split, _CHARACTERS):
        if scale := min(width // len(rows[0]), height // len(rows), 2 if len(rows) > 8 else 1):
            return ["".join(part * scale for part in row) for row in rows for _ in range(scale)]
    return []


def _colours(pose: Pose, palette: Palette) -> dict[str, RGB]:
    is_excited = pose.mood in ("happy", "scared")
    roles = {"h": "head", "v": "visor", "a": "fear", "b": "body", "f": "head", "u" if is_excited else "d": "body"}
    roles |= {"e": _EYES[pose.mood], "m": _EYES[pose.mood] if is_excited else "visor"}
    roles["i"] = "visor" if pose.mood == "calm" else _EYES[pose.mood]  # an eye on a head too small for a visor
    if pose.is_ghost:  # it floats
        roles = {part: "ghost" if role in ("head", "body", "fear") else role for part, role in roles.items()}
        del roles["f"]
    fading = 0.7 * pose.depth if palette.can_blend and pose.depth > 0.4 else 0.0
    return {part: palette.blend(palette.colours[role], palette.colours["glow"], fading) for part, role in roles.items()}


def _write_character(picture: Picture, box: Box, offset: tuple[float, float], pose: Pose, palette: Palette) -> None:
    face, is_excited = _FACES[pose.mood], pose.mood in ("happy", "scared")
    lines = [f"({face})" if box.width >= 5 else face if box.width >= 3 else symbols_for(palette).agent]
    if pose.is_ghost:
        head = f"/{face}\\" if box.width >= 5 else "/Q\\" if box.width >= 3 else "Q"
        lines = [head, "vvv"[: box.width]][: box.height]
    elif box.height > 1 and box.width >= 3:
        lines += ["\\|/" if is_excited else "/|\\", "/ \\"][: box.height - 1]
    top = box.y + (box.height - len(lines)) // 2 + round(offset[0] / 2) + int(pose.depth * box.height)
    head_colours = palette.colours["visor"], palette.colours["ghost" if pose.is_ghost else "head"]
    for row, line in enumerate(lines, top):
        if pose.depth and row >= box.y + box.height:
            break
        x = box.x + box.width // 2 - len(line) // 2 + round(offset[1])
        ink, paper = head_colours if row == top else (None, None)
        picture.write(x, row, line, ink, paper, bold=True)

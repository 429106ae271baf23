"""What is drawn over any board: lines, the marks of single moves, frames, footprints and bursts."""

from collections.abc import Sequence
from itertools import pairwise

from cliff_tui.app.board.motion import Burst
from cliff_tui.app.drawing.palette import RGB, WHITE, Palette
from cliff_tui.app.drawing.picture import Box, Picture
from cliff_tui.app.drawing.symbols import symbols_for
from cliff_tui.words import number

Pixel = tuple[int, int]  # x and y
_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
_JOINS = dict(zip(range(16), " ┃┃┃━┛┓┫━┗┏┣━┻┳╋", strict=True))  # by the sides that a line leaves on
_ASCII_JOINS = dict(zip(range(16), " |||=+++=+++=+++", strict=True))
_GOLDEN = 0.6180339887  # its multiples spread evenly, and are the same in every frame


def draw_line(
    picture: Picture, corners: Sequence[Pixel], thickness: int, palette: Palette, role: str = "route"
) -> None:
    """Unbroken: each pixel shares a side with the next."""
    pixels, colour = pixels_along(corners), palette.colours[role]
    if palette.has_pixels:
        for (x, y), (next_x, next_y) in pairwise(_turns(pixels)):
            left, top = min(x, next_x) + 1 - thickness, min(y, next_y) + 1 - thickness
            area = left, top, abs(next_x - x) + thickness, abs(next_y - y) + thickness
            picture.fill(*area, colour)
            picture.reserve(*area)
        return
    sides: dict[Pixel, int] = {}
    for here, there in pairwise((x, y // 2) for x, y in pixels):
        for start, end in ((here, there), (there, here)):
            step = end[0] - start[0], end[1] - start[1]
            sides[start] = sides.get(start, 0) | {(0, -1): _UP, (0, 1): _DOWN, (-1, 0): _LEFT, (1, 0): _RIGHT}.get(
                step, 0
            )
    for (x, row), leaving in sides.items():
        picture.write(x, row, (_ASCII_JOINS if palette.ascii else _JOINS)[leaving], colour, bold=True)


def mark_move(picture: Picture, box: Box, direction: tuple[int, int], role: str, palette: Palette) -> None:
    """A bar along the side of a tile that a move leaves by, or a dot in that corner."""
    (down, across), colour = direction, palette.colours[role]
    if box.height == 1 or direction == (0, 0):
        return
    if not palette.has_pixels:
        mark = symbols_for(palette).fall if role == "fear" else symbols_for(palette).changed
        x, row = box.x + (box.width - 1) * (across + 1) // 2, box.y + (box.height - 1) * (down + 1) // 2
        reach = int(not across and box.width > 4)
        for at in (
            at for at in range(x - reach, x + reach + 1 + (reach and box.width % 2 == 0)) if role == "fear" or at == x
        ):
            if picture.has_room(at, row, 1):
                picture.write(at, row, mark, colour, bold=True)
        return
    x, width = _side(box.x, box.width, across)
    y, height = _side(2 * box.y, 2 * box.height, down)
    if box.height == 2 and role == "fear":  # text fills the tile, so the bar goes on the trap's side
        x, y = x + across, y + down
    picture.fill(x, y, width, height, colour)


def draw_frame(picture: Picture, box: Box, role: str, palette: Palette) -> None:
    """Its four corners, so that what is inside can still be read."""
    x, y, width, height = box
    colour = palette.colours[role]
    if not palette.has_pixels or height == 1:
        for at, bracket in ((x, "["), (x + width - 1, "]")):
            picture.write(at, y + (height - 1) // 2, bracket, paper=colour, bold=True)
        return
    arm = max(2, width // 4) if width > 4 else 1
    for left in (x, x + width - 1):
        for top in (2 * y, 2 * (y + height) - 1):
            picture.fill(left if left == x else left + 1 - arm, top, arm, 1, colour)
            picture.fill(left, top if top == 2 * y else top + 1 - arm, 1, arm, colour)


def draw_footprints(picture: Picture, box: Box, share: float, palette: Palette) -> None:
    """More of them where it has been more. Each has its own place, so they come and go without flickering."""
    if not palette.has_pixels or box.height == 1:
        if picture.has_room(box.x + box.width - 1, box.y + box.height - 1, 1):
            picture.write(box.x + box.width - 1, box.y + box.height - 1, ".:*#"[min(int(4 * share), 3)])
        return
    count, row = round(share * (box.width // 2)), box.y + (2 if box.height == 3 else 0)
    colour = palette.blend(
        picture.colour_at(box.x + box.width // 2 + 1, 2 * row),
        WHITE,
        (0.6 if share > 0.5 else 0.35) if palette.can_blend and palette.is_dark else 1,
    )
    for step in range(count):
        x = box.x + box.width // 2 + 1 - count + 2 * step
        y = 2 * row + (step % 2 if box.height != 3 else 0)  # left foot, right foot
        if picture.has_room(x, row, 1):
            picture.fill(x, y, 1, 1, colour)


def draw_burst(picture: Picture, box: Box, burst: Burst, palette: Palette) -> None:
    """Sparks that fly up and fall back, and the reward of a fall rising from the spot."""
    fell, age = burst.transition.fell, burst.age
    roles = ("flame", "lava", "route") if fell else ("route", "eye", "updated", "good", "fear")
    reach = max(box.width, 4)
    for spark in range(2 * min(reach, 12)):
        sideways, lift = spark * _GOLDEN % 1 * 2 - 1, 0.6 + spark * 0.7549 % 1
        x = box.x + box.width // 2 + round(sideways * reach * age * (0.9 if fell else 1.8))
        y = 2 * box.y + box.height * fell + round(reach * (2.6 * age**2 - 3.4 * lift * age) * (0.6 if fell else 1))
        colour: RGB = palette.colours[roles[spark % len(roles)]]
        if age > 0.55 + 0.3 * lift:
            continue
        if palette.has_pixels:
            picture.fill(x, y, 1, 1, colour)
        elif picture.has_room(x, y // 2, 1):
            picture.write(x, y // 2, "'" if fell else "*", colour)
    if fell and burst.transition.reward and box.height > 1:
        text = f" {number(burst.transition.reward)} "
        x, row = box.x + (box.width - len(text) + 1) // 2, box.y - 1 - int(age * box.height)
        picture.write(min(max(x, 0), picture.width - len(text)), row, text, paper=palette.colours["fear"], bold=True)


def _side(start: int, length: int, towards: int) -> tuple[int, int]:
    """Where a bar begins along one axis, and its length: at one end, or down the middle."""
    inset = 1 if length < 10 else 2
    return (start + inset, length - 2 * inset) if not towards else (start if towards < 0 else start + length - 1, 1)


def pixels_along(corners: Sequence[Pixel]) -> list[Pixel]:
    pixels = list(corners[:1])
    for (x, y), (end_x, end_y) in pairwise(corners):
        across, down, gone_across, gone_down = abs(end_x - x), abs(end_y - y), 0, 0
        for _ in range(across + down):
            if (gone_across + 0.5) * down < (gone_down + 0.5) * across:
                x, gone_across = x + (1 if end_x > x else -1), gone_across + 1
            else:
                y, gone_down = y + (1 if end_y > y else -1), gone_down + 1
            pixels.append((x, y))
    return pixels


def _turns(pixels: list[Pixel]) -> list[Pixel]:
    """The ends, and the pixels where the line changes direction."""
    steps = [(after[0] - before[0], after[1] - before[1]) for before, after in pairwise(pixels)]
    turns = (pixel for pixel, (came, goes) in zip(pixels[1:], pairwise(steps), strict=False) if came != goes)
    return [*pixels[:1], *turns, *pixels[-1:]]

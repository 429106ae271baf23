"""One cell of the grid, drawn at any size."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rich.segment import Segment

from cliff_tui.app.drawing.palette import RGB, Palette, stands_out, style
from cliff_tui.app.drawing.pen import by_column
from cliff_tui.worlds.moves import USUAL_MOVES, Move

_CROSS_WIDTH = 11


class CellSize(NamedTuple):
    """The room for one cell, with the gap that parts it from its neighbours."""

    width: int
    height: int
    has_seam: bool  # its top row is half gap, half cell

    @property
    def inner_width(self) -> int:
        return self.width - (self.width > 2)

    @property
    def inner_height(self) -> int:
        return self.height - self.has_seam


class CellStyle(NamedTuple):
    background: RGB
    centre: str = ""
    badge: str = ""  # one character in the corner, which says what the colour says
    below: str = ""
    colour: RGB | None = None  # of the fill if it has one, and otherwise of the centre
    bold: bool = False
    fill: str = " "
    q_values: tuple[str, ...] = ()  # by action
    cross: tuple[Move, ...] = ()  # if given, each Q-value stands on its move's side of the centre, not in a list
    best_action: int = -1
    stripe: RGB | None = None  # a band along its top, or all of a cell too low for one


def fits_in_cross(moves: Sequence[Move], size: CellSize) -> bool:
    return size.inner_width >= _CROSS_WIDTH and all(move in USUAL_MOVES for move in moves)


@lru_cache(maxsize=8192)
def draw_tile(cell: CellStyle, size: CellSize, palette: Palette) -> tuple[tuple[Segment, ...], ...]:
    width, height = size.inner_width, size.inner_height
    if cell.stripe and not size.has_seam and not cell.q_values:
        cell = cell._replace(background=cell.stripe, colour=None)
    background, colour = cell.background, cell.colour
    plain = texture = palette.on(background, cell.bold)
    strong = palette.on(background, cell.bold or bool(cell.q_values or colour))
    if colour and cell.fill != " ":
        texture = style(palette.blend(background, colour, 0.5), background)
    elif colour and stands_out(colour, background):
        strong = style(colour, background, True)
    chars = [[(cell.fill, texture)] * width for _ in range(height)]

    def put(row: int, text: str, is_strong: bool, align: float = 0.5) -> None:
        columns = by_column(text)[-width:]
        start = int((width - len(columns)) * align + (0.5 if width < 3 else 0))
        chars[row][start : start + len(columns)] = [(char, strong if is_strong else plain) for char in columns]

    middle = (height - 1) // 2
    if cell.cross:
        put(middle, cell.centre[-1:], True)
        for action, (text, move) in enumerate(zip(cell.q_values, cell.cross, strict=True)):
            down, across = move.direction or (0, 0)
            put(middle + down, text, action == cell.best_action, align=(across + 1) / 2)
    elif cell.q_values:
        for action, text in enumerate(cell.q_values):
            put(action + (height - len(cell.q_values)) // 2, text, action == cell.best_action, align=1)
    else:
        put(middle, cell.centre, True)
        if cell.below and height > 1:
            put(middle + 1, cell.below, False)
    if cell.badge and chars[0][0][0] in (" ", cell.fill):
        chars[0][0] = (cell.badge, palette.on(background, True))

    gap = [Segment(" " * (size.width - width), palette.text("text"))] if size.width > width else []
    rows = tuple((*Segment.simplify(Segment(*char) for char in row), *gap) for row in chars)
    if not size.has_seam:
        return rows
    edge = ("=" if cell.stripe else " ") if palette.ascii else "▄"
    return ((Segment(edge * width, style(cell.stripe or background, palette.background)), *gap), *rows)

"""One cell of the grid, drawn at any size."""

from functools import lru_cache
from typing import NamedTuple

from rich.segment import Segment

from cliff_tui.app.draw.palette import RGB, Palette, stands_out, style

CROSS_WIDTH = 11  # from this width, four Q-values stand in a cross rather than a column


class Size(NamedTuple):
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


class Look(NamedTuple):
    paper: RGB
    centre: str = ""
    badge: str = ""  # one character that says in shape what the colour says
    below: str = ""
    ink: RGB | None = None  # of the fill if it has one, else of the centre
    bold: bool = False
    fill: str = " "
    quad: tuple[str, ...] = ()  # up, down, left and right
    best: int = -1  # which of `quad` stands out
    crest: RGB | None = None  # a band along its top, or all of a cell too low for one


@lru_cache(maxsize=8192)
def draw_tile(look: Look, size: Size, palette: Palette) -> tuple[tuple[Segment, ...], ...]:
    width, height = size.inner_width, size.inner_height
    if look.crest and not size.has_seam and not look.quad:
        look = look._replace(paper=look.crest, ink=None)
    plain = palette.on(look.paper, look.bold)
    strong = palette.on(look.paper, look.bold or bool(look.quad or look.ink))
    if look.ink and look.fill == " " and stands_out(look.ink, look.paper):
        strong = style(look.ink, look.paper, True)
    texture = style(palette.blend(look.paper, look.ink, 0.5), look.paper) if look.ink and look.fill != " " else plain
    cells = [[(look.fill, texture)] * width for _ in range(height)]

    def put(row: int, text: str, is_strong: bool, align: float = 0.5) -> None:
        text = text[-width:] if text else ""
        start = int((width - len(text)) * align + 0.5 * (width < 3))
        cells[row][start : start + len(text)] = [(char, strong if is_strong else plain) for char in text]

    if look.quad and width >= CROSS_WIDTH:
        middle = (height - 1) // 2
        spots = ((max(middle - 1, 0), 0.5), (middle + 1, 0.5), (middle, 0.0), (middle, 1.0))
        put(middle, look.centre[-1:], True)
        for action, (text, (row, align)) in enumerate(zip(look.quad, spots, strict=True)):
            put(row, text, action == look.best, align)
    elif look.quad:
        for action, text in enumerate(look.quad):
            put(action + (height - 4) // 2, text, action == look.best, 1.0)
    else:
        has_below = bool(look.below) and height > 1
        middle = (height - has_below) // 2 if height > 2 else 0
        middle = min(middle, height - 1 - has_below) if has_below else (height - 1) // 2
        put(middle, look.centre, True)
        if has_below:
            put(middle + 1, look.below, False)
    if look.badge and cells[0][0][0] in (" ", look.fill):
        cells[0][0] = (look.badge, palette.on(look.paper, True))

    blank = palette.text("text")
    gap = [Segment(" " * (size.width - width), blank)] if size.width > width else []
    rows = [(*Segment.simplify(Segment(*cell) for cell in row), *gap) for row in cells]
    edge = ("=" if look.crest else " ") if palette.ascii else "▄"
    seam = Segment(edge * width, style(look.crest or look.paper, palette.paper))
    return ((seam, *gap),) * size.has_seam + tuple(rows)

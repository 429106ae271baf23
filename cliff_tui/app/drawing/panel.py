"""The one kind of widget that the modes are built from."""

from collections.abc import Sequence
from typing import ClassVar, Generic, NamedTuple, TypeVar

from rich.cells import cell_len
from textual.filter import ANSIToTruecolor, LineFilter
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from cliff_tui.app.drawing.pen import Line, Pen
from cliff_tui.app.drawing.symbols import symbols_for
from cliff_tui.app.drawing.themed import ThemedApp
from cliff_tui.words import shortened

State = TypeVar("State")


class Drawing(NamedTuple):
    lines: list[Line]
    title: str = ""
    note: str = ""  # goes beside the title or, failing that, on a last line that is spare


class Canvas(Widget):
    """Shows the lines that it is given, wherever its screen puts it."""

    ALLOW_SELECT = False
    app: ThemedApp

    def __init__(self) -> None:
        super().__init__()
        self.place = Region()  # empty while it is hidden
        self.display = False
        self._lines: list[Line] = []
        self._strips: list[Strip] = []

    @property
    def pen(self) -> Pen:
        return Pen(self.app.palette, *self.place.size)

    def move_to(self, place: Region) -> None:
        if place != self.place:
            self.place, self.display, self._lines = place, bool(place), []
            self.styles.offset, (self.styles.width, self.styles.height) = place.offset, place.size

    def show(self, drawing: Drawing) -> None:
        self._show_lines(drawing.lines)

    def _show_lines(self, lines: list[Line]) -> None:
        """Only the lines that changed are repainted."""
        (width, height), blank = self.place.size, self.pen(" ")
        lines = [line or [blank] for line in lines[:height]] + [[blank]] * (height - len(lines))
        changed = [y for y, line in enumerate(lines) if y >= len(self._lines) or line != self._lines[y]]
        self._lines, self._strips = lines, (self._strips + [Strip([])] * height)[:height]
        for y in changed:
            self._strips[y] = Strip(lines[y]).adjust_cell_length(width, blank.style)
        if changed:
            self.refresh(*(Region(0, y, width, 1) for y in changed))

    def get_line_filters(self) -> Sequence[LineFilter]:
        # The palette has no ANSI colours to convert, and that filter costs a tenth of a frame.
        return [each for each in super().get_line_filters() if not isinstance(each, ANSIToTruecolor)]

    def render_line(self, y: int) -> Strip:
        return self._strips[y] if y < len(self._strips) else Strip([self.pen(" " * self.place.width)])


class Panel(Canvas, Generic[State]):
    """Its screen asks it to `draw` the mode's state after each key, and in each frame that takes a step."""

    IS_SLOW: ClassVar[bool] = False  # it shows no single step, so at speed ten times a second will do

    def draw(self, pen: Pen, state: State) -> Drawing:
        raise NotImplementedError


class Card(Panel[State]):
    """A panel with a title, a margin and a background of its own."""

    title = ""

    @property
    def pen(self) -> Pen:
        palette = self.app.palette
        paper = palette.colours["card" if palette.has_cards else "background"]
        return Pen(palette, self.place.width - 2, self.place.height - 1, paper)

    def show(self, drawing: Drawing) -> None:
        """An ellipsis says if some lines did not fit."""
        pen, (lines, self.title, note) = self.pen, drawing
        if len(lines) > pen.height > 0:
            more = pen(" …", "dim")
            kept = Strip(lines[pen.height - 1]).crop(0, pen.width - more.cell_length)
            lines = [*lines[: pen.height - 1], [*kept, more]]
        title, note = pen.plain(shortened(self.title, pen.width)), pen.plain(note)
        if cell_len(title) + cell_len(note) + 2 > pen.width:
            spare = pen.height - len(lines)
            if spare and cell_len(note) <= pen.width:
                lines = [*lines, *[Line()] * (spare - 1), [pen(note, "dim")]]
            note = ""
        # Where a card has no colour of its own, a rule parts it from the next.
        rule = " " if pen.palette.has_cards else symbols_for(pen.palette).thin
        gap = (" " if title else "").ljust(pen.width - cell_len(title) - cell_len(note) - bool(note), rule)
        heading = [pen(title, "strong"), pen(f"{gap} {note}" if note else gap, "dim")]
        self._show_lines([[pen(" "), *line] for line in (heading, *lines)])

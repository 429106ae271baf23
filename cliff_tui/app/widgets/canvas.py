"""The one kind of widget that the modes are built from: it shows the lines that it is given."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from textual.content import Content
from textual.filter import ANSIToTruecolor, LineFilter
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from cliff_tui.app.draw.palette import Palette
from cliff_tui.app.draw.text import Line, Pen, shortened

if TYPE_CHECKING:
    from cliff_tui.app.app import CliffApp


class Canvas(Widget):
    ALLOW_SELECT = False

    class Resized(Message):
        """What it shows was laid out for another size."""

    def __init__(self, id: str, classes: str = "panel") -> None:
        super().__init__(id=id, classes=classes)
        self._lines: list[Line] = []
        self._titles, self._width = ("", "", 0), 0

    @property
    def pen(self) -> Pen:
        return Pen(self._palette, *self.size)

    @property
    def _palette(self) -> Palette:
        return cast("CliffApp", self.app).palette

    @property
    def is_shown(self) -> bool:
        return self.display and bool(self.size)

    def show(self, lines: list[Line], title: str = "", subtitle: str = "") -> None:
        """Only the lines that changed are repainted. An ellipsis says if some did not fit."""
        width, height = self.size
        if len(lines) > height > 0:
            pen = self.pen
            more = pen(" …", "dim")
            kept = Strip(lines[height - 1]).crop(0, width - more.cell_length)
            lines = [*lines[: height - 1], [*kept, more]]
        before, self._lines = self._lines, lines + [[]] * (height - len(lines))
        changed = [y for y, line in enumerate(self._lines) if y >= len(before) or line != before[y]]
        if changed:
            self.refresh(*(Region(0, y, width, 1) for y in changed))
        if (title, subtitle, width) != self._titles:
            self._titles, pen = (title, subtitle, width), self.pen
            # As Content, a file's name is never taken for markup.
            self.border_title = Content(pen.spelt(title)) if title else None
            self.border_subtitle = Content(pen.spelt(shortened(subtitle, width - 4))) if subtitle else None

    def get_line_filters(self) -> Sequence[LineFilter]:
        # The palette has no ANSI colours to convert, and that filter costs a tenth of a frame.
        return [each for each in super().get_line_filters() if not isinstance(each, ANSIToTruecolor)]

    def render_lines(self, crop: Region) -> list[Strip]:
        self._width = self.size.width  # too slow to ask for on every line
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        line = self._lines[y] if y < len(self._lines) else []
        return Strip(line).adjust_cell_length(self._width, self._palette.text("text"))

    def on_resize(self) -> None:
        self.post_message(self.Resized())

"""The one kind of widget that the modes are built from."""

from collections.abc import Sequence
from typing import ClassVar, Generic, NamedTuple, TypeVar

from textual.content import Content
from textual.filter import ANSIToTruecolor, LineFilter
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from cliff_tui.app.drawing.pen import Line, Pen
from cliff_tui.app.drawing.themed import ThemedApp
from cliff_tui.words import shortened

State = TypeVar("State")


class Drawing(NamedTuple):
    lines: list[Line]
    title: str = ""
    subtitle: str = ""


class Canvas(Widget):
    """Shows the lines that it is given."""

    ALLOW_SELECT = False
    app: ThemedApp

    class Resized(Message):
        """What it shows was laid out for another size."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._lines: list[Line] = []
        self._titles, self._width = ("", "", 0), 0

    @property
    def pen(self) -> Pen:
        return Pen(self.app.palette, *self.size)

    @property
    def is_shown(self) -> bool:
        return self.display and bool(self.size)

    def show(self, drawing: Drawing) -> None:
        """Only the lines that changed are repainted. An ellipsis says if some did not fit."""
        (lines, title, subtitle), (width, height) = drawing, self.size
        if len(lines) > height > 0:
            more = self.pen(" …", "dim")
            kept = Strip(lines[height - 1]).crop(0, width - more.cell_length)
            lines = [*lines[: height - 1], [*kept, more]]
        before, self._lines = self._lines, lines + [[]] * (height - len(lines))
        changed = [y for y, line in enumerate(self._lines) if y >= len(before) or line != before[y]]
        if changed:
            self.refresh(*(Region(0, y, width, 1) for y in changed))
        if (title, subtitle, width) != self._titles:
            self._titles = title, subtitle, width
            # As Content, a file's name is never taken for markup.
            self.border_title = Content(self.app.plain(title)) if title else None
            self.border_subtitle = Content(self.app.plain(shortened(subtitle, width - 4))) if subtitle else None

    def get_line_filters(self) -> Sequence[LineFilter]:
        # The palette has no ANSI colours to convert, and that filter costs a tenth of a frame.
        return [each for each in super().get_line_filters() if not isinstance(each, ANSIToTruecolor)]

    def render_lines(self, crop: Region) -> list[Strip]:
        self._width = self.size.width  # too slow to ask for on every line
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        line = self._lines[y] if y < len(self._lines) else []
        return Strip(line).adjust_cell_length(self._width, self.app.palette.text("text"))

    def on_resize(self) -> None:
        self.post_message(self.Resized())


class Panel(Canvas, Generic[State]):
    """A titled box. Its screen asks it to `draw` the mode's state after each key, and ten times a second if running."""

    EVERY_FRAME: ClassVar[bool] = False

    def draw(self, pen: Pen, state: State) -> Drawing:
        raise NotImplementedError

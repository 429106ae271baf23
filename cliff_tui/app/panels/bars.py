"""The bar of modes and settings at the top, and the bar of keys at the bottom."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from textual import events

from cliff_tui.app.drawing.panel import Canvas, Drawing
from cliff_tui.app.drawing.pen import Line
from cliff_tui.app.modes import MODES
from cliff_tui.words import shortened


class KeyHint(NamedTuple):
    key: str
    label: str
    action: str


class Bar(Canvas):
    """Parts of its first line run an action when clicked."""

    def __init__(self) -> None:
        super().__init__()
        self._targets: list[tuple[range, str]] = []

    def _add(self, line: Line, segments: Line, action: str) -> None:
        start = Segment.get_line_length(line)
        line += segments
        self._targets.append((range(start, Segment.get_line_length(line)), action))

    def _filled(self, line: Line, right: str = "") -> Line:
        pen, background = self.pen, self.pen.palette.colours["bar"]
        gap = pen.width - Segment.get_line_length(line) - cell_len(right) - 1
        return [*line, pen(f"{' ' * gap}{right} ", "text", background)]

    async def on_click(self, event: events.Click) -> None:
        for span, action in self._targets:
            if event.y == 0 and event.x in span:
                await self.app.run_action(action, self.screen)


class TopBar(Bar):
    def draw(self, mode: str, phrases: Sequence[str]) -> None:
        """The phrases flow on to further lines, so that no setting is ever out of sight."""
        pen, self._targets = self.pen, []
        palette, tabs = pen.palette, Line()
        for number, name in enumerate(MODES, 1):
            label = f"{number} {name.title()}"
            chosen = Segment(f"[{label}]", palette.on(palette.colours["agent"], bold=True))
            tab = chosen if name == mode else pen(f" {label} ", "text", palette.colours["bar"])
            self._add(tabs, [tab], f"app.show('{name}')")
        rows, space, dot = [""], pen.width - Segment.get_line_length(tabs) - 2, pen.plain(" · ")
        for phrase in (pen.plain(shortened(each, pen.width - 4)) for each in phrases):
            joined = f"{rows[-1]}{dot}{phrase}" if rows[-1] else phrase
            if cell_len(joined) <= space:
                rows[-1] = joined
            else:
                rows, space = [*rows, phrase], pen.width - 2
        if self.size.height != len(rows):
            self.styles.height = len(rows)
        lines = [self._filled([] if y else tabs, row) for y, row in enumerate(rows)]
        self.show(Drawing(lines[: max(self.size.height, 1)]))


class KeyBar(Bar):
    def draw(self, hints: Sequence[KeyHint], last: Sequence[KeyHint]) -> None:
        """As many of `hints` as fit before those that must show."""
        pen, self._targets = self.pen, []
        background, line = pen.palette.colours["bar"], Line()

        def parts(hint: KeyHint) -> Line:
            return [pen(f" {hint.key}", "route", background), pen(f" {hint.label} ", "text", background)]

        space = pen.width - sum(Segment.get_line_length(parts(hint)) for hint in last)
        for hint in hints:
            if Segment.get_line_length(line + parts(hint)) > space:
                break
            self._add(line, parts(hint), hint.action)
        line.append(pen(" " * (space - Segment.get_line_length(line)), "text", background))
        for hint in last:
            self._add(line, parts(hint), hint.action)
        self.show(Drawing([line]))

"""The bar of modes and settings at the top, and the bar of keys at the bottom."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.geometry import Region

from cliff_tui.app.drawing.panel import Canvas, Drawing
from cliff_tui.app.drawing.pen import Line
from cliff_tui.app.modes import MODES
from cliff_tui.words import shortened

_ALWAYS_SHOWN = ("arrows", "w", "e", "?", "q")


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
    def draw(self, width: int, mode: str, phrases: Sequence[str]) -> int:
        """Gives its height. The phrases flow on to further lines, so that no setting is ever out of sight."""
        self.move_to(Region(0, 0, width, max(self.place.height, 1)))
        if not width:
            return 0
        pen, self._targets = self.pen, []
        palette, tabs = pen.palette, Line()
        gap = " " if width >= 100 else ""
        labels = {name: f"{number} {name.title()}" for number, name in enumerate(MODES, 1)}
        for name, label in labels.items() if mode in labels else [(mode, mode.title())]:
            chosen = Segment(
                f" {label} " if palette.has_pixels else f"[{label}]", palette.on(palette.colours["route"], bold=True)
            )
            tab = chosen if name == mode else pen(f" {label}{gap}", "text", palette.colours["bar"])
            if name == mode and tabs and not gap:
                tabs.append(pen(" ", "text", palette.colours["bar"]))
            self._add(tabs, [tab], f"app.show('{name}')")
        rows, space, dot = [""], pen.width - Segment.get_line_length(tabs) - 2, pen.plain(" · ")
        for phrase in (pen.plain(shortened(each, pen.width - 4)) for each in phrases):
            joined = f"{rows[-1]}{dot}{phrase}" if rows[-1] else phrase
            if cell_len(joined) <= space:
                rows[-1] = joined
            else:
                rows, space = [*rows, phrase], pen.width - 2
        self.move_to(Region(0, 0, width, len(rows)))
        self.show(Drawing([self._filled([] if y else tabs, row) for y, row in enumerate(rows)]))
        return len(rows)


class KeyBar(Bar):
    def draw(self, hints: Sequence[KeyHint], is_zoomed: bool) -> None:
        """Some keys are always there to be found. Of the others, as many as fit, the earliest first."""
        pen, self._targets, line = self.pen, [], Line()

        def parts(hint: KeyHint) -> Line:
            return [pen(f" {hint.key}", "accent"), pen(f" {hint.label} ")]

        always = (*_ALWAYS_SHOWN, "z") if is_zoomed else _ALWAYS_SHOWN
        shown = [hint for hint in hints if hint.key in always]
        spare = pen.width + 1 - sum(Segment.get_line_length(parts(hint)) for hint in shown)
        for hint in (hint for hint in hints if hint.key not in always):
            if (needed := Segment.get_line_length(parts(hint))) > spare:
                break
            shown, spare = [*shown, hint], spare - needed
        for hint in (hint for hint in hints if hint in shown):
            line += [pen(" " * max(spare - 1, 0))] if hint.key == "?" else []
            self._add(line, parts(hint), hint.action)
        self.show(Drawing([line]))

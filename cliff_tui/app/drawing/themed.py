"""The part of the app that widgets and dialogs may use: its colours, its ASCII setting, and its messages."""

import textwrap
from collections.abc import Sequence
from pathlib import PurePath

from textual.app import App
from textual.color import Color
from textual.filter import LineFilter
from textual.theme import Theme

from cliff_tui.app.drawing.ascii import AsciiFilter
from cliff_tui.app.drawing.palette import Depth, Palette
from cliff_tui.words import to_ascii


class ThemedApp(App[None]):
    def __init__(self, ascii: bool, is_dark: bool, stylesheet: PurePath) -> None:
        self._ascii_filters = [AsciiFilter()] if ascii else []
        super().__init__(css_path=stylesheet)
        # Assigning to `theme` would parse every stylesheet again before the first frame.
        self.set_reactive(ThemedApp.theme, self._new_theme(is_dark))
        self.stylesheet.set_variables(self.get_css_variables())

    @property
    def is_taking_a_key(self) -> bool:
        return self.message_queue_size > 0

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._ascii_filters]

    def plain(self, text: str) -> str:
        """In ASCII, if that was asked for."""
        return to_ascii(text) if self.palette.ascii else text

    def say(self, message: str, is_error: bool = False) -> None:
        self.clear_notifications()
        seconds = 4 + len(message) / 20 if is_error else 2 + len(message) / 30
        # Textual loses the last word of a message that is only just too long for one line.
        wrapped = textwrap.fill(self.plain(message), max(self.size.width - 16, 20), break_on_hyphens=False)
        self.notify(wrapped, severity="error" if is_error else "information", timeout=seconds, markup=False)

    def action_switch_theme(self) -> None:
        self.theme = self._new_theme(not self.palette.is_dark)

    def _new_theme(self, is_dark: bool) -> str:
        """Dialogs take their colours from Textual's theme, so that is made from the palette."""
        depths: dict[str | None, Depth] = {"truecolor": "truecolor", "256": "256"}
        depth = depths.get(self.console.color_system, "standard")
        self.palette = Palette(is_dark, depth, bool(self._ascii_filters), has_colour=not self.no_color)
        colours = {role: Color(*colour).hex for role, colour in self.palette.colours.items()}
        name = "cliff-dark" if is_dark else "cliff-light"
        self.register_theme(
            Theme(
                name,
                primary=colours["accent"],
                error=colours["bad"],
                success=colours["good"],
                foreground=colours["text"],
                background=colours["background"],
                surface=colours["card"],
                panel=colours["bar"],
                dark=is_dark,
            )
        )
        return name

"""The part of the app that widgets and dialogs may use: its colours, its ASCII setting, and its messages."""

from collections.abc import Sequence
from pathlib import PurePath

from textual.app import App
from textual.color import Color
from textual.filter import LineFilter

from cliff_tui.app.drawing.ascii import AsciiFilter
from cliff_tui.app.drawing.palette import Palette
from cliff_tui.words import to_ascii


class ThemedApp(App[None]):
    def __init__(self, ascii: bool, stylesheets: list[str | PurePath]) -> None:
        self._ascii_filters = [AsciiFilter()] if ascii else []
        super().__init__(css_path=stylesheets)
        self.palette = self._new_palette()

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._ascii_filters]

    def plain(self, text: str) -> str:
        """In ASCII, if that was asked for."""
        return to_ascii(text) if self.palette.ascii else text

    def say(self, message: str, is_error: bool = False) -> None:
        self.clear_notifications()
        seconds = 4 + len(message) / 20 if is_error else 2 + len(message) / 30
        self.notify(self.plain(message), severity="error" if is_error else "information", timeout=seconds, markup=False)

    def action_switch_theme(self) -> None:
        self.theme = "textual-light" if self.current_theme.dark else "textual-dark"
        self.palette = self._new_palette()

    def _new_palette(self) -> Palette:
        variables = self.get_css_variables()
        background, foreground = (Color.parse(variables[name]).rgb for name in ("background", "foreground"))
        return Palette(background, foreground, self.console.color_system or "", ascii=bool(self._ascii_filters))

"""The Textual application: it holds the session, and switches between the modes' screens."""

import asyncio
import gc
import importlib
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, ClassVar

from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.color import Color
from textual.filter import LineFilter
from textual.screen import Screen

from cliff_tui.app.ascii import AsciiFilter
from cliff_tui.app.draw.palette import Palette
from cliff_tui.app.screens.base import ModeScreen
from cliff_tui.app.session import Session
from cliff_tui.app.widgets.bars import MODES
from cliff_tui.words import listed, to_ascii

INTERRUPTED = 130


def _screen(mode: str) -> Screen[Any]:
    """Each is imported when first shown, so that the first frame waits for one."""
    screen: Screen[Any] = getattr(importlib.import_module(f"cliff_tui.app.screens.{mode}"), f"{mode.title()}Screen")()
    return screen


class CliffApp(App[None]):
    TITLE = "cliff-tui"
    CSS_PATH = "app.tcss"
    MODES: ClassVar[dict[str, str | Callable[[], Screen[Any]]]] = {mode: partial(_screen, mode) for mode in MODES}
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", f"quit({INTERRUPTED})", show=False, priority=True)]

    def __init__(self, session: Session, mode: str = "train") -> None:
        self.session, self.DEFAULT_MODE = session, mode  # type: ignore[misc]
        self._ascii = [AsciiFilter()] if session.ascii else []
        super().__init__()
        self.palette = self._mix_palette()

    def on_ready(self) -> None:
        # What start-up made is there for good, and scanning it again would stall a frame.
        gc.freeze()
        gc.set_threshold(2000)

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._ascii]

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for key in screen.usable_keys() if isinstance(screen, ModeScreen) else ():
            yield SystemCommand(
                self.spelt(key.help), self.spelt(key.shown), partial(self.run_action, key.action, screen)
            )

    def spelt(self, text: str) -> str:
        return to_ascii(text) if self.session.ascii else text

    def say(self, message: str, is_error: bool = False) -> None:
        self.clear_notifications()
        severity, seconds = ("error", 4 + len(message) / 20) if is_error else ("information", 2 + len(message) / 30)
        self.notify(self.spelt(message), severity=severity, timeout=seconds, markup=False)  # type: ignore[arg-type]

    def stop_soon(self, status: int) -> None:
        """Safe in a signal handler: the terminal is restored on the way out."""
        asyncio.get_running_loop().call_soon_threadsafe(partial(self.exit, return_code=status))

    def action_show(self, mode: str) -> None:
        self.clear_notifications()
        self.switch_mode(mode)

    def action_switch_theme(self) -> None:
        self.theme = "textual-light" if self.current_theme.dark else "textual-dark"
        self.palette = self._mix_palette()

    async def action_quit(self, status: int = 0) -> None:
        from cliff_tui.app.dialogs.confirm import Confirm
        from cliff_tui.app.dialogs.saving import offer_to_save_world

        unsaved = self.session.unsaved_edits
        if not unsaved or (isinstance(self.screen, Confirm) and self.screen.yes == "quit"):
            self.exit(return_code=status)
            return
        question = f"Your edits to {listed([editing.draft.name for editing in unsaved])} are not saved."
        save = partial(offer_to_save_world, self, unsaved[0])
        self.push_screen(Confirm(question, "quit", lambda: self.exit(return_code=status), save))

    def _mix_palette(self) -> Palette:
        variables = self.get_css_variables()
        paper, ink = (Color.parse(variables[name]).rgb for name in ("background", "foreground"))
        return Palette(paper, ink, self.console.color_system or "", self.session.ascii)

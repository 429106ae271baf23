"""What all dialogs share: a titled box, escape to close, and a refusal shown in place so that nothing typed is lost."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Static

from cliff_tui.app.drawing.themed import ThemedApp
from cliff_tui.errors import CliffError


class Dialog(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "close")]
    CSS_PATH = Path(__file__).with_name("style.tcss")
    SCROLLS = False
    app: ThemedApp

    def __init__(self, heading: str, keys: str) -> None:
        super().__init__()
        self._heading, self._keys = heading, keys

    def plain(self, text: str) -> Content:
        """As Content, a file's name is never taken for markup."""
        return Content(self.app.plain(text))

    def compose_box(self) -> Iterable[Widget]:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with VerticalScroll(id="box", can_focus=self.SCROLLS) as box:
            box.border_title, box.border_subtitle = self.plain(self._heading), self.plain(self._keys)
            yield from self.compose_box()
            problem = Static(id="problem")
            problem.display = False
            yield problem

    def attempt(self, action: Callable[[], object]) -> None:
        """Close if the action succeeds, and show any message that it returns."""
        if not self.is_active:
            return
        try:
            message = action()
        except CliffError as error:
            self.complain(str(error))
            return
        if isinstance(message, str):
            self.app.say(message)
        self.action_close()

    def complain(self, message: str) -> None:
        problem = self.query_one("#problem", Static)
        problem.update(self.plain(message))
        problem.display = bool(message)
        self.call_after_refresh(problem.scroll_visible, animate=False)

    def action_close(self) -> None:
        if self.is_active:
            self.dismiss()

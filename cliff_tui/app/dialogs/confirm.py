"""A question whose answer is yes only if the user presses y."""

from collections.abc import Callable, Iterable
from typing import ClassVar

from textual.binding import BindingType
from textual.widget import Widget
from textual.widgets import Static

from cliff_tui.app.dialogs.base import Dialog


class Confirm(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [("y,Y", "agree"), ("n,N", "close")]

    def __init__(self, question: str, yes: str, action: Callable[[], None]) -> None:
        super().__init__("Are you sure?", f"y: {yes} · n: go back")
        self.yes, self._question, self._action = yes, question, action

    def compose_box(self) -> Iterable[Widget]:
        yield Static(self.plain(self._question))

    def action_agree(self) -> None:
        if self.is_active:
            self.dismiss()
            self._action()

"""A question whose answer is yes only if the user presses y."""

from collections.abc import Callable, Iterable
from typing import ClassVar

from textual.binding import BindingType
from textual.widget import Widget
from textual.widgets import Static

from cliff_tui.app.dialogs.base import Dialog


class Confirm(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [("y,Y", "answer('yes')"), ("s,S", "answer('save')"), ("n,N", "close")]

    def __init__(
        self, question: str, yes: str, action: Callable[[], None], save: Callable[[], None] | None = None
    ) -> None:
        super().__init__("Are you sure?", f"{'s: save them · ' if save else ''}y: {yes} · n: go back")
        self.yes, self._question, self._answers = yes, question, {"yes": action, "save": save}

    def compose_box(self) -> Iterable[Widget]:
        yield Static(self.plain(self._question))

    def action_answer(self, answer: str) -> None:
        action = self._answers[answer]
        if action and self.is_active:
            self.dismiss()
            action()

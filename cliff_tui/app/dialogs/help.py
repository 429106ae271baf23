"""Explains the screen in front of the user, and lists its keys."""

import tomllib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import ClassVar

from textual.binding import BindingType
from textual.containers import Horizontal
from textual.widget import Widget
from textual.widgets import Static

from cliff_tui.app.dialogs.base import Dialog
from cliff_tui.app.draw.looks import ASCII, UNICODE
from cliff_tui.app.screens.keys import Key
from cliff_tui.app.session import Session


class Help(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [("question_mark,q,enter", "close")]
    SCROLLS = True

    def __init__(self, mode: str, session: Session, keys: Sequence[Key]) -> None:
        super().__init__(f"Help: {mode}", "↑ ↓ scroll · esc: close")
        setup = session.watching.reading.setup if mode == "Watch" and session.watching else session.setup
        texts = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
        groups = ["grid" if setup.world.is_grid else "rooms", *texts[mode]["groups"]]
        rows = [row for terms in (*map(texts["terms"].get, groups), texts[mode]["terms"]) for row in terms.items()]
        marks = (ASCII if session.ascii else UNICODE)._asdict()
        self._introduction = texts[mode]["introduction"]
        self._rows = [(term.format(**marks), meaning.format(**marks)) for term, meaning in rows]
        self._key_rows = [(key.shown, key.help) for key in keys] + [("ctrl+p", "Find any of these by name")]

    def compose_box(self) -> Iterable[Widget]:
        yield Static(self.plain(f"{self._introduction}\n"))
        for term, meaning in [*self._rows, ("", ""), *self._key_rows]:
            term_shown = Static(self.plain(term), classes="term")
            yield Horizontal(term_shown, Static(self.plain(meaning), classes="meaning"), classes="entry")

"""Explains the screen in front of the user, and lists its keys."""

import tomllib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, ClassVar

from textual.binding import BindingType
from textual.containers import Horizontal
from textual.widget import Widget
from textual.widgets import Static

from cliff_tui.app.board.board import renderer_for
from cliff_tui.app.dialogs.base import Dialog
from cliff_tui.app.drawing.symbols import symbols_for
from cliff_tui.app.keys import Key
from cliff_tui.worlds.moves import USUAL_MOVES
from cliff_tui.worlds.world import World


class Help(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [("question_mark,q,enter", "close")]
    SCROLLS = True

    def __init__(self, mode_texts: Path, world: World, keys: Sequence[Key[Any]], about: str) -> None:
        mode, shared = (
            tomllib.loads(path.read_text("utf-8")) for path in (mode_texts, Path(__file__).with_suffix(".toml"))
        )
        super().__init__(f"Help: {mode['title']}", "↑ ↓ scroll · esc: close")
        groups = [shared[name] for name in (renderer_for(world.definition).HELP, *mode["groups"])]
        symbols, moves = symbols_for(self.app.palette), world.moves if world.has_directions else USUAL_MOVES
        names = symbols._asdict() | {"arrows": "".join(symbols.arrow(move, heavy=True) for move in moves)}
        self._introduction = "\n\n".join(filter(None, [mode["introduction"], about]))
        terms = [row for group in (*groups, mode["terms"]) for row in group.items()]
        self._rows = [(term.format(**names), meaning.format(**names)) for term, meaning in terms]
        self._key_rows = [(key.shown, key.help) for key in keys] + [("ctrl+p", "Find any of these by name")]

    def compose_box(self) -> Iterable[Widget]:
        yield Static(self.plain(f"{self._introduction}\n"))
        for term, meaning in [*self._rows, ("", ""), *self._key_rows]:
            term_shown = Static(self.plain(term), classes="term")
            yield Horizontal(term_shown, Static(self.plain(meaning), classes="meaning"), classes="entry")

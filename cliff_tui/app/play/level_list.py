"""The list of levels, with their stars and records."""

from collections.abc import Iterable
from typing import ClassVar

from textual.binding import BindingType
from textual.widget import Widget
from textual.widgets import OptionList, Static

from cliff_tui.app.dialogs.base import Dialog
from cliff_tui.app.dialogs.confirm import Confirm
from cliff_tui.app.play.levels import LEVELS, MOST_STARS, show_stars
from cliff_tui.app.play.playing import Playing
from cliff_tui.words import printable, shortened


class LevelList(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        *((str(index + 1), f"open({index})") for index in range(len(LEVELS) + 1)),
        ("x", "clear"),
        ("m,q", "close"),
    ]

    def __init__(self, playing: Playing) -> None:
        super().__init__("Levels", "↑ ↓ enter, or a digit: play · x: clear the scores · esc: cancel")
        self._playing = playing
        playing.scores.refresh()

    def compose_box(self) -> Iterable[Widget]:
        playing, rows, n_stars = self._playing, [], 0
        for place, level in enumerate(LEVELS.values(), 1):
            stars, score = playing.scores.best(level) or (0, None)
            rows.append(f"{place} {show_stars(stars)} {level.name:<8}{level.idea:<44}{level.describe_score(score):>14}")
            n_stars += stars
        if playing.own_world:
            rows.append(f"{len(rows) + 1}     Train's world: {shortened(printable(playing.own_world.world.name), 50)}")
        choices, levels = OptionList(*map(self.plain, rows)), list(LEVELS.values())
        choices.highlighted = levels.index(playing.game.level) if playing.game.level in levels else len(levels)
        yield choices
        unsaved = "" if playing.scores.is_saving else " Some could not be saved, and last only until you quit."
        yield Static(self.plain(f"\nYou have {n_stars} of {MOST_STARS * len(LEVELS)} stars.{unsaved}"))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_open(event.option_index)

    def action_open(self, index: int) -> None:
        if index < len(LEVELS):
            self.attempt(lambda: self._playing.open_level(list(LEVELS)[index]))
        elif self._playing.own_world:
            self.attempt(self._playing.open_trains_world)

    def action_clear(self) -> None:
        def clear() -> str:
            self._playing.scores.clear()
            return "Your stars and records are cleared."

        if self.is_active:
            question = "This clears the stars and records of every level, and cannot be undone."
            self.app.push_screen(Confirm(question, "clear them", lambda: self.attempt(clear)))

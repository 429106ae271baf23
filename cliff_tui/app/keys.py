"""Each screen's keys are one table, from which come its bindings, its footer, its help and the command palette."""

from collections.abc import Callable
from operator import methodcaller
from typing import Any, Generic, NamedTuple, TypeVar

from cliff_tui.app.modes import MODES
from cliff_tui.worlds.grid import Grid
from cliff_tui.worlds.moves import DIRECTIONS

State = TypeVar("State")

_SHOWN = {"up": "↑ k", "down": "↓ j", "left": "← h", "right": "→ l", "plus": "+", "minus": "-", "question_mark": "?"}
_SHOWN |= {"left_square_bracket": "[", "right_square_bracket": "]"}
_IN_FOOTER = {"↑ k": "arrows", "+": "+ -", "[": "[ ]"}  # one entry stands for several keys


class Key(NamedTuple, Generic[State]):
    names: str  # as Textual has them, with commas between
    label: str  # for the footer; empty keeps it out
    help: str  # empty keeps it out of the help and the palette
    # A function of the mode's state, which may return a message to show or a dialog to open; or a Textual action.
    action: Callable[[State], object] | str
    works: Callable[[State], object] = lambda state: True

    @property
    def shown(self) -> str:
        first = self.names.partition(",")[0]
        return _SHOWN.get(first, first)

    @property
    def in_footer(self) -> str:
        return _IN_FOOTER.get(self.shown, self.shown)


def arrow_keys(label: str, help: str) -> list[Key[Any]]:
    """Each calls the state's `steer` with its direction."""
    return [
        Key(f"{way},{letter}", label if way == "up" else "", help.format(way), methodcaller("steer", way))
        for way, letter in {"up": "k", "down": "j", "left": "h", "right": "l"}.items()
    ]


def other_move_keys(can_move: Callable[[Any], bool] = lambda state: True) -> list[Key[Any]]:
    """For the diagonals and for staying put, in a world that has them. They lie as on a numeric keypad."""

    def key(name: str, move: str) -> Key[Any]:
        def works(state: Any) -> bool:
            return can_move(state) and DIRECTIONS[move] in state.world.moves

        return Key(name, move.capitalize(), f"Make the move '{move}'", methodcaller("steer", move), works)

    moves = {"home": "up-left", "pageup": "up-right", "end": "down-left", "pagedown": "down-right", "0": "stay"}
    return [key(name, move) for name, move in moves.items()]


RUN: Key[Any] = Key("space", "Pause", "Run or pause", lambda state: state.toggle())
FASTER: Key[Any] = Key("plus,equals_sign", "Speed", "Faster", lambda state: state.shift_speed(1))
SLOWER: Key[Any] = Key("minus,underscore", "", "Slower", lambda state: state.shift_speed(-1))
TRAIN: Key[Any] = Key(
    "t",
    "Train",
    "Train many episodes at once: as many as the parameter 'episodes' says",
    lambda state: state.train_at_once(),
)
VIEW: Key[Any] = Key("v", "View", "Next view of the world", "view")
ZOOM: Key[Any] = Key("z", "Zoom", "Show the board alone, as large as it goes, or bring the panels back", "zoom")
LESS_EXPLORING: Key[Any] = Key(
    "left_square_bracket",
    "ε",
    "Lower ε: fewer random moves",
    lambda state: state.shift_epsilon(-1),
    works=lambda state: state.explores,
)
MORE_EXPLORING: Key[Any] = Key(
    "right_square_bracket",
    "",
    "Raise ε: more random moves",
    lambda state: state.shift_epsilon(1),
    works=lambda state: state.explores,
)
WORLD: Key[Any] = Key("w", "World", "Choose a world", "app.world")
EDIT: Key[Any] = Key(
    "e", "Edit", "Edit the world", "app.edit", works=lambda state: isinstance(state.world.definition, Grid)
)
MODE_KEYS: list[Key[Any]] = [
    Key(str(number), "", f"Go to {mode.title()}", f"app.show('{mode}')") for number, mode in enumerate(MODES, 1)
]
ALWAYS: list[Key[Any]] = [
    Key("d", "", "Switch between dark and light", "app.switch_theme"),
    Key("question_mark", "Help", "Explain this screen", "help"),
    Key("q", "Quit", "Quit", "app.quit"),
]

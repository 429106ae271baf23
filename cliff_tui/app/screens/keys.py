"""Each screen's keys are one table, from which come its bindings, its footer, its help and the command palette."""

from collections.abc import Sequence
from typing import NamedTuple

from textual.binding import Binding, BindingType


class Key(NamedTuple):
    keys: str
    shown: str
    action: str
    label: str  # for the footer; empty keeps it out
    help: str

    @property
    def verb(self) -> str:
        return self.action.partition("(")[0]


def bindings(keys: Sequence[Key]) -> list[BindingType]:
    return [Binding(key.keys, key.action, key.help, show=False) for key in keys]


def arrow_keys(label: str, help: str) -> list[Key]:
    ways = (("up,k", "↑ k", "up"), ("down,j", "↓ j", "down"), ("left,h", "← h", "left"), ("right,l", "→ l", "right"))
    return [
        Key(keys, shown, f"arrow({action})", label * (action == 0), help.format(way))
        for action, (keys, shown, way) in enumerate(ways)
    ]


# In the footer, one entry stands for each of these families.
FAMILIES = {"arrow": "arrows", "speed": "+ -"}

RUN = Key("space", "space", "run", "Pause", "Run or pause")
FASTER = Key("plus,equals_sign", "+", "speed(1)", "Speed", "Faster")
SLOWER = Key("minus,underscore", "-", "speed(-1)", "", "Slower")
VIEW = Key("v", "v", "view", "View", "Next view of the world")
WORLD = Key("w", "w", "world", "World", "Choose a world")
EDIT = Key("e", "e", "edit", "Edit", "Edit the world")
SAVE = Key("s", "s", "save", "Save", "Save the table")
MODE_KEYS = [
    Key(str(place), str(place), f"app.show('{mode.lower()}')", "", f"Go to {mode}")
    for place, mode in enumerate(("Train", "Play", "Watch", "Race"), 1)
]
ALWAYS = [
    Key("d", "d", "theme", "", "Switch between dark and light"),
    Key("question_mark", "?", "help", "Help", "Explain this screen"),
    Key("q", "q", "app.quit", "Quit", "Quit"),
]

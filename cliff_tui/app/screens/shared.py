"""Things that the user can do from more than one mode."""

import re
from collections.abc import Collection
from pathlib import Path

import numpy as np

from cliff_tui.app.screens.base import ModeScreen
from cliff_tui.learning.settings import SPECS
from cliff_tui.learning.setup import Setup
from cliff_tui.words import printable
from cliff_tui.worlds.world import Floats, Ints, World

_FORWARD = (1, 3)  # down and right


class WorldScreen(ModeScreen):
    """A mode in the world that the user chose."""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self.session.setup.world.is_grid if action == "edit" else True

    def action_view(self) -> None:
        with self.acting():
            self.session.view = self.session.view.following()

    def action_world(self) -> None:
        from cliff_tui.app.dialogs.choosers import world_chooser

        self.door = None
        self.app.push_screen(world_chooser(self.session, self.session.choose_world))

    def action_edit(self) -> None:
        from cliff_tui.app.screens.edit import EditScreen

        self.app.push_screen(EditScreen())

    def pick_door(self, world: World, room: int, arrow: int) -> None:
        doors, way = np.flatnonzero(world.allowed[room]).tolist(), 1 if arrow in _FORWARD else -1
        self.door = doors[(doors.index(self.door) + way) % len(doors) if self.door in doors else min(way, 0)]


def offer_to_save(
    screen: ModeScreen,
    setup: Setup,
    q: Floats,
    epsilon: float | None,
    policy: Ints | None = None,
    known: Collection[str] = SPECS,
) -> None:
    from cliff_tui.app.dialogs.saving import SaveAs
    from cliff_tui.tables.store import save_table

    def save(path: Path) -> None:
        save_table(path, setup, q, epsilon, policy, known)
        screen.cliff_app.say(f"Saved {printable(path)}")

    name = f"{file_stem(setup.world.plan.name)}-{setup.settings.algo if policy is None else 'table'}.npy"
    screen.app.push_screen(SaveAs("Save the table", name, save))


def file_stem(name: str) -> str:
    return re.sub(r"\W+", "-", name).strip("-") or "world"

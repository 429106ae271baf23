"""Things that the user can do from more than one mode."""

import numpy as np

from cliff_tui.app.screens.base import ModeScreen
from cliff_tui.worlds.world import World

_FORWARD = (1, 3)  # down and right


class WorldScreen(ModeScreen):
    """A mode in the world that the user chose."""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self.session.setup.world.is_grid if action == "edit" else True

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

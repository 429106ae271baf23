"""The `shaky` level: the cliff, as an agent that explores has to walk it."""

import numpy as np

from cliff_tui.analysis.route import greedy_route
from cliff_tui.app.play.games.game import Game
from cliff_tui.app.running.steering import action_towards
from cliff_tui.words import rounded
from cliff_tui.worlds.world import World

_ROWS = {"edge": 2, "middle": 1, "top": 0}


class ShakyGame(Game):
    @property
    def epsilon(self) -> float:
        return self.setup.settings.epsilon

    def _outcome(self) -> str:
        return f"Your choices were worth {rounded(self.result.score if self.result else None)}."

    def _closing(self) -> str:
        world, limit = self.episode.world, self.setup.settings.max_steps
        worths = ", ".join(f"{name} {rounded(worth_of_row(world, row, limit))}" for name, row in _ROWS.items())
        return f"Means by row: {worths}. {self.level.closing}"


def worth_of_row(world: World, row: int, max_steps: int) -> float | None:
    """The mean return of always heading back to this row, following it, and coming down the last column."""
    up, down, right = (action_towards(world, name) for name in ("up", "down", "right"))
    rows, columns = np.unravel_index(np.arange(world.n_states), world.shape)
    policy = np.select([columns == columns.max(), rows > row, rows < row], [down, up, down], right)
    return greedy_route(world, policy, max_steps).total

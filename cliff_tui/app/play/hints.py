"""Q-values that the player can ask to see: the exact ones, or those of the agent in Train."""

from contextlib import suppress
from typing import Literal

from cliff_tui.analysis.solve import solve
from cliff_tui.app.play.games.game import Game
from cliff_tui.app.running.background import Background
from cliff_tui.app.train.trainings import Trainings
from cliff_tui.arrays import Floats
from cliff_tui.errors import CliffError
from cliff_tui.worlds.world import World


class Hints:
    """For one round."""

    def __init__(self, game: Game, trainings: Trainings) -> None:
        self._game, self._trainings = game, trainings
        self.shown: Literal["exact", "Train"] | None = None
        self.q: Floats | None = None  # until it has been worked out
        self.were_used = False
        self._solving: Background[Floats | None] = Background()

    @property
    def is_busy(self) -> bool:
        return self.shown == "exact" and self._solving.is_busy

    @property
    def gamma(self) -> float:
        training = self._trainings.on_map_of(self._game.world) if self.shown == "Train" else None
        return (training or self._game).setup.settings.gamma

    def switch(self) -> None:
        """Train's agent is offered only if it has been opened on this map."""
        has_agent = self._trainings.on_map_of(self._game.world) is not None
        self.shown = "exact" if self.shown is None else "Train" if self.shown == "exact" and has_agent else None

    def update(self) -> None:
        world, gamma = self._game.episode.world, self.gamma
        self.were_used |= self.shown is not None and not self._game.is_over
        if self.shown == "exact":
            q = self._solving.ask(world, lambda: _exact_q(world, gamma), world)
            self.q = None if self.is_busy else q
        else:
            training = self._trainings.on_map_of(world) if self.shown else None
            self.q = training.run.q.copy() if training else None


def _exact_q(world: World, gamma: float) -> Floats | None:
    with suppress(CliffError):  # the values have no finite answer
        return solve(world, gamma).q
    return None

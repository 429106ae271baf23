"""Play: the user is the agent."""

import random

from cliff_tui.analysis.solve import par
from cliff_tui.app.background import Background
from cliff_tui.app.modes.walk import Walk
from cliff_tui.app.scene import Scene
from cliff_tui.learning.setup import Setup
from cliff_tui.worlds.world import Floats


class Playing:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.round = 0
        self.pars: Background[Floats | None] = Background()
        self._rng = random.Random(setup.settings.seed)
        self._bests: dict[int, float] = {}  # by start, since each has its own par
        self.next_round()

    @property
    def par(self) -> float | None:
        world, settings = self.setup
        values = self.pars.ask(world, lambda: par(world, settings.max_steps), world)
        return None if values is None else float(values[self.walk.origin])

    @property
    def best(self) -> float | None:
        return self._bests.get(self.walk.origin)

    def next_round(self) -> None:
        world, settings = self.setup
        origin = self._rng.choice(world.starts.tolist()) if self.round else world.origin
        self.walk = Walk(world, origin, self._rng, settings.max_steps)
        self.round += 1
        self.is_record = False

    def move(self, action: int) -> None:
        walk = self.walk
        if walk.ending is None and walk.take(action).arrived:
            self.is_record = self.best is not None and walk.total > self.best
            self._bests[walk.origin] = max(walk.total, self._bests.get(walk.origin, walk.total))

    def scene(self) -> Scene:
        return Scene(self.setup.world, self.walk.state).after(list(self.walk.moves))

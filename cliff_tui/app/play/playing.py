"""Play: the user is the agent."""

import random

from cliff_tui.analysis.par import Par, Score, is_scored_by_steps, par_from
from cliff_tui.app.board.scene import Scene
from cliff_tui.app.play.narrator import narrate_round
from cliff_tui.app.running.background import Background
from cliff_tui.app.running.rollout import Rollout
from cliff_tui.app.running.steering import action_towards, next_pick
from cliff_tui.app.session import ModeState, Narration, Session
from cliff_tui.app.train.trainings import Trainings
from cliff_tui.engine.loop import REMEMBERED_EPISODES
from cliff_tui.engine.run import Ending
from cliff_tui.reports.settings import rule_phrases
from cliff_tui.worlds.world import World


class Playing(ModeState):
    def __init__(self, session: Session) -> None:
        self.trainings = session.state(Trainings)
        self._begin_game()

    def _begin_game(self) -> None:
        self.setup, self.round = self.trainings.current.setup, 0
        self.par: Par | None = None  # until it has been worked out
        self._finding_par: Background[Par] = Background()
        self._rng = random.Random(self.setup.settings.seed)
        self.endings: list[Ending] = []
        self._records: dict[int, Score] = {}  # by start, since each has its own par
        self.next_round()

    @property
    def world(self) -> World:
        return self.setup.world

    @property
    def is_busy(self) -> bool:
        return self._finding_par.is_busy

    @property
    def is_scored_by_steps(self) -> bool:
        return is_scored_by_steps(self.world)

    @property
    def record(self) -> Score | None:
        return self._records.get(self.rollout.origin)

    def phrases(self) -> list[str]:
        is_random = self.world.is_stochastic or len(self.world.starts) > 1
        return rule_phrases(self.setup) + ([self.setup.settings.describe("seed")] if is_random else [])

    def narration(self) -> Narration:
        return narrate_round(self.rollout, self.par, self.is_new_record)

    def scene(self) -> Scene:
        rollout = self.rollout
        return Scene(
            self.world, rollout.state, last=rollout.last, n_steps=rollout.steps, picked_action=self.picked_action
        )

    def update(self) -> None:
        world, settings = self.trainings.current.setup
        if (world, settings.max_steps) != (self.world, self.setup.settings.max_steps):
            self._begin_game()
        origin = self.rollout.origin
        par = self._finding_par.ask(origin, lambda: par_from(world, settings.max_steps, origin), world)
        self.par = None if self.is_busy else par

    def next_round(self) -> None:
        world, settings = self.setup
        origin = self._rng.choice(world.starts.tolist()) if self.round else world.origin
        self.rollout = Rollout(world, origin, self._rng, settings.max_steps)
        self.round += 1
        self.is_new_record = False
        self.picked_action: int | None = None

    def steer(self, direction: str) -> None:
        if self.world.has_directions:
            self.move(action_towards(self.world, direction))
        else:
            self.picked_action = next_pick(self.world, self.rollout.state, self.picked_action, direction)

    def can_pick(self) -> bool:
        return self.rollout.ending is None and not self.world.has_directions

    def confirm(self) -> None:
        if self.picked_action is not None:
            self.move(self.picked_action)

    def move(self, action: int) -> None:
        rollout, self.picked_action = self.rollout, None
        arrived = rollout.take(action).arrived
        if rollout.ending:
            self.endings = [*self.endings[-REMEMBERED_EPISODES:], Ending(fell=rollout.falls > 0, arrived=arrived)]
        if arrived:
            score = Score(rollout.total, rollout.steps)
            self.is_new_record = self.record is not None and score.beats(self.record)
            if self.is_new_record or self.record is None:
                self._records[rollout.origin] = score

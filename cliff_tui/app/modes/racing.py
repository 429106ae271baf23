"""Race: two to four agents on copies of one world, in step by episode."""

import time
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from cliff_tui.analysis.solve import check_finite
from cliff_tui.app.modes.learner import Judge, scene_of
from cliff_tui.app.modes.pace import ERRAND_BUDGET, FRAME_BUDGET, Pace, loading_note, work
from cliff_tui.app.scene import Scene, View
from cliff_tui.errors import CliffError
from cliff_tui.learning.agent import NO_LIMIT, Agent
from cliff_tui.learning.combinations import differences, name_of
from cliff_tui.learning.pacing import Throttle
from cliff_tui.learning.settings import names_in
from cliff_tui.learning.setup import Setup
from cliff_tui.learning.step import Move
from cliff_tui.learning.timeline import TRAIL
from cliff_tui.worlds.world import Floats

FEWEST, MOST = 2, 4
LETTERS = "ABCD"


class Contestant:
    def __init__(self, setup: Setup, table: Floats | None) -> None:
        self.agent = Agent(setup, table)
        self.judge = Judge()
        self.moves: deque[Move] = deque(maxlen=TRAIL)
        self._throttle = Throttle()

    def run(self, episode: int, steps: int, seconds: float) -> None:
        """Learn towards the end of `episode`. If the values overflow, go back to where they were still numbers."""
        agent, before = self.agent, self.agent.checkpoint()

        def advance(burst: int) -> None:
            if burst > TRAIL:
                self.moves.clear()
                agent.advance(burst, episode - agent.episodes)
                return
            for _ in range(burst):
                if agent.episodes < episode:
                    self.moves.append(agent.step().move)

        try:
            work(self._throttle, agent, advance, steps, seconds)
        except CliffError:
            before.restore()
            raise

    def scene(self, view: View, is_waiting: bool) -> Scene:
        scene = scene_of(self.agent, self.judge.verdict, view).after(list(self.moves))
        return replace(scene, agent=self.moves[-1].landing) if is_waiting and self.moves else scene


class Racing:
    def __init__(self, setups: Sequence[Setup], table: Floats | None = None) -> None:
        self.pace = Pace(touring=True)
        self.selected = 0
        self.table = table
        self.restart(setups)

    def restart(self, setups: Sequence[Setup]) -> None:
        self.contestants: list[Contestant] = []
        for setup in setups:
            while setup in self.setups:  # twins with one seed would run as one
                setup = setup.changed({"seed": setup.settings.seed + 1})
            self.contestants.append(Contestant(setup, self.table))
        self.errand: int | None = None  # an episode to reach at once
        self._heat = 1  # the episode that all finish before any goes on
        self._errand_time = 0.0

    @property
    def setups(self) -> list[Setup]:
        return [each.agent.setup for each in self.contestants]

    @property
    def names(self) -> list[str]:
        settings = [setup.settings for setup in self.setups]
        varied = differences(settings)
        return [name_of(each, varied) for each in settings]

    @property
    def episodes(self) -> int:
        return min(each.agent.episodes for each in self.contestants)

    @property
    def is_busy(self) -> bool:
        is_waiting = any(each.judge.is_busy or each.agent.kernel.is_pending for each in self.contestants)
        return self.pace.running or self.errand is not None or is_waiting

    @property
    def status(self) -> str:
        doing = str(self.pace) if self.errand is None else f"training to episode {self.errand:,}"
        return doing + loading_note([each.agent.kernel for each in self.contestants])

    def is_waiting(self, contestant: Contestant) -> bool:
        return contestant.agent.episodes > self.episodes

    def tick(self, elapsed: float) -> None:
        if self.errand is not None:
            self._errand_time += elapsed
            self._run(NO_LIMIT, ERRAND_BUDGET, compiled=self._errand_time > 1)
            if self.episodes >= self.errand:
                self.errand = None
        elif self.pace.running:
            self.pace.tour(elapsed)
            before, steps = self._steps(), self.pace.due(elapsed)
            self._run(steps, FRAME_BUDGET, compiled=steps == NO_LIMIT)
            self.pace.record(self._steps() - before, elapsed)

    def toggle(self) -> None:
        if self.errand is None:
            self.pace.toggle()
        self.errand = None

    def step(self) -> None:
        self.pace.stop()
        self.errand = None
        self._run(1, FRAME_BUDGET)

    def run_more(self, episodes: int) -> None:
        self.pace.stop()
        self.errand, self._errand_time = max(self._heat, self.episodes + episodes), 0.0
        self.tick(0.0)

    def under_rules_of(self, ruling: Setup) -> list[Setup]:
        """Each contestant's own learner, in that world and by its rules."""
        rules = {name: ruling.settings[name] for name in names_in("world")}
        return [Setup(ruling.world, setup.settings.changed(rules)) for setup in self.setups]

    def change(self, setups: Sequence[Setup]) -> None:
        """Each contestant goes on with its table."""
        for setup in setups:
            check_finite(setup)
        for contestant, setup in zip(self.contestants, setups, strict=True):
            if setup != contestant.agent.setup:
                contestant.agent = contestant.agent.successor(setup)
                contestant.moves.clear()

    def add(self, setup: Setup) -> None:
        """A fair race starts together, so it begins again."""
        check_finite(setup)
        self.restart([*self.setups, setup])
        self.selected = len(self.contestants) - 1

    def remove_selected(self) -> None:
        del self.contestants[self.selected]
        self.selected = min(self.selected, len(self.contestants) - 1)

    def _steps(self) -> int:
        return sum(each.agent.steps for each in self.contestants)

    def _run(self, steps: int, seconds: float, compiled: bool = False) -> None:
        """Each takes up to `steps`. Those who finish the heat wait, and a heat is about one frame's worth."""
        deadline = time.perf_counter() + seconds
        for each in self.contestants if compiled else ():
            each.agent.kernel.request()
        while steps > 0 and (left := deadline - time.perf_counter()) > seconds / 4:
            behind = [each for each in self.contestants if each.agent.episodes < self._heat]
            if not behind:
                if self.errand is not None and self.episodes >= self.errand:
                    return
                self._heat = min(self.episodes + self._heat_length(steps), self.errand or NO_LIMIT)
                continue
            before = [each.agent.steps for each in behind]
            try:
                for each in behind:
                    each.run(self._heat, steps, left / len(behind))
            except CliffError:
                self.pace.stop()
                self.errand = None
                raise
            steps -= max(each.agent.steps - then for each, then in zip(behind, before, strict=True))

    def _heat_length(self, steps: int) -> int:
        agents = [each.agent for each in self.contestants]
        is_compiled = all(agent.kernel.function for agent in agents)
        cost = sum(agent.settings.algorithm.cost(agent.settings) for agent in agents)
        affordable = min(steps, (200_000 if is_compiled else 1000) // cost)
        return max(1, affordable * (self.episodes + 1) // max(agent.steps + 1 for agent in agents))

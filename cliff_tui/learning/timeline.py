"""An agent that can go back: a few checkpoints, and a replay from the nearest one."""

from collections import deque

from cliff_tui.errors import CliffError
from cliff_tui.learning.agent import NO_LIMIT, Agent, Checkpoint
from cliff_tui.learning.setup import Setup
from cliff_tui.learning.step import Step

REACH = 2000  # steps that can always be taken back
TRAIL = 5


class Timeline:
    def __init__(self, agent: Agent) -> None:
        self.agent = agent
        self._checkpoints = [agent.checkpoint()]
        # What the user did, by step, so that going forward again repeats it.
        self._forced: dict[int, int] = {}
        self._changes: dict[int, Checkpoint] = {}
        self._recent: deque[Step] = deque(maxlen=TRAIL)

    @property
    def recent(self) -> tuple[Step, ...]:
        """The last few steps, the latest last."""
        if not self._recent and self.agent.steps > self._checkpoints[0].steps:
            self._seek(self.agent.steps)
        return tuple(self._recent)

    def advance(self, steps: int, episodes: int = NO_LIMIT, falls: int = NO_LIMIT) -> None:
        """As `Agent.advance`. If the values overflow, the agent is put back where they were still numbers."""
        self._remember()
        start = self.agent.steps
        try:
            self._forward(start + steps, self.agent.episodes + episodes, self.agent.falls + falls)
        except CliffError:
            self._seek(start)
            raise

    def force(self, action: int) -> None:
        self._forget_future()
        self._forced[self.agent.steps] = action
        self.advance(1)

    def change(self, setup: Setup) -> None:
        self._forget_future()
        self.agent = self.agent.successor(setup)
        self._changes[self.agent.steps] = self.agent.checkpoint()

    def back(self) -> bool:
        """Take back one step, unless it is out of reach."""
        if self.agent.steps <= self._checkpoints[0].steps:
            return False
        self._seek(self.agent.steps - 1)
        return True

    def _forward(self, last_step: int, last_episode: int = NO_LIMIT, last_fall: int = NO_LIMIT) -> None:
        while self.agent.steps < last_step and self.agent.episodes < last_episode and self.agent.falls < last_fall:
            agent, now = self.agent, self.agent.steps
            if now in self._forced or last_step - now <= TRAIL:
                self._recent.append(agent.step(self._forced.get(now)))
            else:
                stop = min(last_step - TRAIL, *(at for at in (*self._forced, *self._changes, NO_LIMIT) if at > now))
                agent.advance(stop - now, last_episode - agent.episodes, last_fall - agent.falls)
                self._recent.clear()
            self._take_up_change()

    def _seek(self, step: int) -> None:
        earlier = [checkpoint for checkpoint in self._checkpoints if checkpoint.steps <= step - TRAIL]
        self.agent = (earlier[-1] if earlier else self._checkpoints[0]).restore()
        self._take_up_change()
        self._recent.clear()
        self._forward(step)

    def _take_up_change(self) -> None:
        if self.agent.steps in self._changes:
            self.agent = self._changes[self.agent.steps].restore()

    def _remember(self) -> None:
        agent = self.agent
        spacing = max(32, 256 // agent.settings.algorithm.cost(agent.settings))
        if agent.steps < self._checkpoints[-1].steps + spacing:
            return
        self._checkpoints.append(agent.checkpoint())
        while self._checkpoints[1].steps <= agent.steps - REACH - TRAIL:
            del self._checkpoints[0]
        self._keep(self._checkpoints[0].steps, NO_LIMIT)

    def _forget_future(self) -> None:
        now = self.agent.steps
        self._checkpoints = [checkpoint for checkpoint in self._checkpoints if checkpoint.steps <= now]
        self._keep(0, now)
        self._forced.pop(now, None)

    def _keep(self, first: int, last: int) -> None:
        self._forced = {at: action for at, action in self._forced.items() if first <= at <= last}
        self._changes = {at: change for at, change in self._changes.items() if first <= at <= last}

"""Any world as a Gymnasium environment. It needs the `gym` extra.

env = gymnasium.make("cliff_tui.gym:CliffTUI-v0", world="homework.toml", slip=0.1, order="URDL")
"""

import operator
from typing import Any, Unpack

import gymnasium
import numpy as np
from gymnasium.spaces import Discrete

from cliff_tui.api.keywords import RuleKeywords
from cliff_tui.api.worlds import WorldLike, load_world
from cliff_tui.errors import CliffError
from cliff_tui.reports.text import render
from cliff_tui.reports.worlds import text_for
from cliff_tui.settings.settings import Overrides
from cliff_tui.worlds.sampling import RANDOM_BITS, sample_outcome


class CliffEnv(gymnasium.Env[Any, Any]):
    """A state is `row * columns + column`, or the room. Actions are in the world's own order unless `order` is given.

    `world` and the rules are those of `cliff_tui.load_world`. An episode is truncated after the world's `max_steps`.
    `P[state][action]` lists (probability, next state, reward, terminated), as in Gymnasium's toy-text environments.

    `info["action_mask"]` is 0 for a door that the room does not have. Trying one stays put, and pays 0 or the world's
    lowest reward if that is less, so that it is never better than a real move.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        world: WorldLike = "cliff",
        order: str | list[str] | None = None,
        render_mode: str | None = None,
        **rules: Unpack[RuleKeywords[float, int]],
    ) -> None:
        if render_mode not in (None, "ansi"):
            raise CliffError(
                f"render_mode must be 'ansi'; got '{render_mode}'. To see a table walk, use cliff_tui.watch"
            )
        self.world, self.render_mode = load_world(world, **rules), render_mode
        self._world = self.world._setup.world
        if order is not None and not self._world.has_directions:
            raise CliffError(f"order needs moves that are directions, and those of {self._world.name} are not")
        self._actions: list[int] = self._world.actions_in(Overrides(order=order).values.order).tolist()
        self._thresholds = self._world.thresholds[:, self._actions].tolist()
        self._masks = self._world.allowed[:, self._actions].astype(np.int8)
        self._blocked_reward = min(0.0, float(self._world.reward.min()))
        self.observation_space, self.action_space = Discrete(self._world.n_states), Discrete(self._world.n_actions)
        self.initial_state_distrib = self._world.start_probabilities.copy()
        self.P = {
            state: {index: self._outcomes(state, action) for index, action in enumerate(self._actions)}
            for state in range(self._world.n_states)
        }
        self.s, self._steps = self._world.origin, 0

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        self.s, self._steps = int(self._world.starts[self.np_random.integers(len(self._world.starts))]), 0
        return self.s, self._info()

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        try:
            outcomes = self.P[self.s][operator.index(action)]
        except (TypeError, KeyError):
            raise CliffError(f"an action must be from 0 to {len(self._actions) - 1}; got {action!r}") from None
        bits = int(self.np_random.random() * 2**RANDOM_BITS)
        _, self.s, reward, terminated = outcomes[
            sample_outcome(self._thresholds[self.s][action], 0, len(outcomes), bits)
        ]
        self._steps += 1
        return self.s, reward, terminated, self._steps >= self.world.max_steps, self._info()

    def render(self) -> Any:
        """The map as text, with the agent marked."""
        return render(text_for(self._world).map(self.s), ascii=True) + "\n" if self.render_mode else None

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self._masks[self.s].copy()}

    def _outcomes(self, state: int, action: int) -> list[tuple[float, int, float, bool]]:
        world = self._world
        if world.terminal[state]:
            return [(1.0, state, 0.0, True)]
        if not world.allowed[state, action]:
            return [(1.0, state, self._blocked_reward, False)]
        transitions = (world.transition(state, action, outcome) for outcome in range(world.n_outcomes))
        return [
            (probability, each.next_state, each.reward, each.terminated)
            for probability, each in zip(world.probability[state, action].tolist(), transitions, strict=True)
        ]


gymnasium.register("CliffTUI-v0", entry_point=f"{__name__}:CliffEnv")

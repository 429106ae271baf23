"""Somebody's table as it is examined, whatever it holds: Q-values, state values or only a policy."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from cliff_tui.analysis.bellman_fit import Fit
from cliff_tui.analysis.footprint import Footprint
from cliff_tui.analysis.inference import Inference
from cliff_tui.analysis.route import Route, arriving, greedy_route
from cliff_tui.analysis.solve import as_mask
from cliff_tui.analysis.state_values import ValuesFit
from cliff_tui.arrays import Bools, Floats, Ints
from cliff_tui.settings.settings import Overrides
from cliff_tui.settings.setup import Setup
from cliff_tui.worlds.chain import expected_visits, transitions

_NOW_AND_THEN = 0.05  # visits in an episode


@dataclass(frozen=True, eq=False)
class Specimen:
    setup: Setup  # that it is judged in
    policy: Ints
    has_choice: Bools  # the states where it has learnt something, or names a move
    values: Floats | None = None  # by state: the largest Q-value, or the table's own state value
    inference: Inference | None = None  # for Q-values
    values_fit: ValuesFit | None = None  # for state values
    footprint: Footprint | None = None
    described: Overrides = field(default_factory=Overrides)  # the settings that its description gives
    described_world: str | None = None  # the name of the world that it was saved in, if that is another

    @classmethod
    def of_q_values(cls, inference: Inference, described: Overrides) -> "Specimen":
        table = inference.table
        return cls(inference.setup, table.policy, table.learnt_states, table.values, inference, described=described)

    @cached_property
    def route(self) -> Route:
        return greedy_route(self.setup.world, self.policy, self.setup.settings.max_steps)

    @cached_property
    def visits(self) -> Floats:
        """How often a greedy episode is in each state. Those states have had by far the most updates."""
        world = self.setup.world
        moves = transitions(world, as_mask(world, self.policy)[:, :, None] * world.probability)
        return expected_visits(moves, np.eye(1, world.n_states, world.origin)[0], 4 * world.n_states)

    @property
    def states_on_its_way(self) -> list[int]:
        return np.flatnonzero(self.visits > _NOW_AND_THEN).tolist()

    @cached_property
    def arrives_from(self) -> Bools:
        return arriving(self.setup.world, self.policy) & self.setup.world.reachable

    @property
    def exact_fit(self) -> Fit | ValuesFit | None:
        """The slip, γ and ε with which every value obeys the Bellman equation, if there are any."""
        if self.inference:
            return self.inference.exact
        return self.values_fit if self.values_fit and self.values_fit.is_exact else None

    @property
    def proven_gamma(self) -> float | None:
        if self.inference:
            return self.inference.gamma
        return self.exact_fit.gamma if self.exact_fit else None

    @property
    def gamma(self) -> float | None:
        """The γ that it was learnt with. What the values prove, to three decimals, beats what a description says."""
        proven, described = self.proven_gamma, self.described.checked.get("gamma")
        return described if proven is None or (described is not None and abs(proven - described) < 1e-3) else proven

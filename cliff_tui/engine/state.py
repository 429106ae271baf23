"""All that the learning loop works on. What it changes shares one block of memory, so a checkpoint is one copy."""

import hashlib
import math
from collections.abc import Iterator
from dataclasses import dataclass, is_dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cliff_tui.algorithms.agent import NO_ACTION, Agent
from cliff_tui.algorithms.buffers import Buffer, floats, ints
from cliff_tui.algorithms.journal import Journal
from cliff_tui.algorithms.q_table import QTable
from cliff_tui.algorithms.random_numbers import RandomNumbers
from cliff_tui.arrays import Floats, Ints
from cliff_tui.settings.setup import Setup
from cliff_tui.settings.value_types import AVERAGING
from cliff_tui.worlds.policies import following, policy_values
from cliff_tui.worlds.sampling import sample_outcome
from cliff_tui.worlds.world import World

FELL, TERMINATED = 1, 2
FIRST_EPISODE_ROOM = 8192


@dataclass(slots=True)
class Environment:
    """A world as flat arrays."""

    n_states: int
    n_actions: int
    n_outcomes: int
    # By (state * n_actions + action) * n_outcomes + outcome.
    next_state: Buffer
    reward: Buffer  # as the rule is given it
    event: Buffer  # the bits FELL and TERMINATED
    thresholds: Buffer

    starts: Buffer
    n_starts: int
    max_steps: int
    late_part: Buffer  # by state: what a return gains at an ending, over the discounted reward that the rule was given
    # In prediction, the states whose error is measured after each episode, and their exact values.
    scored_states: Buffer
    exact_values: Buffer
    n_scored: int

    def sample_start(self, random: RandomNumbers) -> int:
        return self.starts[random.below(self.n_starts)]

    @property
    def has_policy(self) -> bool:
        """Asked in this way, it is settled when the loop is compiled."""
        return self.n_actions == 1

    def rms_error(self, Q: QTable) -> float:
        total = 0.0
        for index in range(self.n_scored):
            error = Q.max(self.scored_states[index]) - self.exact_values[index]
            total += error * error
        return math.sqrt(total / self.n_scored)

    def sample(self, state: int, action: int, random: RandomNumbers) -> int:
        first = (state * self.n_actions + action) * self.n_outcomes
        return sample_outcome(self.thresholds, first, self.n_outcomes, random.bits()) if self.n_outcomes > 1 else first


@dataclass(slots=True)
class Progress:
    """Where a run has got to."""

    visits: Buffer  # by state; the rest hold one number each
    state: Buffer
    action: Buffer  # chosen but not yet taken, or NO_ACTION
    episode_return: Buffer
    episode_step: Buffer
    steps: Buffer
    episodes: Buffer
    falls: Buffer
    # A bit for each of the latest episodes. The lowest is for the one in progress.
    fell_in: Buffer
    arrived_in: Buffer


@dataclass(slots=True)
class Simulation:
    agent: Agent
    environment: Environment
    progress: Progress


def new_simulation(setup: Setup, table: Floats | None = None, episode_room: int = 0) -> tuple[Simulation, Ints]:
    """The simulation, and the block of memory that holds its agent and its progress."""
    world, settings = setup.learnt_world, setup.settings
    averages = settings.alpha == AVERAGING
    agent = Agent(
        Q=QTable.from_array(world.clean_table(settings.initial_q if table is None else table)),
        memory=None,
        random=RandomNumbers(seed_words(settings.seed).data),
        journal=Journal(),
        random_ties=settings.ties == "random",
        current_epsilon=floats(1),
        explore_below=ints(1),
        explored=ints(1),
        update_counts=ints(world.allowed.size if averages else 1),
        has_fixed_alpha=int(not averages),
        alpha=0.0 if averages else float(settings.alpha),
        every_visit=settings.visits == "every",
        episode_room=episode_room,
        **{name: value for name, value in vars(settings).items() if name in Agent.__slots__ and name != "alpha"},
    )
    agent.set_epsilon(settings.epsilon)
    agent.memory = settings.algorithm.new_memory(agent)
    progress = Progress(ints(world.n_states), ints(1), ints(1, NO_ACTION), floats(1), *(ints(1) for _ in range(6)))

    owners = [*buffers_in(agent), *buffers_in(progress)]
    block, start = np.frombuffer(bytearray().join(getattr(*owner) for owner in owners), dtype=np.int64), 0
    for owner, name in owners:
        buffer = getattr(owner, name)
        setattr(owner, name, block[start : start + len(buffer)].view(buffer.format).data)
        start += len(buffer)
    return Simulation(
        agent, _environment(setup.world, settings.policy, settings.gamma, settings.max_steps), progress
    ), block


def buffers_in(part: Any) -> Iterator[tuple[Any, str]]:
    """Each buffer at any depth, as its owner and its name there."""
    for name in getattr(part, "__slots__", ()):
        value = getattr(part, name)
        if isinstance(value, memoryview):
            yield part, name
        elif is_dataclass(value):
            yield from buffers_in(value)


def seed_words(seed: int, batch: int = 0, count: int = 1) -> NDArray[np.uint64]:
    """Unrelated first states for the random numbers, the same on every machine."""
    digest = hashlib.shake_128(f"{seed} {batch}".encode()).digest(8 * count)
    return np.frombuffer(digest, dtype="<u8").astype(np.uint64)


@lru_cache(maxsize=8)
def _environment(world: World, policy: str | None, gamma: float, max_steps: int) -> Environment:
    exact = policy_values(world, policy, gamma) if policy else np.zeros(world.n_states)
    world = following(world, policy) if policy else world
    scored = np.flatnonzero(world.reachable if policy else [True])
    events = np.where(world.fell, FELL, 0) | np.where(world.terminal[world.next_state], TERMINATED, 0)
    arrays = world.next_state, world.reward_at(gamma), events, world.thresholds, world.starts
    next_state, reward, event, thresholds, starts = (array.flatten().data for array in arrays)
    sizes = world.n_states, world.n_actions, world.n_outcomes
    return Environment(
        *sizes,
        next_state,
        reward,
        event,
        thresholds,
        starts,
        len(starts),
        max_steps,
        late_part=((1 - gamma) * world.worth).data,
        scored_states=scored.data,
        exact_values=exact[scored].data,
        n_scored=len(scored),
    )


def first_episode_room(setup: Setup) -> int:
    """0 for an algorithm that keeps no episode."""
    return min(FIRST_EPISODE_ROOM, setup.settings.max_steps) if setup.settings.algorithm.keeps_episode else 0

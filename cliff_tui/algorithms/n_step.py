"""n-step SARSA: section 7.2."""

from dataclasses import dataclass
from typing import Self

from cliff_tui.algorithms.agent import Agent
from cliff_tui.algorithms.buffers import Buffer, floats, ints


def n_step_sarsa(agent: Agent, state: int, action: int, reward: float, next_state: int) -> int:
    """Each move waits in a window until the n rewards from it onwards are known."""
    window: Window = agent.memory
    window.append(state, action, reward)
    agent.journal.note_window(window)
    next_action = agent.choose_action(next_state)
    if window.length[0] == agent.n:
        update_oldest(agent, next_state, next_action)
    return next_action


def update_oldest(agent: Agent, next_state: int, next_action: int) -> None:
    """Q(S,A) ← Q(S,A) + α [G − Q(S,A)],  where G = R₁ + γ R₂ + … + γⁿ⁻¹ Rₙ + γⁿ Q(S′,A′)"""
    Q, gamma, window = agent.Q, agent.gamma, agent.memory
    discounted_rewards, discount = 0.0, 1.0
    for index in range(window.length[0]):
        discounted_rewards += discount * window.rewards[window.slot(index)]
        discount *= gamma
    state, action = window.pop_oldest()
    alpha = agent.step_size(state, action)

    next_value = Q[next_state, next_action]
    target = discounted_rewards + discount * next_value
    agent.journal.note_update(Q, state, action, alpha, discounted_rewards, discount, next_value, target)
    Q[state, action] += alpha * (target - Q[state, action])


def update_remaining(agent: Agent, next_state: int, next_action: int) -> None:
    """The last moves of an episode are updated with the rewards that there are."""
    while agent.memory.length[0]:
        update_oldest(agent, next_state, next_action)


@dataclass(slots=True)
class Window:
    """The moves that still wait for their update, oldest first, in a ring buffer."""

    states: Buffer
    actions: Buffer
    rewards: Buffer
    first: Buffer
    length: Buffer
    mask: int  # the ring's size is a power of two, so `& mask` does the work of the slower `% size`

    @classmethod
    def for_agent(cls, agent: Agent) -> Self:
        size = 1 << agent.n.bit_length()
        return cls(ints(size), ints(size), floats(size), first=ints(1), length=ints(1), mask=size - 1)

    def slot(self, index: int) -> int:
        return (self.first[0] + index) & self.mask

    def append(self, state: int, action: int, reward: float) -> None:
        slot = self.slot(self.length[0])
        self.states[slot], self.actions[slot], self.rewards[slot] = state, action, reward
        self.length[0] += 1

    def pop_oldest(self) -> tuple[int, int]:
        slot = self.slot(0)
        self.first[0] += 1
        self.length[0] -= 1
        return self.states[slot], self.actions[slot]

"""Dyna-Q: section 8.2."""

from dataclasses import dataclass
from typing import Self

from cliff_tui.algorithms.agent import NO_ACTION, Agent
from cliff_tui.algorithms.buffers import Buffer, floats, ints
from cliff_tui.algorithms.td import q_learning


def dyna_q(agent: Agent, state: int, action: int, reward: float, next_state: int) -> int:
    """Q(S,A) ← Q(S,A) + α [R + γ max Q(S′,·) − Q(S,A)],  for the real step and then for remembered ones"""
    model: Model = agent.memory
    q_learning(agent, state, action, reward, next_state)
    model.remember(state, action, reward, next_state)
    for _ in range(agent.planning):
        state, action, reward, next_state = model.entry(agent.random.below(model.length[0]))
        q_learning(agent, state, action, reward, next_state)
    return NO_ACTION


@dataclass(slots=True)
class Model:
    """The last outcome of every pair that has been tried, in the order that they were first tried."""

    states: Buffer
    actions: Buffer
    rewards: Buffer
    next_states: Buffer
    length: Buffer
    slots: Buffer  # by state * n_actions + action: where that pair is in the lists, or -1
    n_actions: int

    @classmethod
    def for_agent(cls, agent: Agent) -> Self:
        pairs = len(agent.Q.values)
        return cls(ints(pairs), ints(pairs), floats(pairs), ints(pairs), ints(1), ints(pairs, -1), agent.Q.n_actions)

    def entry(self, index: int) -> tuple[int, int, float, int]:
        return self.states[index], self.actions[index], self.rewards[index], self.next_states[index]

    def remember(self, state: int, action: int, reward: float, next_state: int) -> None:
        pair = state * self.n_actions + action
        if self.slots[pair] < 0:
            self.slots[pair] = self.length[0]
            self.length[0] += 1
        slot = self.slots[pair]
        self.states[slot], self.actions[slot] = state, action
        self.rewards[slot], self.next_states[slot] = reward, next_state

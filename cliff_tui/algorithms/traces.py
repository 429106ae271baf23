"""SARSA(λ): section 12.7."""

from dataclasses import dataclass
from typing import Self

from cliff_tui.algorithms.agent import Agent
from cliff_tui.algorithms.buffers import Buffer, floats, ints

# A fainter trace is dropped, so that the cost of a step does not grow with the size of the world.
FAINTEST_TRACE = 1e-6


def sarsa_lambda(agent: Agent, state: int, action: int, reward: float, next_state: int) -> int:
    """Q(s,a) ← Q(s,a) + α δ z(s,a) for every pair,  where δ = R + γ Q(S′,A′) − Q(S,A)

    Each eligibility trace z decays by γλ a step. The trace of the move just made is replaced by 1, not added to.
    """
    Q, alpha, gamma, traces = agent.Q, agent.alpha, agent.gamma, agent.memory

    next_action = agent.choose_action(next_state)
    next_value = Q[next_state, next_action]
    target = reward + gamma * next_value
    agent.journal.note_update(Q, state, action, alpha, reward, gamma, next_value, target)
    delta = target - Q[state, action]

    traces.decay(gamma * agent.lambda_)
    traces.replace(state, action)
    agent.journal.note_traces(traces)
    for index in range(traces.length[0]):
        s, a, z = traces.entry(index)
        Q[s, a] += alpha * delta * z
    return next_action


def clear_traces(agent: Agent, next_state: int, next_action: int) -> None:
    agent.memory.length[0] = 0


@dataclass(slots=True)
class Traces:
    """The pairs whose trace is not zero, in no particular order."""

    states: Buffer
    actions: Buffer
    values: Buffer
    length: Buffer
    slots: Buffer  # by state * n_actions + action: where that pair was last put in the lists
    n_actions: int

    @classmethod
    def for_agent(cls, agent: Agent) -> Self:
        pairs = len(agent.Q.values)
        return cls(ints(pairs), ints(pairs), floats(pairs), ints(1), ints(pairs), agent.Q.n_actions)

    def entry(self, index: int) -> tuple[int, int, float]:
        return self.states[index], self.actions[index], self.values[index]

    def decay(self, factor: float) -> None:
        for slot in range(self.length[0] - 1, -1, -1):
            self.values[slot] *= factor
            if self.values[slot] < FAINTEST_TRACE:
                self.length[0] -= 1
                state, action, value = self.entry(self.length[0])
                self.put(slot, state, action, value)

    def replace(self, state: int, action: int) -> None:
        slot = self.slots[state * self.n_actions + action]
        if slot >= self.length[0] or self.states[slot] != state or self.actions[slot] != action:
            slot = self.length[0]
            self.length[0] += 1
        self.put(slot, state, action, 1.0)

    def put(self, slot: int, state: int, action: int, value: float) -> None:
        self.states[slot], self.actions[slot], self.values[slot] = state, action, value
        self.slots[state * self.n_actions + action] = slot

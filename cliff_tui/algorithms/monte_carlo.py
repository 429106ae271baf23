"""Monte Carlo control: section 5.4. Nothing is learnt until the episode ends."""

from dataclasses import dataclass
from typing import Self

from cliff_tui.algorithms.agent import NO_ACTION, Agent
from cliff_tui.algorithms.buffers import Buffer, floats, ints


def remember_move(agent: Agent, state: int, action: int, reward: float, next_state: int) -> int:
    agent.memory.append(state, action, reward)
    return NO_ACTION


def monte_carlo(agent: Agent, next_state: int, next_action: int) -> None:
    """For each move of the episode, from the last to the first:  G ← R + γ G,  and  Q(S,A) ← Q(S,A) + α [G − Q(S,A)]

    In an episode that is cut short, G holds the rewards up to there.
    """
    episode: Trajectory = agent.memory
    G = 0.0
    while episode.length[0]:
        state, action, reward = episode.pop()
        if agent.every_visit or not episode.contains(state, action):
            update_towards_return(agent, state, action, reward, G)
        G = reward + agent.gamma * G


def update_towards_return(agent: Agent, state: int, action: int, reward: float, later_return: float) -> None:
    Q, alpha, gamma = agent.Q, agent.step_size(state, action), agent.gamma
    G = reward + gamma * later_return
    agent.journal.note_update(Q, state, action, alpha, reward, gamma, later_return, G)
    Q[state, action] += alpha * (G - Q[state, action])


@dataclass(slots=True)
class Trajectory:
    """The moves of the episode so far. The engine makes it longer before it is full."""

    states: Buffer
    actions: Buffer
    rewards: Buffer
    length: Buffer
    counts: Buffer  # by state * n_actions + action
    n_actions: int

    @classmethod
    def for_agent(cls, agent: Agent) -> Self:
        room = agent.episode_room
        return cls(ints(room), ints(room), floats(room), ints(1), ints(len(agent.Q.values)), agent.Q.n_actions)

    def append(self, state: int, action: int, reward: float) -> None:
        index = self.length[0]
        self.states[index], self.actions[index], self.rewards[index] = state, action, reward
        self.counts[state * self.n_actions + action] += 1
        self.length[0] += 1

    def pop(self) -> tuple[int, int, float]:
        self.length[0] -= 1
        index = self.length[0]
        self.counts[self.states[index] * self.n_actions + self.actions[index]] -= 1
        return self.states[index], self.actions[index], self.rewards[index]

    def contains(self, state: int, action: int) -> bool:
        return self.counts[state * self.n_actions + action] > 0

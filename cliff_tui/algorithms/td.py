"""One-step temporal-difference control: chapter 6. Compare what each rule takes as `next_value`."""

from dataclasses import dataclass
from typing import Self

from cliff_tui.algorithms.agent import NO_ACTION, Agent
from cliff_tui.algorithms.q_table import QTable


def q_learning(agent: Agent, state: int, action: int, reward: float, next_state: int) -> int:
    """Q(S,A) ← Q(S,A) + α [R + γ max Q(S′,·) − Q(S,A)]

    Section 6.5. It is off-policy: the target assumes the best next action, whichever one is then taken.
    """
    Q, alpha, gamma = agent.Q, agent.step_size(state, action), agent.gamma

    next_value = Q.max(next_state)
    target = reward + gamma * next_value
    agent.journal.note_update(Q, state, action, alpha, reward, gamma, next_value, target)
    Q[state, action] += alpha * (target - Q[state, action])
    return NO_ACTION


def sarsa(agent: Agent, state: int, action: int, reward: float, next_state: int) -> int:
    """Q(S,A) ← Q(S,A) + α [R + γ Q(S′,A′) − Q(S,A)]

    Section 6.4. It is on-policy: A′ is chosen before the update, and is the action then taken.
    """
    Q, alpha, gamma = agent.Q, agent.step_size(state, action), agent.gamma

    next_action = agent.choose_action(next_state)
    next_value = Q[next_state, next_action]
    target = reward + gamma * next_value
    agent.journal.note_update(Q, state, action, alpha, reward, gamma, next_value, target)
    Q[state, action] += alpha * (target - Q[state, action])
    return next_action


def expected_sarsa(agent: Agent, state: int, action: int, reward: float, next_state: int) -> int:
    """Q(S,A) ← Q(S,A) + α [R + γ Σ π(a|S′) Q(S′,a) − Q(S,A)]

    Section 6.6. The ε-greedy policy π gives 1 − ε to the best action, and shares ε among all of them.
    """
    Q, alpha, gamma, epsilon = agent.Q, agent.step_size(state, action), agent.gamma, agent.epsilon

    next_value = (1 - epsilon) * Q.max(next_state) + epsilon / Q.n_allowed[next_state] * Q.sum(next_state)
    target = reward + gamma * next_value
    agent.journal.note_update(Q, state, action, alpha, reward, gamma, next_value, target)
    Q[state, action] += alpha * (target - Q[state, action])
    return NO_ACTION


@dataclass(slots=True)
class TwoTables:
    Q1: QTable
    Q2: QTable

    @classmethod
    def for_agent(cls, agent: Agent) -> Self:
        return cls(agent.Q.copy(), agent.Q.copy())


def double_q(agent: Agent, state: int, action: int, reward: float, next_state: int) -> int:
    """Q1(S,A) ← Q1(S,A) + α [R + γ Q2(S′, argmax Q1(S′,·)) − Q1(S,A)]

    Section 6.7. One table picks the best next action and the other says what it is worth. A coin decides which is
    which, and the agent acts on their mean.
    """
    Q1, Q2, alpha, gamma = agent.memory.Q1, agent.memory.Q2, agent.alpha, agent.gamma
    coin = agent.random.below(2)
    agent.journal.note_coin(coin)
    if coin == 1:
        Q1, Q2 = Q2, Q1

    next_value = Q2[next_state, Q1.argmax(next_state)]
    target = reward + gamma * next_value
    agent.journal.note_update(Q1, state, action, alpha, reward, gamma, next_value, target)
    Q1[state, action] += alpha * (target - Q1[state, action])
    agent.Q[state, action] = (Q1[state, action] + Q2[state, action]) / 2
    return NO_ACTION

"""The arrays of one learning run, and the few operations that every update rule is made of.

This module, `rules` and `loop` are the plain Python that Numba accepts. They run interpreted on memoryviews and
compiled on raw pointers, so they only ever index their arrays. A *pair* is `state * width + action`.
"""

import sys
from typing import Any, NamedTuple, TypeAlias

# An ndarray, a memoryview or a pointer, depending on who runs the code.
Buffer: TypeAlias = Any

NO_ACTION = -1
FELL, ENDED = 1, 2
LOWEST = -sys.float_info.max  # every real value is at least this; a missing action's -inf is not

# A 64-bit congruential generator (Steele and Vigna's multiplier) is one integer to checkpoint, and gives the same
# stream interpreted and compiled. All three constants are at least 2**63, which makes Numba treat them as unsigned.
MULTIPLIER, INCREMENT, WORD = 0xD1342543DE82EF95, 0x9E3779B97F4A7C15, 0xFFFFFFFFFFFFFFFF
RANDOM_BITS, HALF_BITS = 48, 24
RANDOM_MASK, HALF_MASK = (1 << RANDOM_BITS) - 1, (1 << HALF_BITS) - 1


class Fixed(NamedTuple):
    """What a run reads and never changes: its world and its settings."""

    states: int
    width: int  # actions a state
    branches: int  # outcomes a pair
    allowed: Buffer  # by state: how many of its actions exist
    successor: Buffer  # by outcome
    reward: Buffer
    event: Buffer  # FELL and ENDED bits
    threshold: Buffer  # a draw below this picks this outcome or an earlier one
    starts: Buffer
    start_count: int
    max_steps: int
    alpha: float
    gamma: float
    epsilon_decay: float
    epsilon_min: float
    random_ties: bool
    n: int
    lambda_: float
    planning: int


class Live(NamedTuple):
    """All that a run changes. Terminal states hold zeros, so no rule has to ask whether the episode is over."""

    q: Buffer  # by pair; -inf where there is no such action
    top: Buffer  # by state: max Q
    greedy: Buffer  # the first action worth `top`
    ties: Buffer  # how many actions a greedy choice is drawn from
    visits: Buffer
    # The rest hold one number each.
    random: Buffer
    epsilon: Buffer
    explore_below: Buffer  # epsilon, scaled for comparing with a draw
    exploring: Buffer  # whether the latest choice was an exploring one
    state: Buffer
    action: Buffer  # chosen but not yet taken, or NO_ACTION
    total: Buffer
    episode_step: Buffer
    steps: Buffer
    episodes: Buffer
    falls: Buffer


class Run(NamedTuple):
    fixed: Fixed
    live: Live
    memory: Any  # the algorithm's own arrays
    journal: Any  # a list while a step is being explained, else None


def note(run: Run, *entry: Any) -> None:
    """Record numbers for the explanation of a step. Compiled, this is nothing at all."""
    if run.journal is not None:
        run.journal.append(entry)


def draw(live: Live) -> int:
    word = (live.random[0] * MULTIPLIER + INCREMENT) & WORD
    live.random[0] = word
    bits: int = (word >> (64 - RANDOM_BITS)) & RANDOM_MASK
    return bits


def draw_below(live: Live, count: int) -> int:
    return (draw(live) * count) >> RANDOM_BITS


def set_epsilon(live: Live, epsilon: float) -> None:
    live.epsilon[0] = epsilon
    live.explore_below[0] = int(epsilon * (1 << HALF_BITS))


def choose(run: Run, state: int) -> int:
    """An ε-greedy action."""
    live, width = run.live, run.fixed.width
    bits = draw(live)
    exploring = (bits >> HALF_BITS) < live.explore_below[0]
    live.exploring[0] = exploring
    if exploring and run.fixed.allowed[state] == width:
        return ((bits & HALF_MASK) * width) >> HALF_BITS
    action: int = live.greedy[state]
    if exploring or live.ties[state] > 1:
        floor = LOWEST if exploring else live.top[state]
        candidates = run.fixed.allowed[state] if exploring else live.ties[state]
        # Counting past the candidates, rather than breaking at one, leaves the processor no branch to guess wrong.
        skip = ((bits & HALF_MASK) * candidates) >> HALF_BITS
        action = 0
        for other in range(width - 1):
            skip -= live.q[state * width + other] >= floor
            action += skip >= 0
    return action


def write(run: Run, state: int, action: int, value: float) -> None:
    """Set one Q-value, and keep the state's maximum and greedy action true."""
    live, width = run.live, run.fixed.width
    q, row = live.q, state * width
    old = q[row + action]
    q[row + action] = value
    if value == old or (old < live.top[state] and value < live.top[state]):
        return
    top = q[row]
    for other in range(1, width):
        top = q[row + other] if q[row + other] > top else top
    ties = first = 0
    for other in range(width - 1):
        ties += q[row + other] == top
        first += ties == 0
    ties += q[row + width - 1] == top
    live.top[state], live.greedy[state] = top, first
    live.ties[state] = ties if run.fixed.random_ties else 1


def nudge(run: Run, state: int, action: int, old: float, reward: float, discount: float, future: float) -> float:
    """Move an estimate one step of size α towards its target."""
    target = reward + discount * future
    new = old + run.fixed.alpha * (target - old)
    note(run, "update", state, action, old, reward, discount, future, target, new)
    return new


def update(run: Run, state: int, action: int, reward: float, discount: float, future: float) -> None:
    old = run.live.q[state * run.fixed.width + action]
    write(run, state, action, nudge(run, state, action, old, reward, discount, future))

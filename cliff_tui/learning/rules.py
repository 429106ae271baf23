"""One small function for each update rule, after Sutton and Barto, second edition.

A rule learns from one move and returns the next action if it had to choose it, or else NO_ACTION. A rule that keeps
earlier moves in mind also has a `close` function, called when an episode ends or the user forces a move.
"""

from typing import NamedTuple

from cliff_tui.learning.run import LOWEST, NO_ACTION, Buffer, Run, choose, draw_below, note, nudge, update, write

# A fainter trace is dropped, so a step costs what its live traces cost whatever the size of the world.
FAINTEST_TRACE = 1e-6


def q_learning(run: Run, state: int, action: int, reward: float, after: int) -> int:
    """Section 6.5."""
    update(run, state, action, reward, run.fixed.gamma, run.live.top[after])
    return NO_ACTION


def sarsa(run: Run, state: int, action: int, reward: float, after: int) -> int:
    """Section 6.4."""
    chosen = choose(run, after)
    update(run, state, action, reward, run.fixed.gamma, run.live.q[after * run.fixed.width + chosen])
    return chosen


def expected_sarsa(run: Run, state: int, action: int, reward: float, after: int) -> int:
    """Section 6.6."""
    live, width = run.live, run.fixed.width
    total = 0.0
    for other in range(width):
        value = live.q[after * width + other]
        total += value if value >= LOWEST else 0.0
    epsilon = live.epsilon[0]
    expected = (1 - epsilon) * live.top[after] + epsilon / run.fixed.allowed[after] * total
    update(run, state, action, reward, run.fixed.gamma, expected)
    return NO_ACTION


class Twins(NamedTuple):
    q: Buffer  # the two tables' values, side by side for each pair


def double_q(run: Run, state: int, action: int, reward: float, after: int) -> int:
    """Section 6.7: one table picks the best next action and the other says what it is worth."""
    twins, width = run.memory.q, run.fixed.width
    own = draw_below(run.live, 2)
    best = after * width
    for pair in range(best + 1, best + width):
        best = pair if twins[2 * pair + own] > twins[2 * best + own] else best
    note(run, "twin", own)
    here = 2 * (state * width + action)
    twins[here + own] = nudge(run, state, action, twins[here + own], reward, run.fixed.gamma, twins[2 * best + 1 - own])
    write(run, state, action, (twins[here] + twins[here + 1]) / 2)
    return NO_ACTION


class Window(NamedTuple):
    """The moves that still wait for their update, oldest first."""

    states: Buffer
    actions: Buffer
    rewards: Buffer
    length: Buffer


def n_step_sarsa(run: Run, state: int, action: int, reward: float, after: int) -> int:
    """Section 7.2."""
    window = run.memory
    end = window.length[0]
    window.states[end], window.actions[end], window.rewards[end] = state, action, reward
    window.length[0] = end + 1
    for place in range(end + 1):
        note(run, "window", window.states[place], window.rewards[place])
    chosen = choose(run, after)
    if end + 1 == run.fixed.n:
        update_oldest(run, after, chosen)
    return chosen


def update_oldest(run: Run, after: int, chosen: int) -> None:
    window = run.memory
    state, action, length = window.states[0], window.actions[0], window.length[0]
    rewards, discount = window.rewards[0], run.fixed.gamma
    for place in range(1, length):
        rewards += discount * window.rewards[place]
        discount *= run.fixed.gamma
        window.states[place - 1] = window.states[place]
        window.actions[place - 1] = window.actions[place]
        window.rewards[place - 1] = window.rewards[place]
    window.length[0] = length - 1
    update(run, state, action, rewards, discount, run.live.q[after * run.fixed.width + chosen])


def close_window(run: Run, after: int, chosen: int) -> None:
    while run.memory.length[0]:
        update_oldest(run, after, chosen)


class Traces(NamedTuple):
    """The pairs whose trace is alive."""

    states: Buffer
    actions: Buffer
    strengths: Buffer
    length: Buffer


def sarsa_lambda(run: Run, state: int, action: int, reward: float, after: int) -> int:
    """Section 12.7, with replacing traces: this move's pair has trace 1, and earlier ones share in its error."""
    fixed, q, traces = run.fixed, run.live.q, run.memory
    chosen = choose(run, after)
    future = q[after * fixed.width + chosen]
    change = fixed.alpha * (reward + fixed.gamma * future - q[state * fixed.width + action])
    update(run, state, action, reward, fixed.gamma, future)
    kept = 0
    for place in range(traces.length[0]):
        earlier, taken = traces.states[place], traces.actions[place]
        strength = traces.strengths[place] * (fixed.gamma * fixed.lambda_)
        if strength >= FAINTEST_TRACE and (earlier != state or taken != action):
            note(run, "trace", earlier, strength)
            write(run, earlier, taken, q[earlier * fixed.width + taken] + change * strength)
            traces.states[kept], traces.actions[kept], traces.strengths[kept] = earlier, taken, strength
            kept += 1
    traces.states[kept], traces.actions[kept], traces.strengths[kept] = state, action, 1.0
    traces.length[0] = kept + 1
    return chosen


def close_traces(run: Run, after: int, chosen: int) -> None:
    run.memory.length[0] = 0


class Model(NamedTuple):
    """The last outcome of every pair seen, in the order first seen."""

    states: Buffer
    actions: Buffer
    rewards: Buffer
    afters: Buffer
    place_after: Buffer  # by pair: one more than its place in the lists, or 0 if unseen
    length: Buffer


def dyna_q(run: Run, state: int, action: int, reward: float, after: int) -> int:
    """Section 8.2: Q-learning on the real move, then on remembered ones."""
    model, pair = run.memory, state * run.fixed.width + action
    q_learning(run, state, action, reward, after)
    if not model.place_after[pair]:
        model.length[0] += 1
        model.place_after[pair] = model.length[0]
    place = model.place_after[pair] - 1
    model.states[place], model.actions[place], model.rewards[place], model.afters[place] = state, action, reward, after
    for _ in range(run.fixed.planning):
        place = draw_below(run.live, model.length[0])
        q_learning(run, model.states[place], model.actions[place], model.rewards[place], model.afters[place])
    return NO_ACTION


def close_nothing(run: Run, after: int, chosen: int) -> None:
    return

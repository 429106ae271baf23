"""The one learning loop. Every mode, world and algorithm goes through `advance`, interpreted or compiled."""

import math
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from cliff_tui.learning.run import ENDED, FELL, NO_ACTION, Buffer, Run, choose, draw, draw_below, note, set_epsilon

Learn: TypeAlias = Callable[[Run, int, int, float, int], int]
Close: TypeAlias = Callable[[Run, int, int], None]

SLICE = 4096  # steps that a batch takes between looks at its stop flag
LARGEST_VALUE = 1e100


def pick_start(run: Run) -> int:
    start: int = run.fixed.starts[draw_below(run.live, run.fixed.start_count)]
    return start


def pick_outcome(run: Run, state: int, action: int) -> int:
    fixed = run.fixed
    first = outcome = (state * fixed.width + action) * fixed.branches
    if fixed.branches > 1:
        bits = draw(run.live)
        for branch in range(fixed.branches - 1):
            outcome += bits >= fixed.threshold[first + branch]
    return outcome


def advance(learn: Learn, close: Close, run: Run, log: Buffer, steps: int, episodes: int, falls: int) -> int:
    """Learn until this many more steps, episodes or falls have passed, whichever comes first.

    Writes the return and the length of each finished episode to `log`, side by side, and gives their number.
    """
    fixed, live = run.fixed, run.live
    state, action, total = live.state[0], live.action[0], live.total[0]
    taken = finished = fallen = 0
    cut_at = fixed.max_steps - live.episode_step[0]
    while taken < steps:
        if action == NO_ACTION:
            action = choose(run, state)
        outcome = pick_outcome(run, state, action)
        after, reward, event = fixed.successor[outcome], fixed.reward[outcome], fixed.event[outcome]
        live.visits[state] += 1
        total += reward
        taken += 1
        note(run, "move", state, action, outcome, live.exploring[0], total)
        action = learn(run, state, action, reward, after)
        note(run, "next", action)
        state = after
        if event or taken >= cut_at:
            fallen += event & FELL
            # An episode cut short has still bootstrapped from `after`: the step limit is not an ending.
            if event & ENDED or taken >= cut_at:
                close(run, state, action)
                log[2 * finished], log[2 * finished + 1] = total, fixed.max_steps - (cut_at - taken)
                finished += 1
                set_epsilon(live, max(fixed.epsilon_min, live.epsilon[0] * fixed.epsilon_decay))
                state, action, total, cut_at = pick_start(run), NO_ACTION, 0.0, taken + fixed.max_steps
            if finished == episodes or fallen == falls:
                break
    live.state[0], live.action[0], live.total[0] = state, action, total
    live.episode_step[0] = fixed.max_steps - (cut_at - taken)
    live.steps[0] += taken
    live.episodes[0] += finished
    live.falls[0] += fallen
    return finished


class Batch(NamedTuple):
    """Many runs from one fresh state, and the sums that they add up to."""

    seeds: Buffer
    runs: int
    episodes: int
    stride: int  # episodes averaged into one point of the curve
    memory: Buffer  # every array that the run changes, as words
    fresh: Buffer
    words: int
    log: Buffer
    # These hold two numbers side by side, as the log does: one for the return and one for the length.
    sums: Buffer  # by point of the curve, over the runs
    squares: Buffer
    means: Buffer  # by run
    tally: Buffer  # episodes and steps so far, read by another thread
    stop: Buffer  # set by another thread


def repeat(learn: Learn, close: Close, run: Run, batch: Batch) -> None:
    for index in range(batch.runs):
        for word in range(batch.words):
            batch.memory[word] = batch.fresh[word]
        run.live.random[0] = batch.seeds[index]
        run.live.state[0] = pick_start(run)
        point = filled = 0
        earned = walked = all_earned = 0.0
        while run.live.episodes[0] < batch.episodes:
            if batch.stop[0]:
                return
            finished = advance(learn, close, run, batch.log, SLICE, batch.episodes - run.live.episodes[0], -1)
            batch.tally[0] += finished
            for episode in range(finished):
                all_earned += batch.log[2 * episode]
                earned, walked, filled = (
                    earned + batch.log[2 * episode],
                    walked + batch.log[2 * episode + 1],
                    filled + 1,
                )
                if filled == batch.stride:
                    batch.sums[point] += earned
                    batch.sums[point + 1] += walked
                    batch.squares[point] += earned * earned
                    batch.squares[point + 1] += walked * walked
                    point, filled, earned, walked = point + 2, 0, 0.0, 0.0
        batch.means[2 * index] = all_earned / batch.episodes if is_sound(run) else math.nan
        batch.means[2 * index + 1] = run.live.steps[0] / batch.episodes
        batch.tally[1] += run.live.steps[0]


def is_sound(run: Run) -> bool:
    """False once values have overflowed."""
    sound = True
    for state in range(run.fixed.states):
        sound &= abs(run.live.top[state]) < LARGEST_VALUE
    return sound

"""Many runs from one fresh state, in one call, and the sums that they add up to."""

import math
from dataclasses import dataclass

from cliff_tui.algorithms.buffers import Buffer, floats, ints
from cliff_tui.algorithms.catalogue import EndEpisode, Learn
from cliff_tui.arrays import Ints
from cliff_tui.engine import loop
from cliff_tui.engine.state import Simulation, seed_words

_STEPS_BETWEEN_STOPS = 4096


@dataclass(slots=True)
class Batch:
    seeds: Buffer
    runs: int
    episodes: int
    stride: int  # episodes averaged into one point of the curve
    block: Buffer  # all that a run changes
    fresh_block: Buffer
    block_size: int
    log: Buffer
    # These hold two numbers side by side, as the log does: one for the return and one for the length.
    sums: Buffer  # by point of the curve, over the runs
    squares: Buffer
    means: Buffer  # by run
    # Another thread reads the first two, and sets the last.
    episodes_done: Buffer
    steps_done: Buffer
    stop: Buffer


def new_batch(block: Ints, seed: int, index: int, runs: int, episodes: int, stride: int, stop: Buffer) -> Batch:
    """Batch number `index` of an experiment."""
    return Batch(
        seeds=seed_words(seed, index, runs).data,
        runs=runs,
        episodes=episodes,
        stride=stride,
        block=block.data,
        fresh_block=block.copy().data,
        block_size=len(block),
        log=floats(2 * _STEPS_BETWEEN_STOPS),
        sums=floats(2 * (episodes // stride)),
        squares=floats(2 * (episodes // stride)),
        means=floats(2 * runs),
        episodes_done=ints(1),
        steps_done=ints(1),
        stop=stop,
    )


def repeat(learn: Learn, end_episode: EndEpisode, simulation: Simulation, batch: Batch) -> None:
    agent, progress = simulation.agent, simulation.progress
    for run in range(batch.runs):
        for word in range(batch.block_size):
            batch.block[word] = batch.fresh_block[word]
        agent.random.word[0] = batch.seeds[run]
        progress.state[0] = simulation.environment.sample_start(agent.random)
        point = episodes_in_point = 0
        returns = lengths = all_returns = 0.0
        while progress.episodes[0] < batch.episodes:
            if batch.stop[0]:
                return
            remaining = batch.episodes - progress.episodes[0]
            finished = loop.advance(learn, end_episode, simulation, batch.log, _STEPS_BETWEEN_STOPS, remaining, -1)
            batch.episodes_done[0] += finished
            for episode in range(finished):
                all_returns += batch.log[2 * episode]
                returns += batch.log[2 * episode]
                lengths += batch.log[2 * episode + 1]
                episodes_in_point += 1
                if episodes_in_point == batch.stride:
                    batch.sums[point] += returns
                    batch.sums[point + 1] += lengths
                    batch.squares[point] += returns * returns
                    batch.squares[point + 1] += lengths * lengths
                    point, episodes_in_point, returns, lengths = point + 2, 0, 0.0, 0.0
        batch.means[2 * run] = all_returns / batch.episodes
        batch.means[2 * run + 1] = progress.steps[0] / batch.episodes
        batch.steps_done[0] += progress.steps[0]
        for state in range(simulation.environment.n_states):
            if not abs(agent.Q.max(state)) < loop.LARGEST_VALUE:
                batch.means[2 * run] = math.nan

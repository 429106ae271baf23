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
    longest_episode: int  # that the agent's memory is sure to hold until the next stop
    needs_more_room: Buffer
    # These hold the measures side by side, as the log does.
    sums: Buffer  # by point of the curve, over the runs
    squares: Buffer
    means: Buffer  # by run
    # Another thread reads the first two, and sets the last.
    episodes_done: Buffer
    steps_done: Buffer
    stop: Buffer


def new_batch(
    block: Ints, seed: int, index: int, runs: int, episodes: int, stride: int, stop: Buffer, room: int = 0
) -> Batch:
    """Batch number `index` of an experiment. Give `room` if an episode could outgrow the agent's memory."""
    return Batch(
        seeds=seed_words(seed, index, runs).data,
        runs=runs,
        episodes=episodes,
        stride=stride,
        block=block.data,
        fresh_block=block.copy().data,
        block_size=len(block),
        log=floats(loop.MEASURES * _STEPS_BETWEEN_STOPS),
        longest_episode=room - _STEPS_BETWEEN_STOPS if room else 1 << 62,
        needs_more_room=ints(1),
        sums=floats(loop.MEASURES * (episodes // stride)),
        squares=floats(loop.MEASURES * (episodes // stride)),
        means=floats(loop.MEASURES * runs),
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
        returns = lengths = errors = all_returns = all_errors = 0.0
        while progress.episodes[0] < batch.episodes:
            batch.needs_more_room[0] = progress.episode_step[0] > batch.longest_episode
            if batch.stop[0] or batch.needs_more_room[0]:
                return
            remaining = batch.episodes - progress.episodes[0]
            finished = loop.advance(learn, end_episode, simulation, batch.log, _STEPS_BETWEEN_STOPS, remaining, -1)
            batch.episodes_done[0] += finished
            for at in range(0, loop.MEASURES * finished, loop.MEASURES):
                all_returns += batch.log[at]
                returns += batch.log[at]
                lengths += batch.log[at + 1]
                if simulation.environment.has_policy:
                    errors += batch.log[at + 2]
                episodes_in_point += 1
                if episodes_in_point == batch.stride:
                    _add_to_curve(batch, point, returns)
                    _add_to_curve(batch, point + 1, lengths)
                    if simulation.environment.has_policy:
                        _add_to_curve(batch, point + 2, errors)
                        all_errors += errors
                    point, episodes_in_point, returns, lengths, errors = point + loop.MEASURES, 0, 0.0, 0.0, 0.0
        batch.means[loop.MEASURES * run] = all_returns / batch.episodes
        batch.means[loop.MEASURES * run + 1] = progress.steps[0] / batch.episodes
        batch.means[loop.MEASURES * run + 2] = all_errors / batch.episodes
        batch.steps_done[0] += progress.steps[0]
        for state in range(simulation.environment.n_states):
            if not abs(agent.Q.max(state)) < loop.LARGEST_VALUE:
                batch.means[loop.MEASURES * run] = math.nan


def _add_to_curve(batch: Batch, index: int, value: float) -> None:
    batch.sums[index] += value
    batch.squares[index] += value * value

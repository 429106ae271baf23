from pathlib import Path

import numpy as np
import pytest

from cliff_tui.errors import CliffError
from cliff_tui.learning import kernels, loop
from cliff_tui.learning.agent import Agent
from cliff_tui.learning.algorithms import ALGORITHMS
from cliff_tui.learning.history import History
from cliff_tui.learning.setup import set_up
from cliff_tui.learning.timeline import Timeline

CASES = [{"algo": algo, "slip": 0.2, "start": "anywhere"} for algo in ALGORITHMS]
CASES += [{"preset": "tutorial"}, {"world": "rooms-bonus", "algo": "expected-sarsa"}]


@pytest.mark.parametrize("flags", CASES, ids=lambda flags: "-".join(map(str, flags.values())))
def test_a_seed_gives_one_table_stepped_in_bulk_and_compiled(flags, monkeypatch):
    monkeypatch.setattr(kernels, "_loaded", {})
    setup = set_up(flags | {"seed": 5, "epsilon_decay": 0.99, "max_steps": 80})
    stepped, in_bulk, compiled = (Agent(setup) for _ in range(3))
    for _ in range(2000):
        stepped.step()
    in_bulk.advance(2000)
    compiled.kernel.load()
    compiled.advance(2000)
    assert stepped.episodes > 10
    for other in (in_bulk, compiled):
        np.testing.assert_array_equal(other.block, stepped.block)
        np.testing.assert_array_equal(other.history.recent, stepped.history.recent)


@pytest.mark.parametrize("algo", ALGORITHMS)
def test_a_missing_door_is_never_taken(algo):
    agent = Agent(set_up({"world": "rooms", "algo": algo, "seed": 1, "initial_q": -5, "alpha": 0.5}))
    doors = {(0, 4), (1, 3), (1, 5), (2, 3), (3, 4), (4, 5)}
    assert {tuple(sorted(agent.step().move[:2])) for _ in range(500)} == doors
    assert np.isfinite(agent.q).sum() == 13


@pytest.mark.parametrize("algo", ALGORITHMS)
def test_going_back_and_forward_repeats_the_steps(algo):
    timeline = Timeline(Agent(set_up({"algo": algo, "seed": 2, "slip": 0.1, "planning": 2, "lambda": 0.3})))
    timeline.advance(3000)
    seen = []
    for place in range(60):
        seen.append(timeline.agent.block.copy())
        timeline.force(place % 4) if place % 7 == 0 else timeline.advance(1)
        if place == 30:
            timeline.change(timeline.agent.setup.changed({"algo": "sarsa", "alpha": 0.7}))
    end, last = timeline.agent.block.copy(), timeline.recent[-1]
    for block in reversed(seen):
        assert timeline.back()
        np.testing.assert_array_equal(timeline.agent.block, block)
    timeline.advance(60)
    np.testing.assert_array_equal(timeline.agent.block, end)
    assert (timeline.recent[-1], timeline.agent.settings.alpha) == (last, 0.7)


def test_a_thousand_steps_can_be_taken_back_after_running_in_bulk():
    setup = set_up({"seed": 2})
    timeline, straight = Timeline(Agent(setup)), Agent(setup)
    for _ in range(20):
        timeline.advance(700)
    assert all(timeline.back() for _ in range(1000))
    straight.advance(13_000)
    np.testing.assert_array_equal(timeline.agent.block, straight.block)
    assert timeline.agent.history.episodes == straight.episodes


def test_a_forced_move_replaces_the_future():
    timeline = Timeline(Agent(set_up({"seed": 2})))
    timeline.force(0), timeline.force(0), timeline.back(), timeline.back()
    timeline.force(2)
    timeline.advance(1)
    assert [step.choice == "forced" for step in timeline.recent] == [True, False]


@pytest.mark.parametrize("algo", ALGORITHMS)
def test_changing_algorithm_carries_the_table_over(algo):
    agent = Agent(set_up({"algo": "double-q", "seed": 1}))
    agent.advance(episodes=20)
    heir = agent.successor(agent.setup.changed({"algo": algo}))
    np.testing.assert_array_equal(heir.q, agent.q)
    assert heir.episodes == 20


def test_overflow_stops_the_run_and_keeps_the_last_good_table(monkeypatch, cli):
    monkeypatch.setattr(kernels, "_loaded", {})
    monkeypatch.setattr(loop, "LARGEST_VALUE", 500)  # these settings wander far, but not to 1e100 in a test's time
    flags = {"algo": "sarsa-lambda", "alpha": 1, "lambda": 1, "gamma": 1, "seed": 1}
    timeline = Timeline(Agent(set_up(flags)))
    with pytest.raises(CliffError, match="overflowed"):
        for _ in range(100):
            timeline.advance(50)
    assert 0 < abs(timeline.agent.q.max(axis=1)).max() < 500
    typed = " ".join(f"--{name} {value}" for name, value in flags.items())
    assert "overflowed" in cli(f"train {typed} --episodes 100 --out q.npy").refusal
    assert not Path("q.npy").exists()


def test_history_stays_bounded_and_true():
    returns, history = np.random.default_rng(0).normal(size=40_000), History()
    for part in np.split(returns, [1, 700, 701, 30_000]):
        history = history.extended(part)
    assert len(history.sums) <= 512
    np.testing.assert_allclose(history.means(256), returns[: 156 * 256].reshape(-1, 256).mean(axis=1))
    assert history.recent_mean == pytest.approx(returns[-100:].mean())


def test_a_cache_that_cannot_be_written_still_gives_compiled_code(monkeypatch, write):
    monkeypatch.setattr(kernels, "_loaded", {})
    monkeypatch.setattr(kernels, "_cache_folder", kernels._cache_folder.__wrapped__)
    monkeypatch.setenv(kernels.CACHE_VARIABLE, f"{write('a-file', '')}/cache")
    agent = Agent(set_up({}))
    agent.kernel.load()
    assert agent.kernel.function

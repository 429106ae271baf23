from pathlib import Path

import numpy as np
import pytest

from cliff_tui.algorithms.catalogue import ALGORITHMS, CONTROL, PREDICTION
from cliff_tui.engine import loop
from cliff_tui.engine.history import History
from cliff_tui.engine.jit import kernel
from cliff_tui.engine.run import Run
from cliff_tui.engine.timeline import Timeline
from cliff_tui.errors import CliffError
from cliff_tui.files import folders
from cliff_tui.settings.settings import Overrides
from tests.setups import set_up

CASES = [{"algo": algo, "slip": 0.2, "start": "anywhere"} for algo in CONTROL]
CASES += [{"algo": algo, "world": "4x3", "policy": "random"} for algo in PREDICTION]
CASES += [{"algo": "sarsa", "alpha": "1/n"}]
CASES += [{"preset": "tutorial"}, {"world": "rooms-bonus", "algo": "expected-sarsa"}]


@pytest.mark.parametrize("flags", CASES, ids=lambda flags: "-".join(map(str, flags.values())))
def test_a_seed_gives_one_table_stepped_in_bulk_and_compiled(flags, monkeypatch):
    monkeypatch.setattr(kernel, "_loaded", {})
    setup = set_up(flags | {"seed": 5, "epsilon_decay": 0.99, "max_steps": 80})
    stepped, in_bulk, compiled = (Run(setup) for _ in range(3))
    for _ in range(2000):
        stepped.step()
    in_bulk.advance(2000)
    compiled.kernel.load()
    compiled.advance(2000)
    assert stepped.episodes > 10
    for other in (in_bulk, compiled):
        np.testing.assert_array_equal(other.block, stepped.block)
        np.testing.assert_array_equal(other.returns.recent, stepped.returns.recent)


@pytest.mark.parametrize("algo", CONTROL)
def test_a_missing_door_is_never_taken(algo):
    run = Run(set_up({"world": "rooms", "algo": algo, "seed": 1, "initial_q": -5, "alpha": 0.5}))
    doors = {(0, 4), (1, 3), (1, 5), (2, 3), (3, 4), (4, 5)}
    assert {tuple(sorted(run.step().transition[:2])) for _ in range(500)} == doors
    assert np.isfinite(run.q).sum() == 13


@pytest.mark.parametrize("algo", CONTROL)
def test_going_back_and_forward_repeats_the_steps(algo):
    timeline = Timeline(Run(set_up({"algo": algo, "seed": 2, "slip": 0.1, "planning": 2, "lambda": 0.3})))
    timeline.advance(3000)
    seen = []
    for place in range(60):
        seen.append(timeline.run.block.copy())
        timeline.force(place % 4) if place % 7 == 0 else timeline.advance(1)
        if place == 30:
            timeline.change(timeline.run.setup.changed(Overrides({"algo": "sarsa", "alpha": 0.7})))
    end, last = timeline.run.block.copy(), timeline.recent[-1]
    for block in reversed(seen):
        assert timeline.back()
        np.testing.assert_array_equal(timeline.run.block, block)
    timeline.advance(60)
    np.testing.assert_array_equal(timeline.run.block, end)
    assert (timeline.recent[-1], timeline.run.settings.alpha) == (last, 0.7)


def test_a_thousand_steps_can_be_taken_back_after_running_in_bulk():
    setup = set_up({"seed": 2})
    timeline, straight = Timeline(Run(setup)), Run(setup)
    for _ in range(20):
        timeline.advance(700)
    assert all(timeline.back() for _ in range(1000))
    straight.advance(13_000)
    np.testing.assert_array_equal(timeline.run.block, straight.block)
    assert timeline.run.returns.episodes == straight.episodes


def test_a_forced_move_replaces_the_future():
    timeline = Timeline(Run(set_up({"seed": 2})))
    timeline.force(0), timeline.force(0), timeline.back(), timeline.back()
    timeline.force(2)
    timeline.advance(1)
    assert [step.choice == "forced" for step in timeline.recent] == [True, False]


@pytest.mark.parametrize("algo", CONTROL)
def test_changing_algorithm_carries_the_table_over(algo):
    run = Run(set_up({"algo": "double-q", "seed": 1}))
    run.advance(episodes=20)
    continued = run.continued(run.setup.changed(Overrides(algo=algo)))
    np.testing.assert_array_equal(continued.q, run.q)
    assert continued.episodes == 20


def test_overflow_stops_the_run_and_keeps_the_last_good_table(monkeypatch, cli):
    monkeypatch.setattr(kernel, "_loaded", {})
    monkeypatch.setattr(loop, "LARGEST_VALUE", 500)  # these settings wander far, but not to 1e100 in a test's time
    flags = {"algo": "sarsa-lambda", "alpha": 1, "lambda": 1, "gamma": 1, "seed": 1}
    timeline = Timeline(Run(set_up(flags)))
    with pytest.raises(CliffError, match="overflowed"):
        for _ in range(100):
            timeline.advance(50)
    assert 0 < abs(timeline.run.q.max(axis=1)).max() < 500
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
    monkeypatch.setattr(kernel, "_loaded", {})
    monkeypatch.setattr(kernel, "cache_folder", folders.cache_folder.__wrapped__)
    monkeypatch.setenv(folders.CACHE_VARIABLE, f"{write('a-file', '')}/cache")
    run = Run(set_up({}))
    run.kernel.load()
    assert run.kernel.is_loaded


def test_a_decayed_epsilon_outlasts_a_change_of_other_settings():
    run = Run(set_up({"epsilon": 0.8, "epsilon_decay": 0.5, "max_steps": 1}))
    run.advance(episodes=2)
    assert run.continued(run.setup.changed(Overrides(alpha=1))).epsilon == 0.2
    assert run.continued(run.setup.changed(Overrides(epsilon=0.6))).epsilon == 0.6


def test_a_rule_is_told_of_a_forced_move_though_it_has_no_action_waiting(monkeypatch):
    calls = []
    monkeypatch.setitem(ALGORITHMS, "dyna-q", ALGORITHMS["dyna-q"]._replace(end_episode=lambda *_: calls.append(1)))
    run = Run(set_up({"algo": "dyna-q"}))
    run.step(), run.step(forced=0)
    assert calls == [1]


def test_dyna_qs_model_outlasts_a_change_of_settings():
    run = Run(set_up({"algo": "dyna-q", "planning": 0, "seed": 1}))
    run.advance(200)
    step = run.continued(run.setup.changed(Overrides(planning=20))).step()
    assert len({update[:2] for update in step.updates}) > 5

"""Quick, seeded versions of the book's experiments. The figures come from an independent implementation."""

import statistics

import numpy as np
import pytest

from cliff_tui.engine.experiment import run_experiment
from cliff_tui.engine.jit import kernel
from cliff_tui.engine.jit.kernel import Kernel
from cliff_tui.engine.run import Run
from tests.setups import set_up


def average(runs, jobs=2, **flags):
    setup = set_up({"seed": 1} | flags)
    Kernel.for_setup("repeat", setup).load()
    return run_experiment([setup], runs, jobs)[0]


@pytest.mark.parametrize(
    ("algo", "late", "interim", "asymptotic"),
    [
        ("q-learning", -50.1, (-150.0, -80.6, -74.7), (-50.8, -50.9, -50.9)),
        ("sarsa", -26.9, (-139.4, -71.3, -72.2), (-22.0, -27.0, -84.1)),
        ("expected-sarsa", -20.8, (-134.1, -56.2, -44.1), (-20.8, -20.7, -20.7)),
    ],
)
def test_example_6_6_and_figure_6_3(algo, late, interim, asymptotic):
    book = {"preset": "textbook", "algo": algo}
    assert average(2000, **book).returns.curve[400:].mean() == pytest.approx(late, abs=0.5)
    for alpha, expected in zip((0.1, 0.5, 1), interim, strict=True):
        assert average(3000, **book, alpha=alpha, episodes=100).returns.mean == pytest.approx(expected, abs=0.6)
    for alpha, expected in zip((0.1, 0.5, 0.9), asymptotic, strict=True):
        assert average(4, **book, alpha=alpha, episodes=100_000).returns.mean == pytest.approx(expected, rel=0.02)


@pytest.mark.parametrize(("planning", "needed"), [(0, 25), (5, 5), (50, 3)])
def test_figure_8_2(planning, needed):
    steps = average(200, world="maze", algo="dyna-q", planning=planning, initial_q=0, episodes=40).lengths.curve
    assert 1 + np.argmax(steps < 25) == pytest.approx(needed, rel=0.2)


def test_results_depend_on_neither_cores_nor_compiling(monkeypatch):
    compiled = [average(40, jobs, episodes=10, max_steps=50) for jobs in (1, 3)]
    monkeypatch.setattr(kernel, "_loaded", {})
    for result in (compiled[1], run_experiment([compiled[0].setup], 40, 2)[0]):
        assert (result.returns.mean, result.returns.ci95) == (compiled[0].returns.mean, compiled[0].returns.ci95)
        assert result.returns.curve.tolist() == compiled[0].returns.curve.tolist()


def test_one_run_is_the_run_that_train_makes():
    result = average(1, episodes=50)
    run = Run(result.setup)
    run.advance(episodes=50)
    assert result.returns.curve.tolist() == run.returns.recent.tolist()
    assert (result.steps, result.returns.ci95) == (run.steps, None)


def test_the_interval_is_students():
    # One step at ε 1 returns -100 or -1, so the mean tells how many runs gave each.
    returns = average(20, episodes=1, max_steps=1, epsilon=1).returns
    falls = round((-returns.mean - 1) / 99 * 20)
    assert 0 < falls < 20
    deviation = statistics.stdev([-100] * falls + [-1] * (20 - falls))
    assert returns.spread[0] == pytest.approx(deviation)
    assert returns.ci95 == pytest.approx(2.093 * deviation / 20**0.5, rel=1e-3)

import numpy as np
import pytest

import cliff_tui
from cliff_tui.app.race.racing import Racing
from cliff_tui.engine.jit.kernel import Kernel
from cliff_tui.settings.settings import Overrides
from tests.app.driver import started


def entering(*algos):
    return lambda session: session.state(Racing).begin(
        [session.first_setup.changed(Overrides(algo=algo)) for algo in algos]
    )


async def test_left_alone_it_shows_the_classic_result():
    async with started("race") as app:
        for _ in range(20):
            await app.wait(1)
            episodes = [each.run.episodes for each in app.racing.contestants]
            assert max(episodes) - min(episodes) <= 20
        assert episodes[0] > 1000
        assert "Q-learning has the better greedy route (-13 against" in app.words
        assert "but SARSA does better while exploring" in app.words


async def test_four_contestants_page_their_grids_and_keep_their_numbers():
    async with started("race", prepare=entering("q-learning", "sarsa", "double-q", "dyna-q"), episodes=20) as app:
        await app.press("t")
        await app.finish()
        assert "C: Double Q" not in app.words
        await app.press("tab tab")
        await app.wait(0)
        assert "C: Double Q" in app.words
        assert "A Q-learning -" in app.words
        assert "dashes: best possible" in app.words
        await app.press("a")
        assert len(app.racing.contestants) == 4


async def test_a_contestant_is_changed_saved_and_watched():
    async with started("race") as app:
        await app.press("n n tab p down down down")
        await app.type("0.3")
        assert "SARSA (ε 0.3)" in app.words
        await app.press("s")
        await app.type("b")
        np.testing.assert_array_equal(np.load("b.npy").reshape(48, 4), app.racing.contestants[1].run.q)
        await app.press("o")
        assert "from Race" in app.words


async def test_adding_and_dropping_and_twins_get_seeds_of_their_own():
    async with started("race", prepare=entering("sarsa", "sarsa")) as app:
        await app.press("a enter")
        assert app.racing.names == ["SARSA (seed 1)", "SARSA (seed 2)", "Q-learning (seed 1)"]
        await app.press("x x")
        assert len(app.racing.contestants) == 2


async def test_the_mean_of_many_runs_follows_the_parameters(monkeypatch):
    monkeypatch.setattr(Kernel, "load_in_background", Kernel.load)

    async def late_mean():
        await app.finish()
        await app.wait(0)
        assert "mean of 1,000 runs" in app.words
        return app.racing.averaging.bands[0].mean[-5:].mean()

    async with started("race", preset="textbook") as app:
        await app.press("space m")
        assert await late_mean() == pytest.approx(-50.1, abs=1.5)
        await app.press("p down down down")
        await app.type("0")
        assert await late_mean() == -13


async def test_the_standings_give_each_contestants_exact_numbers():
    table = cliff_tui.solve(gamma=1, flat=True).q

    def enter(session):
        session.state(Racing).begin([session.first_setup.changed(Overrides(epsilon=each)) for each in (0.1, 0)], table)

    async with started("race", prepare=enter, gamma=1) as app:
        rows = [line.split()[-3:] for line in app.panel("Episode").lines[:3]]
        assert rows == [["route", "exploring", "falls"], ["-13", "-50.8", "25.5%"], ["-13", "-13", "0%"]]

import re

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
        assert "But SARSA does better while exploring" in app.words


async def test_four_contestants_page_their_grids_and_keep_their_numbers():
    async with started("race", prepare=entering("q-learning", "sarsa", "double-q", "dyna-q"), episodes=20) as app:
        await app.press("t")
        await app.finish()
        assert "C: Double Q" not in app.words
        await app.press("tab tab")
        await app.wait(0)
        assert "C: Double Q" in app.words
        assert re.search(r"last 100( -[\d.]+){4}", app.panel("In episode").words)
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
        rows = [line.split()[-2:] for line in app.panel("In episode").lines[2:]]
        assert rows == [["-13", "-13"], ["-50.8", "-13"], ["25.5%", "0.0%"], ["0.1", "0"]]


async def test_where_every_return_is_the_same_the_standings_are_in_steps():
    table = cliff_tui.solve("maze", flat=True).q

    def enter(session):
        session.state(Racing).begin([session.first_setup] * 2, table)

    async with started("race", prepare=enter, world="maze") as app:
        assert "greedy route 14 14" in app.panel("In episode").words
        assert "Steps per episode" in app.words


@pytest.mark.parametrize("size", [(80, 24), (120, 36), (200, 55)])
async def test_the_boards_have_most_of_the_room(size):
    async with started("race", size=size) as app:
        boards, cards = (sum(each.place.area for each in app.app.screen.query(kind)) for kind in ("Board", "Card"))
        assert boards > 1.4 * cards


async def test_without_numba_it_says_so_and_does_not_wait_for_the_mean(monkeypatch):
    monkeypatch.setattr("cliff_tui.engine.jit.kernel._obstacles", ["Numba is not installed"])
    async with started("race", paused=True) as app:
        await app.press("m")
        assert "Numba is not installed" in app.words
        assert not app.racing.averaging.is_busy

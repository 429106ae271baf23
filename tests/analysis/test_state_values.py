"""A state's value is that of the policy named. The figures come from a linear solve on Gymnasium's cliff."""

import numpy as np
import pytest

import cliff_tui
from cliff_tui.analysis.solve import solve
from tests.app.driver import started
from tests.setups import set_up


@pytest.mark.parametrize(("gamma", "value"), [(1, -20.707677), (0.95, -14.882832)])
def test_solve_gives_the_epsilon_greedy_policys_value(cli, gamma, value):
    result = cliff_tui.solve(algo="sarsa", gamma=gamma)
    printed = cli(f"solve --algo sarsa --gamma {gamma} --json").json
    found = [result.start_value, result.values[3, 0], printed["start_value"], printed["values"][3][0]]
    assert found == pytest.approx([value] * 4, abs=1e-6)
    assert f"{value} at (3,0), with its random moves counted in" in str(result)
    assert f"\n{value:.2f} " in str(result)


async def test_every_board_shows_the_epsilon_greedy_policys_value():
    exact = solve(set_up({}).world, 1, 0.1).q
    async with started(size=(170, 45), table=exact, algo="sarsa", gamma=1) as app:
        app.run._progress.state[0] = 0  # out of the way
        await app.press("space")
        assert "ε-greedy values" in app.words
        assert "-20.7" in app.cell(3, 0).words


async def test_the_distance_is_between_epsilon_greedy_values():
    table = np.array(solve(set_up({}).world, 1, 0.1).q)
    table[0, 2] -= 40  # a move that is not the best, and is taken one time in 40
    async with started(size=(120, 36), table=table, algo="sarsa", gamma=1) as app:
        await app.press("space v v v")
        assert "1.00" in app.cell(0, 0).words


async def test_a_race_says_whose_values_are_epsilon_greedy():
    async with started("race") as app:
        assert app.words.count("ε-greedy values") == 1

"""Routes and the best possible, within the step limit. The small worlds are worked by hand."""

import gymnasium
import numpy as np
import pytest

import cliff_tui
from cliff_tui.analysis.route import greedy_route
from cliff_tui.analysis.solve import solve
from cliff_tui.analysis.verdict import best_possible, best_route, best_score
from cliff_tui.app.race.contestant import Contestant
from cliff_tui.reports.verdicts import describe_best
from cliff_tui.worlds.grid import Grid
from tests.app.driver import started
from tests.setups import set_up


def test_a_route_longer_than_the_limit_does_not_arrive(cli):
    route = cli("solve --max-steps 12 --json").json["greedy"]
    assert (route["outcome"], route["steps"], route["return"], route["path"][-1]) == ("truncated", 12, -12, [2, 11])
    out = cli("solve --max-steps 12").out
    assert "greedy route     does not arrive within the limit of 12 steps, return -12" in out
    assert "best possible    no route arrives within the limit of 12 steps, return -12" in out


def test_a_route_may_arrive_on_the_last_step():
    assert cliff_tui.solve(max_steps=13).route.outcome == "goal"


def test_with_slips_running_out_of_steps_is_not_a_loop():
    assert cliff_tui.solve(slip=0.1, max_steps=10).route.outcome == "truncated"
    always_up = np.zeros(48, dtype=int)  # it slips left and right, and never down
    assert greedy_route(set_up({"slip": 0.1}).world, always_up, 10).outcome == "loop"


@pytest.mark.parametrize(("limit", "best"), [(4, "4 steps, return 10"), (3, "2 steps, return 1")])
def test_the_best_route_is_one_that_fits_the_limit(write, limit, best):
    text = 'map = "a.S...G"\n[rewards]\nstep = 0\ngoal = 10\n[tiles.a]\nkind = "goal"\nreward = 1\n'
    assert describe_best(best_possible(set_up({"world": write("exits.toml", text), "max_steps": limit}))) == best


@pytest.mark.parametrize("limit", [20, 2000])
def test_waiting_for_the_limit_can_be_best(write, limit):
    world = write("toll.toml", 'map = "S.G"\n[rewards]\ngoal = -5000\n')
    best = best_possible(set_up({"world": world, "max_steps": limit}))
    assert describe_best(best) == f"return -{limit}, by keeping away from the goal"


def test_a_long_limit_counts_too():
    rows = ["." * 100 if row % 2 == 0 else ("#" * 99 + ".")[:: 1 if row % 4 == 1 else -1] for row in range(21)]
    winding = Grid("winding", ("S" + rows[0][1:], *rows[1:-1], rows[-1][1:] + "G"))  # 11 × 99 + 20 = 1,109 steps
    assert [best_possible(set_up({"max_steps": limit}, winding)).total for limit in (1050, 1200)] == [-1050, -1109]


def test_no_episode_is_longer_than_the_limit():
    assert best_score(set_up({"world": "maze", "max_steps": 10})) == 10


def test_with_slips_there_is_one_best_and_it_reads_as_a_chance():
    outcomes, chance = gymnasium.make("FrozenLake8x8-v1").unwrapped.P, [0.0] * 64
    for _ in range(200):
        chance = [
            max(sum(p * (reward + (not done) * chance[to]) for p, to, reward, done in move) for move in moves.values())
            for moves in outcomes.values()
        ]
    lake = set_up({"world": "lake8"})
    assert describe_best(best_possible(lake)) == f"arrives {chance[0]:.1%} of the time"
    assert best_route(lake.world, 200) is None


async def test_train_and_race_say_that_the_route_is_too_long():
    table = np.array(solve(set_up({}).world, 0.95).q)
    async with started(size=(120, 36), table=table, max_steps=10) as app:
        assert "Does not arrive within the limit of 10 steps" in app.panel("How good").words
    async with started("race", max_steps=10) as app:
        app.racing.contestants[0] = Contestant(app.racing.runs[0].setup, table)
        await app.wait(0)
        assert "greedy route long" in app.words

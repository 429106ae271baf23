"""At γ 1, a policy that never ends may be the best one."""

import numpy as np
import pytest

import cliff_tui
from cliff_tui.analysis.route import greedy_route
from cliff_tui.analysis.solve import solve
from cliff_tui.errors import CliffError
from cliff_tui.worlds.rooms import Rooms
from tests.setups import set_up

FREE_STEPS = 'map = "S.M.G"\n[rewards]\nstep = 0\n[tiles.M]\nreward = -5\n'


def test_staying_put_is_best_when_every_way_to_the_goal_costs(write):
    result = cliff_tui.solve(write("mud.toml", FREE_STEPS), gamma=1)
    assert (result.values.tolist(), result.route.outcome) == ([[0, 0, 0, 0, 0]], "loop")
    assert "staying put earns 0" in str(result)


def test_the_solver_collects_a_reward_before_it_stays():
    no = np.nan
    rooms = Rooms("den", np.array([[0, 1, no], [no, 0, -5], [no, no, no]]), ("0", "1", "2"))
    solution = solve(set_up({}, rooms).world, 1)
    assert (solution.values.tolist(), solution.policy[:2].tolist()) == ([1, 0, 0], [1, 1])


@pytest.mark.parametrize("name", ["maze", "lake", "lake8", "rooms"])
def test_the_solver_arrives_where_that_is_as_good(name):
    world = set_up({"world": name}).world
    solution = solve(world, 1)
    route = greedy_route(world, solution.policy, 10**6)
    assert (route.outcome, route.total) == ("goal", pytest.approx(solution.values[world.origin]))


def random_worlds(write, slip, goals):
    """Free ground with mud, walls and traps. Maps that make no world are passed over."""
    rng = np.random.default_rng(1)
    for index in range(60):
        cells = rng.choice(list(".M#C"), 12, p=[0.55, 0.3, 0.1, 0.05])
        cells[rng.choice(12, 2, replace=False)] = "S", "G"
        rows = "\n".join(map("".join, cells.reshape(3, 4)))
        text = f'map = """\n{rows}\n"""\n[rewards]\nstep = 0\ngoal = {rng.choice(goals)}\n[tiles.M]\nreward = -2\n'
        flags = {"world": write(f"{index}.toml", text), "slip": slip, "fall": ["end", "restart"][index % 2]}
        try:
            yield set_up(flags).world
        except CliffError:
            continue


def value_iteration(world, policy=None):
    values = np.zeros(world.n_states)
    for _ in range(20_000):
        q = (world.probability * (world.reward + values[world.next_state])).sum(axis=2)
        before, values = values, (q.max(axis=1) if policy is None else q[range(len(q)), policy]) * world.has_value
        if abs(values - before).max() < 1e-12:
            break
    return values


# With slips and rewards of both signs, value iteration gambles on its last step, so it is no reference there.
@pytest.mark.parametrize(("slip", "goals"), [(0, [-1, 0, 1, 3]), (0.3, [-1, 0])])
def test_random_worlds_agree_with_value_iteration(write, slip, goals):
    worlds = list(random_worlds(write, slip, goals))
    assert len(worlds) > 40
    for world in worlds:
        solution, expected = solve(world, 1), value_iteration(world)
        np.testing.assert_allclose(solution.values, expected, atol=1e-6)
        np.testing.assert_allclose(value_iteration(world, solution.policy), expected, atol=1e-6)

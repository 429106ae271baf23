"""Each rule on cases worked out by hand, and the mistakes that other programs have shipped."""

from collections import Counter

import numpy as np
import pytest

from cliff_tui.algorithms.q_table import QTable
from cliff_tui.engine.run import Run
from cliff_tui.settings.settings import Overrides
from cliff_tui.worlds.grid import Grid
from tests.setups import set_up

UP, DOWN, LEFT, RIGHT = range(4)
START = 36


def corridor(algo, table=None, **flags):
    """Three cells and a goal. Unless a table is given, going right is worth -5, -4 and -2, and the other moves -9."""
    if table is None:
        table = np.full((4, 4), -9.0)
        table[:3, RIGHT] = -5, -4, -2
    flags = {"algo": algo, "alpha": 0.5, "gamma": 0.5, "epsilon": 0, "seed": 1} | flags
    return Run(set_up(flags, Grid("corridor", ("S..G",))), table)


def test_q_learning():
    run = corridor("q-learning")
    assert run.step().updates[0] == (0, RIGHT, -5, 0.5, -1, 0.5, -4, -3, -4)
    assert run.q[0, RIGHT] == -4


def test_sarsa_learns_from_the_action_that_it_then_takes():
    seen = set()
    for seed in range(20):
        run = corridor("sarsa", epsilon=1, seed=seed)
        step = run.step(RIGHT)
        assert run.q[0, RIGHT] == (-4 if step.next_action == RIGHT else -5.25)
        assert run.step().transition.action == step.next_action
        seen.add(step.next_action)
    assert seen == {UP, DOWN, LEFT, RIGHT}


def test_expected_sarsa():
    run = corridor("expected-sarsa", epsilon=0.4)
    # 0.7 × -4 + 0.3 × -9 = -5.5, so the target is -3.75.
    assert run.step(RIGHT).updates[0].target == pytest.approx(-3.75)
    assert run.q[0, RIGHT] == pytest.approx(-4.375)


def test_double_q_updates_one_table_with_the_other_and_shows_their_mean():
    outcomes = set()
    for seed in range(20):
        run = corridor("double-q", seed=seed, start="0,1")
        first = run.step(RIGHT)  # one table's -4 becomes -3
        assert run.q[1, RIGHT] == -3.5
        run.step(LEFT), run.step(LEFT)
        second = run.step(RIGHT)
        outcomes.add((first.coin == second.coin, second.updates[0].next_value))
    assert outcomes == {(True, -4), (False, -3)}


def test_double_q_selects_with_the_table_that_it_updates_and_evaluates_with_the_other():
    # Both tables begin with (0,1) left at -3.5 and right at -4. Going right lifts that move to -3 in one table, which
    # now prefers right. The other still prefers left, and holds -4 for right.
    next_values = {}
    for seed in range(20):
        table = np.full((4, 4), -9.0)
        table[1, [LEFT, RIGHT]], table[2] = (-3.5, -4), -2
        run = corridor("double-q", table, seed=seed, start="0,1")
        first = run.step(RIGHT)
        arriving = run.step(LEFT)
        next_values[first.coin == arriving.coin] = arriving.updates[0].next_value
    assert next_values == {True: -4, False: -3.5}


def test_n_step_sarsa_waits_and_then_empties_its_window():
    run = corridor("n-step-sarsa", n=2)
    assert not run.step().updates
    run.step()
    assert run.q[:3, RIGHT].tolist() == [-3.5, -4, -2]  # -1 - 0.5 + 0.25 × -2 = -2
    run.step()
    assert run.q[:3, RIGHT].tolist() == [-3.5, -2.75, -1.5]


def test_sarsa_lambda_shares_the_error_by_trace():
    run = corridor("sarsa-lambda", **{"lambda": 0.5})
    run.step()  # δ = 2
    assert run.step().traces == ((0, 0.25),)  # δ = 2
    assert run.q[:3, RIGHT].tolist() == [-3.75, -3, -2]
    run.step()  # δ = 1
    assert run.q[:3, RIGHT].tolist() == [-3.71875, -2.875, -1.5]
    assert not run.step().traces


def test_a_trace_is_replaced_and_not_added_to():
    # Up stays put and is the best move, so it is taken again and again. Its trace is 1 each time, never 1 + γλ.
    table = np.full((4, 4), -9.0)
    table[0, UP] = 0
    run, values = corridor("sarsa-lambda", table, **{"lambda": 1}), []
    for _ in range(3):
        run.step()
        values.append(run.q[0, UP])
    assert values == [-0.5, -0.875, -1.15625]  # δ is -1, -0.75 and -0.5625


def test_dyna_q_repeats_what_it_has_seen():
    run = corridor("dyna-q", planning=2)
    assert [update.new for update in run.step().updates] == [-4, -3.5, -3.25]


def test_dyna_q_plans_with_the_last_outcome_of_each_pair():
    # From beside the cliff, a slip makes the same move pay -1 one time and -100 another.
    run = Run(set_up({"algo": "dyna-q", "slip": 0.5, "start": "2,5", "max_steps": 1, "epsilon": 1, "seed": 1}))
    last_outcome = {}
    for step in (run.step() for _ in range(100)):
        last_outcome[step.transition[:2]] = step.transition.reward
        assert all(update.reward == last_outcome[update[:2]] for update in step.updates)


@pytest.mark.parametrize(("algo", "held"), [("n-step-sarsa", "window"), ("sarsa-lambda", "traces")])
def test_a_forced_move_cuts_windows_and_traces(algo, held):
    run = corridor(algo)
    run.step()
    step = run.step(RIGHT)
    assert step.choice == "forced"
    assert 0 not in dict(getattr(step, held))
    assert run.q[0, RIGHT] == -4


@pytest.mark.parametrize(
    ("special", "plain"),
    [
        ({"algo": "n-step-sarsa", "n": 1}, "sarsa"),
        ({"algo": "sarsa-lambda", "lambda": 0}, "sarsa"),
        ({"algo": "dyna-q", "planning": 0}, "q-learning"),
    ],
)
def test_each_family_contains_its_plain_rule(special, plain):
    common = {"seed": 3, "slip": 0.1, "max_steps": 60}
    runs = Run(set_up(special | common)), Run(set_up({"algo": plain} | common))
    for run in runs:
        run.advance(5000)
    np.testing.assert_array_equal(runs[0].q, runs[1].q)


def test_nothing_is_bootstrapped_from_a_terminal_state():
    run = Run(set_up({"alpha": 1, "start": "2,11"}), np.full((48, 4), 50.0))
    run.step(DOWN)
    assert run.q[35, DOWN] == -1


def test_the_step_limit_is_not_an_ending():
    run = Run(set_up({"alpha": 1, "gamma": 0.9, "max_steps": 1, "initial_q": -10}))
    assert run.step(UP).truncated
    assert (run.episodes, run.q[START, UP]) == (1, -10)


def first_moves(row, **flags):
    table = np.zeros((48, 4))
    table[START] = row
    setup = set_up({"epsilon": 0} | flags)
    return Counter(Run(setup.changed(Overrides(seed=seed)), table).step().transition.action for seed in range(400))


def test_ties_are_shared_evenly():
    moves = first_moves([1, 0, 1, 0])
    assert set(moves) == {0, 2}
    assert 160 < moves[0] < 240


def test_a_clear_best_is_always_taken_and_first_means_first():
    assert set(first_moves([1, 5, 0, 0])) == {1}
    assert set(first_moves([0, 1, 1, 0], ties="first")) == {1}


def test_exploring_picks_among_all_actions():
    moves = first_moves([9, 0, 0, 0], epsilon=0.5)
    assert 220 < moves[UP] < 280
    assert len(moves) == 4


def test_epsilon_decays_to_its_floor():
    run, seen = Run(set_up({"epsilon": 1, "epsilon_decay": 0.5, "epsilon_min": 0.1, "max_steps": 5})), []
    for _ in range(6):
        seen.append(run.epsilon)
        run.advance(episodes=1)
    assert seen == [1, 0.5, 0.25, 0.125, 0.1, 0.1]


def test_untried_entries_hold_the_initial_value():
    run = Run(set_up({"initial_q": 5}))
    run.step(UP)
    assert (run.q[:37] == 5).sum() == 37 * 4 - 1


@pytest.mark.parametrize(("fall", "episodes"), [("restart", 0), ("end", 1)])
def test_both_fall_rules(fall, episodes):
    run = Run(set_up({"fall": fall, "alpha": 1, "gamma": 1, "initial_q": -7}))
    run.step(RIGHT)
    assert (run.state, run.episodes, run.falls) == (START, episodes, 1)
    assert run.q[START, RIGHT] == (-100 if fall == "end" else -107)


def test_a_slip_goes_to_each_side_as_often():
    setup = set_up({"slip": 0.4, "start": "1,5"})
    moves = (Run(setup.changed(Overrides(seed=seed))).step(UP).transition for seed in range(1000))
    landings = Counter(setup.world.label(move.next_state) for move in moves)
    assert dict(landings) == pytest.approx({"(0,5)": 600, "(1,4)": 200, "(1,6)": 200}, abs=45)


def test_the_table_cannot_be_written_behind_the_agents_back():
    with pytest.raises(ValueError, match="read-only"):
        corridor("q-learning").q[0, UP] = 5


@pytest.mark.parametrize("allowed", [[0, 1, 2, 3], list(range(64)), [5, 6, 30, 63]])
def test_a_states_best_action_is_kept_up_to_date_through_any_writes(allowed):
    first = np.full((1, max(allowed) + 1), -np.inf)
    first[0, allowed] = 0
    rng, Q = np.random.default_rng(1), QTable.from_array(first)
    for write in range(2000):
        Q[0, int(rng.choice(allowed))] = float(rng.integers(-3, 3) + write // 100)
        row = Q.as_array()[0]
        assert (Q.max(0), Q.argmax(0), Q.n_best[0]) == (row.max(), row.argmax(), (row == row.max()).sum())

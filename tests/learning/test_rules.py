"""Each rule on cases worked out by hand, and the mistakes that other programs have shipped."""

from collections import Counter

import numpy as np
import pytest

from cliff_tui.learning.agent import Agent
from cliff_tui.learning.setup import set_up
from cliff_tui.worlds.plans import Grid

UP, DOWN, LEFT, RIGHT = range(4)
START = 36


def corridor(algo, table=None, **flags):
    """Three cells and a goal. Unless a table is given, going right is worth -5, -4 and -2, and the other moves -9."""
    if table is None:
        table = np.full((4, 4), -9.0)
        table[:3, RIGHT] = -5, -4, -2
    flags = {"algo": algo, "alpha": 0.5, "gamma": 0.5, "epsilon": 0, "seed": 1} | flags
    return Agent(set_up(flags, Grid("corridor", ("S..G",))), table)


def test_q_learning():
    agent = corridor("q-learning")
    assert agent.step().updates[0] == (0, RIGHT, -5, -1, 0.5, -4, -3, -4)
    assert agent.q[0, RIGHT] == -4


def test_sarsa_learns_from_the_action_that_it_then_takes():
    seen = set()
    for seed in range(20):
        agent = corridor("sarsa", epsilon=1, seed=seed)
        step = agent.step(RIGHT)
        assert agent.q[0, RIGHT] == (-4 if step.next_action == RIGHT else -5.25)
        assert agent.step().move.action == step.next_action
        seen.add(step.next_action)
    assert seen == {UP, DOWN, LEFT, RIGHT}


def test_expected_sarsa():
    agent = corridor("expected-sarsa", epsilon=0.4)
    # 0.7 × -4 + 0.3 × -9 = -5.5, so the target is -3.75.
    assert agent.step(RIGHT).updates[0].target == pytest.approx(-3.75)
    assert agent.q[0, RIGHT] == pytest.approx(-4.375)


def test_double_q_updates_one_table_with_the_other_and_shows_their_mean():
    outcomes = set()
    for seed in range(20):
        agent = corridor("double-q", seed=seed, start="0,1")
        first = agent.step(RIGHT)  # one table's -4 becomes -3
        assert agent.q[1, RIGHT] == -3.5
        agent.step(LEFT), agent.step(LEFT)
        second = agent.step(RIGHT)
        outcomes.add((first.twin == second.twin, second.updates[0].future))
    assert outcomes == {(True, -4), (False, -3)}


def test_double_q_selects_with_the_table_that_it_updates_and_evaluates_with_the_other():
    # Both tables begin with (0,1) left at -3.5 and right at -4. Going right lifts that move to -3 in one table, which
    # now prefers right. The other still prefers left, and holds -4 for right.
    next_values = {}
    for seed in range(20):
        table = np.full((4, 4), -9.0)
        table[1, [LEFT, RIGHT]], table[2] = (-3.5, -4), -2
        agent = corridor("double-q", table, seed=seed, start="0,1")
        first = agent.step(RIGHT)
        arriving = agent.step(LEFT)
        next_values[first.twin == arriving.twin] = arriving.updates[0].future
    assert next_values == {True: -4, False: -3.5}


def test_n_step_sarsa_waits_and_then_empties_its_window():
    agent = corridor("n-step-sarsa", n=2)
    assert not agent.step().updates
    agent.step()
    assert agent.q[:3, RIGHT].tolist() == [-3.5, -4, -2]  # -1 - 0.5 + 0.25 × -2 = -2
    agent.step()
    assert agent.q[:3, RIGHT].tolist() == [-3.5, -2.75, -1.5]


def test_sarsa_lambda_shares_the_error_by_trace():
    agent = corridor("sarsa-lambda", **{"lambda": 0.5})
    agent.step()  # δ = 2
    assert agent.step().lit == {0: 0.25, 1: 1}  # δ = 2
    assert agent.q[:3, RIGHT].tolist() == [-3.75, -3, -2]
    agent.step()  # δ = 1
    assert agent.q[:3, RIGHT].tolist() == [-3.71875, -2.875, -1.5]
    assert not agent.step().traces


def test_a_trace_is_replaced_and_not_added_to():
    # Up stays put and is the best move, so it is taken again and again. Its trace is 1 each time, never 1 + γλ.
    table = np.full((4, 4), -9.0)
    table[0, UP] = 0
    agent, values = corridor("sarsa-lambda", table, **{"lambda": 1}), []
    for _ in range(3):
        agent.step()
        values.append(agent.q[0, UP])
    assert values == [-0.5, -0.875, -1.15625]  # δ is -1, -0.75 and -0.5625


def test_dyna_q_repeats_what_it_has_seen():
    agent = corridor("dyna-q", planning=2)
    assert [update.new for update in agent.step().updates] == [-4, -3.5, -3.25]


@pytest.mark.parametrize(("algo", "held"), [("n-step-sarsa", "window"), ("sarsa-lambda", "traces")])
def test_a_forced_move_cuts_windows_and_traces(algo, held):
    agent = corridor(algo)
    agent.step()
    step = agent.step(RIGHT)
    assert step.choice == "forced"
    assert 0 not in dict(getattr(step, held))
    assert agent.q[0, RIGHT] == -4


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
    agents = Agent(set_up(special | common)), Agent(set_up({"algo": plain} | common))
    for agent in agents:
        agent.advance(5000)
    np.testing.assert_array_equal(agents[0].q, agents[1].q)


def test_nothing_is_bootstrapped_from_a_terminal_state():
    agent = Agent(set_up({"alpha": 1, "start": "2,11"}), np.full((48, 4), 50.0))
    agent.step(DOWN)
    assert agent.q[35, DOWN] == -1


def test_the_step_limit_is_not_an_ending():
    agent = Agent(set_up({"alpha": 1, "gamma": 0.9, "max_steps": 1, "initial_q": -10}))
    assert agent.step(UP).cut_short
    assert (agent.episodes, agent.q[START, UP]) == (1, -10)


def first_moves(row, **flags):
    table = np.zeros((48, 4))
    table[START] = row
    setup = set_up({"epsilon": 0} | flags)
    return Counter(Agent(setup.changed({"seed": seed}), table).step().move.action for seed in range(400))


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
    agent, seen = Agent(set_up({"epsilon": 1, "epsilon_decay": 0.5, "epsilon_min": 0.1, "max_steps": 5})), []
    for _ in range(6):
        seen.append(agent.epsilon)
        agent.advance(episodes=1)
    assert seen == [1, 0.5, 0.25, 0.125, 0.1, 0.1]


def test_untried_entries_hold_the_initial_value():
    agent = Agent(set_up({"initial_q": 5}))
    agent.step(UP)
    assert (agent.q[:37] == 5).sum() == 37 * 4 - 1


@pytest.mark.parametrize(("fall", "episodes"), [("restart", 0), ("end", 1)])
def test_both_fall_rules(fall, episodes):
    agent = Agent(set_up({"fall": fall, "alpha": 1, "gamma": 1, "initial_q": -7}))
    agent.step(RIGHT)
    assert (agent.state, agent.episodes, agent.falls) == (START, episodes, 1)
    assert agent.q[START, RIGHT] == (-100 if fall == "end" else -107)


def test_a_slip_goes_to_each_side_as_often():
    setup = set_up({"slip": 0.4, "start": "1,5"})
    headings = Counter(Agent(setup.changed({"seed": seed})).step(UP).move.heading for seed in range(1000))
    assert dict(headings) == pytest.approx({UP: 600, LEFT: 200, RIGHT: 200}, abs=45)

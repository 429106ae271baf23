import numpy as np

from cliff_tui.analysis.solve import solve
from cliff_tui.analysis.verdict import judge
from cliff_tui.reports.race import Standing, summarise
from tests.setups import set_up

CLIFF = set_up({"gamma": 1})
EDGE, MIDDLE, BLANK = solve(CLIFF.world, 1).q, solve(CLIFF.world, 1, 0.1).q, np.zeros((48, 4))


def sentence(*entries):
    return " ".join(
        summarise([Standing(name, mean, 0, judge(CLIFF, q, epsilon)) for name, mean, q, epsilon in entries])
    )


def test_the_classic_result():
    assert sentence(("A", -50, EDGE, 0.1), ("B", -21, MIDDLE, 0.1)) == (
        "A has the better greedy route (-13 against -15). But B does better while exploring (-20.7 against -50.8), "
        "because it falls less."
    )


def test_one_route_at_two_values_of_epsilon():
    said = sentence(("A", -50, EDGE, 0.1), ("B", -13, EDGE, 0))
    assert said.startswith("The greedy routes are equally good (-13). B does better while exploring (-13 against")


def test_a_route_that_loops_is_not_ranked_though_it_earns_more():
    said = sentence(("A", -50, EDGE, 0.1), ("B", -25, BLANK, 0.1))
    assert said.startswith("Only A has a greedy route that arrives (-13)")
    assert "Lately B has done better" in said


def test_before_any_route_arrives():
    assert "No greedy route reaches the goal yet" in sentence(("A", -900, BLANK, 0.1), ("B", -500, BLANK, 0.1))

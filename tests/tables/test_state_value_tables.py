"""Tables with one value for each state."""

import pytest

import cliff_tui
from tests.gymnasium_tables import exact_table, lake


@pytest.mark.parametrize("slip", [0, 0.2, 2 / 3])
def test_other_rewards_are_measured_and_used_to_look_ahead(slip):
    q = exact_table(lake(slip=slip), 0.9, paying=lambda reward, ended: 100 if reward else -10 if ended else -1)
    report = cliff_tui.check(q.max(axis=1))
    assert (report.world, report.gamma, report.faults, report.slip) == ("lake", 0.9, [], pytest.approx(slip))
    assert all(part in report.findings[0].message for part in ("-1 for a step", "100 for the goal"))


@pytest.mark.parametrize("slip", [0, 2 / 3])
def test_the_random_policys_values_do_not_show_the_slip(slip):
    values = exact_table(lake(slip=slip), 0.9, epsilon=1).mean(axis=1)
    assert (cliff_tui.check(values).sure, cliff_tui.check(values).gamma) == (False, 0.9)
    assert cliff_tui.check(values, "lake", slip=slip).faults == []


def test_a_value_in_a_hole_is_another_world_though_the_rest_is_exact():
    assert cliff_tui.check(exact_table(lake(["SFFF", "FHFH", "FFFH", "FFFG"]), 0.9).max(axis=1)).world is None

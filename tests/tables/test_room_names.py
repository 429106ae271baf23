"""Tables of a house that go by its rooms' names."""

import json

import pandas as pd
import pytest

import cliff_tui

HOUSE = ",hall,kitchen,attic,garden\nhall,,0,0,\nkitchen,0,,,100\nattic,0,,,\ngarden,,0,,\n"
Q = {"attic": {"hall": 64}, "hall": {"attic": 51.2, "kitchen": 80}, "kitchen": {"garden": 100, "hall": 64}}  # at γ 0.8
SORTED = pd.DataFrame(Q).T.reindex(index=sorted([*Q, "garden"]), columns=sorted([*Q, "garden"])).fillna(0)


@pytest.fixture
def check(write):
    return lambda table: cliff_tui.check(table, write("house.csv", HOUSE), goal="garden", gamma=0.8)


@pytest.mark.parametrize("table", [Q, {(room, door): Q[room][door] for room in Q for door in Q[room]}, SORTED])
def test_q_values_are_placed_by_name(check, table):
    report = check(table)
    assert (report.faults, report.exact.rms_error < 1e-9) == ([], True)


@pytest.mark.parametrize("text", [SORTED.to_csv(), json.dumps(Q).title()])
def test_so_are_those_in_files(check, write, text):
    assert check(write("q.txt", text)).exact.rms_error < 1e-9


def test_a_policy_names_the_next_room(check):
    report = check({"kitchen": "garden", "attic": "hall", "hall": "kitchen"})
    assert (report.holds, report.route.steps, report.exact.optimal_moves) == ("policy", 2, 1)


def test_scaled_values_are_a_fault_among_rooms_too():
    assert [each.code for each in cliff_tui.check(cliff_tui.solve("rooms").q / 100, "rooms").faults] == [
        "other-rewards"
    ]

"""Files that have a row only for each state that was visited."""

import pickle
from pathlib import Path

import pytest

import cliff_tui
from tests.gymnasium_tables import cliff, exact_table, lake

LAKE = {state: row.tolist() for state, row in enumerate(exact_table(lake(), 0.9)) if row.any()}


@pytest.mark.parametrize(
    ("heading", "line"),
    [
        ("", "({row}, {column}): [{values}]"),
        ("", "{state}: [{values}]"),
        ("row,col,left,down,right,up", "{row},{column},{values}"),
        ("State,0,1,2,3", "{state},{values}"),
    ],
)
def test_labelled_rows_that_skip_the_holes_are_read(write, heading, line):
    rows = (line.format(state=s, row=s // 4, column=s % 4, values=str(q)[1:-1]) for s, q in LAKE.items())
    report = cliff_tui.check(write("q.txt", "\n".join([heading, *rows])))
    assert (report.world, report.order, report.route.steps, report.exact.rms_error < 1e-9) == ("lake", "LDRU", 6, True)


@pytest.mark.parametrize("world", [None, "cliff"])
def test_states_that_count_from_one_are_read(world):
    Path("q.pkl").write_bytes(pickle.dumps(dict(enumerate(exact_table(cliff(), 0.9)[:37].tolist(), start=1))))
    report = cliff_tui.check("q.pkl", world)
    assert (report.world, report.route.steps, report.faults) == ("cliff", 13, [])


def test_a_line_for_each_entry_is_refused_as_that(cli, write):
    lines = (f"Q[{state},{action}] = {value:.3f}" for state, row in LAKE.items() for action, value in enumerate(row))
    assert "one line for each state and action" in cli(f"check {write('q.txt', chr(10).join(lines))}").refusal

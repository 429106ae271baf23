import json

import numpy as np
import pandas as pd
import pytest

from cliff_tui.errors import CliffError
from cliff_tui.tables.sources import tables_in_value
from tests.saved_files import WORLDS, Q, found_in, npy, only_table
from tests.setups import set_up

ROWS = ["S→↓←", "↓H↑H", "HHHH", "H→→G"]
CELLS = [list(row) for row in ROWS]
NONE = np.nan
ACTIONS = [[NONE, 3, 1, 2], [1, NONE, 0, NONE], [NONE] * 4, [NONE, 3, 3, NONE]]


def drawn(between=" ", moves="↑↓←→", row="{}", mark="H"):
    spelling = dict(zip("↑↓←→H", [*moves, mark], strict=True))
    return "\n".join(row.format(between.join(spelling.get(cell, cell) for cell in cells)) for cells in ROWS)


WORDS = ["Up", "DOWN", "left", "Right"]
MAPS = {
    **{f"between {between!r}": drawn(between) for between in ("", " ", "\t", ",", ", ", ";", " | ")},
    **{f"{moves} {gap!r}": drawn(gap, moves) for moves in ("^v<>", "UDLR", "▲▼◀▶") for gap in ("", " ")},
    **{f"mark {mark!r}": drawn(",", mark=mark) for mark in ("#", ".", "*", "-", "X", "", "hole", "🕳️")},
    "emoji": drawn("", ["⬆️", "⬇️", "⬅️", "➡️"]),
    "words": drawn("  ", WORDS),
    "titled": f"Policy after 500 episodes:\n=====\n{drawn()}\n\nU up, D down\nsteps: 6",
    "one word above": f"POLICY\n{drawn('')}",
    "boxed": drawn(" | ", row="+---+---+---+---+\n| {} |"),
    "double spaced": drawn(row="{}\n"),
    "one empty line": drawn().replace("\n", "\n\n", 1),
    "trailing bar": drawn(" | ", row="{} | "),
    "printed array": str(np.array(CELLS)),
    "printed list": f"policy = {CELLS}",
    "printed rows": "\n".join(map(str, CELLS)),
    "list of strings": str(ROWS),
    "json": json.dumps({"actions": WORDS, "policy": CELLS}),
    "data frame": str(pd.DataFrame(CELLS)),
    "csv": pd.DataFrame(CELLS).to_csv(),
    "npy": npy(np.array(CELLS)),
    "npy of objects": npy(np.array(CELLS, dtype=object)),
    "npy of bytes": npy(np.array([list(row) for row in drawn("", "UDLR").split()], dtype="S1")),
}


@pytest.mark.parametrize("name", MAPS)
def test_every_way_to_draw_a_policy(name):
    numbers = only_table(MAPS[name])
    np.testing.assert_array_equal(numbers.values, ACTIONS)
    assert numbers.order == "UDLR"


@pytest.mark.parametrize("name", ["cliff", "lake", "windy", "maze"])
def test_the_map_that_solve_prints_reads_back(cli, name):
    cli(f"solve --world {name} --out q.npy")
    terminal = set_up({"world": name}).world.terminal
    expected = np.where(terminal, NONE, np.load("q.npy").argmax(axis=2).ravel())
    np.testing.assert_array_equal(only_table(cli(f"solve --world {name}").out).values.ravel(), expected)


def test_a_line_for_each_state():
    lines = [f"State {state}: {WORDS[state % 4]}" for state in range(16)]
    assert only_table("\n".join(lines)).values.ravel().tolist() == [0, 1, 2, 3] * 4
    with pytest.raises(CliffError, match="numbered 10 is out of turn"):
        found_in("\n".join(sorted(lines, key=lambda line: line.replace(":", " "))))


def test_two_maps_are_named_by_their_titles():
    assert list(found_in(f"Q-learning:\n{drawn()}\n\nSARSA:\n{drawn()}")) == ["Q-learning", "SARSA"]


def test_a_table_comes_before_the_map_printed_with_it():
    np.testing.assert_array_equal(only_table(f"{Q}\n\n{drawn()}").values, Q)


def test_a_short_row_is_refused():
    with pytest.raises(CliffError, match="has 3 cells where the first has 4"):
        found_in("→ → → ↓\n→ → ↓\n→ → → G")


def test_diagonal_moves_are_kept():
    numbers = tables_in_value([["↘", "↓"], ["→", "G"]], WORLDS, False)[None].read()[0]
    assert [numbers.order.split(",")[int(action)] for action in numbers.values.ravel()[:3]] == [
        "down-right",
        "down",
        "right",
    ]

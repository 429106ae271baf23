"""Worlds whose moves are not the usual four."""

import itertools
import re
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import cliff_tui
from tests.app.driver import started
from tests.conftest import ROOT
from tests.setups import set_up

KING = ["up", "up-right", "right", "down-right", "down", "down-left", "left", "up-left"]
OPEN_FIELD = 'map = """\n...G\n....\n....\nS...\n"""\n'


@pytest.fixture
def king(write):
    """The goal is three steps up and to the right."""
    return write("king.toml", f"{OPEN_FIELD}moves = {KING}\n[settings]\ngamma = 1")


def test_it_solves_and_prints(cli, king):
    exact = cli(f"solve --world {king} --json").json
    assert exact["values"] == [[-3, -2, -1, 0], [-3, -2, -1, -1], [-3, -2, -2, -2], [-3, -3, -3, -3]]
    assert exact["q"][3][0] == [-4, -3, -4, -4, -4, -4, -4, -4]
    assert "[↗]" in cli(f"solve --world {king}").out
    assert "[9]" in cli(f"solve --world {king} --ascii").out


@pytest.mark.parametrize("algo", ["q-learning", "sarsa", "expected-sarsa", "double-q", "dyna-q"])
def test_it_trains_saves_reopens_and_prints(cli, king, algo):
    assert "S↗" in cli(f"train --world {king} --algo {algo} --episodes 600 --seed 1 --out q.npy").out
    Path(king).unlink()
    assert np.load("q.npy").shape == (4, 4, 8)
    report = cliff_tui.check("q.npy")
    assert (report.world, report.order, report.sure, report.faults) == ("king", ",".join(KING), True, [])
    assert report.route.path == [[3, 0], [2, 1], [1, 2], [0, 3]]
    assert "3 steps, return -3" in cli("check q.npy").out
    assert cli("train --from q.npy --episodes 1 --json").json["greedy"]["steps"] == 3


def test_compiled_code_learns_the_same(king):
    from cliff_tui.engine.run import Run

    setup = set_up({"world": king, "slip": 0.2, "seed": 1})
    stepped, compiled = Run(setup), Run(setup)
    assert {stepped.step().transition.action for _ in range(500)} == set(range(8))
    compiled.kernel.load()
    compiled.advance(500)
    np.testing.assert_array_equal(compiled.q, stepped.q)


@pytest.mark.parametrize(("more", "steps"), [([], 7), (["stay"], 7)])
def test_the_books_windy_gridworld_with_kings_moves(write, more, steps):
    windy = (ROOT / "cliff_tui" / "worlds" / "builtin" / "windy.toml").read_text(encoding="utf-8")
    assert cliff_tui.solve(write("windy.toml", f"moves = {KING + more}\n{windy}")).route.steps == steps


def test_a_diagonal_slips_at_right_angles_and_staying_does_not_slip(write):
    world = write("w.toml", f'{OPEN_FIELD}moves = ["up-right", "stay"]\nslip = 0.2')
    outcomes = gymnasium.make("cliff_tui.gym:CliffTUI-v0", world=world).unwrapped.P[9]
    assert [(chance, divmod(state, 4)) for chance, state, *_ in outcomes[0]] == [
        (0.8, (1, 2)),
        (0.1, (1, 0)),
        (0.1, (3, 2)),
    ]
    assert {state for _, state, *_ in outcomes[1]} == {9}


def test_a_table_is_written_in_any_order_of_the_moves(king):
    backwards = cliff_tui.solve(king, order=KING[::-1], flat=True)
    assert backwards.q[12].argmax() == 6
    assert cliff_tui.check(backwards.q, king, order=KING[::-1]).route.steps == 3


def test_a_bare_table_of_eight_moves_is_never_read_as_sure(king):
    report = cliff_tui.check(cliff_tui.solve(king).q, king)
    assert (report.route.steps, report.sure) == (3, False)
    assert "give --order" in report.notices[0]


def test_names_give_the_order_of_eight_moves(king, write):
    backwards = cliff_tui.solve(king, flat=True).q[:, ::-1]
    sheet = write("q.csv", "\n".join(",".join(map(str, row)) for row in [KING[::-1], *backwards]))
    for table in (sheet, {state: dict(zip(KING[::-1], row, strict=True)) for state, row in enumerate(backwards)}):
        report = cliff_tui.check(table, king)
        assert (report.route.steps, report.sure, report.faults, report.notices) == (3, True, [], ())


@pytest.mark.parametrize("moves", list(itertools.permutations(["left", "right"])))
def test_the_order_of_two_moves_is_found_from_the_values(write, moves):
    corridor = write("w.toml", 'map = "C.S....G"\nmoves = ["left", "right"]')
    table = cliff_tui.solve(corridor, order=list(moves)).q
    assert cliff_tui.check(table, corridor).order == ",".join(moves)


@pytest.mark.parametrize(
    ("moves", "flags", "cause"),
    [
        (["up", "rihgt"], "", "moves: unknown move 'rihgt'; did you mean 'right'?"),
        (["up", "Up"], "", "'up' is listed twice"),
        (["up"], "", "at least two"),
        (["up", "left"], "", "cannot be reached"),
        (KING, "--order URDL", "order must list each move of w once, as in up,up-right,"),
        (KING, "--order up,sideways", "order: unknown move 'sideways'"),
    ],
)
def test_bad_moves_are_refused(cli, write, moves, flags, cause):
    assert cause in cli(f"train --world {write('w.toml', f'{OPEN_FIELD}moves = {moves}')} {flags}").refusal


@pytest.mark.parametrize("size", [(80, 24), (120, 36), (200, 55)])
async def test_the_app_draws_and_steers_it(king, size):
    table = cliff_tui.solve(king, flat=True).q
    async with started(world=king, table=table, size=size) as app:
        assert "↑↗" in app.cell(3, 1).words
        assert re.search(r"↗[^-]*(-right)?[ ━]*-3.00+✓ -3.00+✓", app.panel("Q-values at").words)
        await app.press("right")
        assert "Moved right to (3,1)" in app.words
        await app.press("v")
        pixels = app.cell(2, 1).pixels
        rows, columns = np.nonzero(pixels.sum(axis=2) == pixels.sum(axis=2).max())
        assert (rows.max() < len(pixels) / 2, columns.min() >= pixels.shape[1] / 2) == (
            True,
            True,
        )  # its best move, up-right, is its brightest corner


async def test_an_arrow_key_without_a_move_says_so(write):
    async with started("play", world=write("w.toml", 'map = "S..G"\nmoves = ["right", "left"]')) as app:
        await app.press("up right")
        assert "There is no move up here" in app.words
        assert "Moved right to (0,1)" in app.words


def test_staying_is_not_called_pushing_at_a_wall(write):
    corridor = write("w.toml", 'map = "S.G"\nmoves = ["stay", "right"]')
    report = cliff_tui.check(np.tile([1.0, 0], (3, 1)), corridor, order="stay,right")
    assert str(report.route) == "never leaves (0,0)"

"""What is drawn in which cell, for tables whose numbers are chosen by hand."""

import re

import numpy as np
import pytest

from tests.app.driver import started

UP, DOWN, LEFT, RIGHT = range(4)
START, MEDIUM, LARGE = 36, (120, 36), (200, 55)


def table_with(cells):
    """Every Q-value is -20, but for the four of each cell given."""
    table = np.full((4, 12, 4), -20.0)
    for cell, values in cells.items():
        table[cell] = values
    return table.reshape(48, 4)


def cliff_route():
    """Up from the start, right along the edge, and down into the goal."""
    right = {(2, column): (-9, -9, -9, -1) for column in range(11)}
    return table_with({(3, 0): (-1, -9, -9, -9), **right, (2, 11): (-9, -1, -9, -9)})


async def test_each_cell_is_where_the_map_has_it():
    async with started(size=MEDIUM, start="1,4") as app:
        assert [app.cell(*cell).words for cell in ((3, 0), (3, 11), (1, 4))] == ["S 0", "GOAL", "● 0"]
        assert "trap" in app.cell(3, 1).words


@pytest.mark.parametrize(("ascii", "arrows"), [(False, "↑↓←→"), (True, "^v<>")])
async def test_a_cell_shows_its_best_move_and_that_moves_value(ascii, arrows):
    cells = {(1, 1): (-1, -9, -9, -9), (1, 2): (-9, -2, -9, -9), (1, 3): (-9, -9, -3, -9), (1, 4): (-9, -9, -9, -4)}
    async with started(size=MEDIUM, table=table_with(cells), ascii=ascii) as app:
        shown = [app.cell(*cell).words for cell in cells]
        assert shown == [f"{arrow} -{value}.0" for value, arrow in enumerate(arrows, 1)]
        assert app.cell(1, 5).words == "-20.0"  # its moves tie, so it has no arrow


async def test_the_greedy_route_has_heavy_arrows():
    async with started(size=MEDIUM, table=cliff_route(), start="3,0") as app:
        assert [app.cell(*cell).words for cell in ((3, 0), (2, 5), (2, 11))] == ["S ●▲ -1.0", "► -1.0", "▼ -1.0"]


@pytest.mark.parametrize("keys", ["", "d"])
async def test_a_higher_value_is_brighter_in_both_themes(keys):
    cells = {(0, column): (value, -30, -30, -30) for column, value in enumerate((-19, -13, -7, -1))}
    async with started(size=MEDIUM, table=table_with(cells)) as app:
        await app.press(keys)
        lowest, low, high, highest = (app.cell(*cell).brightness for cell in cells)
        assert lowest < low < high < highest
        legend = app.panel("Values").strips[-1]
        assert re.search(r"-20 +-1 ", legend.text)
        swatches = [sum(each.style.bgcolor.get_truecolor()) for each in legend if each.text == " "]
        assert swatches == sorted(swatches) != swatches[::-1]


async def test_the_q_view_lists_each_move_beside_its_arrow():
    async with started(size=MEDIUM, table=table_with({(1, 5): (-1, -2, -3, -4)})) as app:
        await app.press("v")
        assert [line.split() for line in app.cell(1, 5).lines] == [
            ["▲", "-1.0"],
            ["↓", "-2.0"],
            ["←", "-3.0"],
            ["→", "-4.0"],
        ]


async def test_the_q_view_puts_each_move_on_its_own_side_of_a_large_cell():
    async with started(size=LARGE, table=table_with({(1, 5): (-1, -2, -3, -4)})) as app:
        await app.press("v")
        lines = [line.split() for line in app.cell(1, 5).lines if line.strip(" ▄")]
        assert lines == [["-1.0"], ["-3.0", "↑", "-4.0"], ["-2.0"]]


async def test_the_visits_view_counts_the_moves_made_from_each_cell():
    async with started(size=MEDIUM, start="0,0") as app:
        await app.press("up up up right right v v")
        assert [app.cell(0, column).words.split()[-1] for column in range(3)] == ["4", "1", "0"]


async def test_the_distance_view_shows_how_far_each_value_is_from_exact():
    # At γ 1 a cell's exact value is minus its steps to the goal: -1 above it, and -14 in the top left corner.
    table = table_with({(2, 11): (-9, -3.5, -9, -9), (0, 0): (-11, -30, -30, -30)})
    async with started(size=MEDIUM, table=table, gamma=1) as app:
        await app.press("v v v")
        assert [app.cell(*cell).words for cell in ((2, 11), (0, 0))] == ["↓ 2.50", "↑ 3.00"]


async def test_the_distance_view_among_rooms():
    async with started(size=MEDIUM, world="rooms", initial_q=10) as app:
        await app.press("v v v")
        # Room 3's doors lead to rooms 1, 2 and 4, and are worth exactly 80, 51.2 and 80.
        assert "3 - 70.00 41.20 - 70.00 -" in app.words


async def test_the_q_panel_sets_learnt_beside_exact_and_stars_the_best_of_each():
    async with started(size=MEDIUM, table=table_with({(3, 0): (-5, -6, -4, -7)}), gamma=1) as app:
        assert [line.split() for line in app.panel("Q-values at (3,0)").lines[:5]] == [
            ["learnt", "exact"],
            ["up", "-5.000", "-13.000*"],
            ["down", "-6.000", "-14.000"],
            ["left", "-4.000*", "-14.000"],
            ["right", "-7.000", "-113.000"],
        ]


async def test_a_large_screen_has_a_board_of_the_exact_policy():
    async with started(size=LARGE) as app:
        assert ["►"] * 11 + ["▼"] in [line.split() for line in app.panel("The exact answer").lines]


async def test_the_chart_rises_as_the_returns_do():
    # The first episodes wander and fall. Without exploring, the last are all the best possible.
    async with started(size=LARGE, epsilon=0, alpha=1, gamma=1, episodes=60) as app:
        await app.press("t")
        await app.finish()
        *lines, _ = app.panel("Reward per episode").lines
    labels = [float(line.partition("┤")[0]) for line in lines if "┤" in line]
    assert labels == sorted(labels, reverse=True)
    assert labels[0] == -13 > labels[-1]
    dots = sorted(
        (column, row) for row, line in enumerate(lines) for column, char in enumerate(line) if char > "\u2800"
    )
    (_, first_row), (_, last_row) = dots[0], dots[-1]
    assert first_row > len(lines) / 2
    assert last_row == 0


async def test_the_run_panel_counts_this_episode_and_those_before(write):
    async with started(size=MEDIUM, world=write("w.txt", "SG")) as app:
        await app.press("left left right right left")
        assert app.panel("Run").words == "episode 3 step 1 reward total -1 last episode -1 mean of 2 -2 ε exploring 0.1"


async def test_the_cell_just_updated_is_marked_and_earlier_ones_make_a_trail():
    async with started(size=MEDIUM, start="0,0") as app:
        await app.press("right right")
        assert [app.cell(0, column).words[0] for column in range(4)] == ["·", "+", "●", "0"]


async def test_the_reward_matrix_has_a_row_for_each_room_that_is_left():
    async with started(size=MEDIUM, world="rooms") as app:
        assert " 1 - - - 0 - 100 " in app.words


@pytest.mark.parametrize(
    "text",
    [
        'map = "SM.\\n.MG"\n[tiles.M]\nname = "泥地"\nreward = -5',
        'rooms = "- 0 -\\n0 - 9\\n- - -"\nnames = ["泥地", "客厅和厨房", "out"]',
    ],
)
async def test_wide_characters_keep_the_board_in_line(write, text):
    async def columns_of_background(world):
        async with started("play", size=MEDIUM, world=write("w.toml", world)) as app:
            strips = app.panel("You are").strips[:-1]
            return [
                [each.style.bgcolor for each in strip for _ in range(each.cell_length)] for strip in strips
            ], app.text

    wide, screen = await columns_of_background(text)
    narrow, _ = await columns_of_background(re.sub(r"[^\x00-\x7f]", "xx", text))
    assert "泥地" in screen
    assert wide == narrow

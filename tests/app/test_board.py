"""What is drawn in which cell of a grid."""

import re

import numpy as np
import pytest
from scipy.ndimage import label

import cliff_tui
from tests.app.driver import started
from tests.app.tables import LARGE, MEDIUM, SIZES, SMALL, cliff_route, table_with
from tests.worlds_for_tests import scattered_map


def cells_with(app, role, shape=(4, 12)):
    return [cell for cell in np.ndindex(shape) if app.cell(*cell).where(app.colour(role)).any()]


@pytest.mark.parametrize("size", SIZES)
async def test_the_cliff_is_one_chasm_between_the_start_and_the_flag(size):
    async with started(size=size, start="1,4") as app:
        assert cells_with(app, "lava") == [(3, column) for column in range(1, 11)]
        assert label(app.grid.where(app.colour("rock")))[1] == 1
        assert (cells_with(app, "goal"), cells_with(app, "head")) == ([(3, 11)], [(1, 4)])
        assert app.cell(3, 11).where((0, 0, 0)).any()  # the flag's squares
        assert (app.grid.words.count("C L I F F -100"), app.cell(3, 11).words) == (1, "-1")
        assert "START" in app.cell(3, 0).words


async def test_the_art_grows_with_the_terminal():
    sizes = []
    for size in SIZES:
        async with started(size=size) as app:
            sizes.append(app.grid.where(app.colour("head")).sum())
    assert sizes[0] < sizes[1] < sizes[2]


async def test_walls_holes_and_wind_are_where_the_map_has_them():
    async with started("play", size=MEDIUM, world="maze") as app:
        assert cells_with(app, "mortar", (6, 9)) == [(0, 7), (1, 2), (1, 7), (2, 2), (2, 7), (3, 2), (4, 5)]
    async with started("play", size=MEDIUM, world="lake") as app:
        assert cells_with(app, "water", (4, 4)) == [(1, 1), (1, 3), (2, 3), (3, 0)]
        assert (app.cell(1, 1).words, app.cell(3, 3).words) == ("hole 0", "+1")
    async with started("play", size=MEDIUM, world="windy") as app:
        streaks = [
            (app.cell(0, column).pixels.sum(axis=2) > sum(app.colour("grass")) + 90).sum() for column in range(10)
        ]
        assert [np.sign(count) for count in streaks] == [0, 0, 0, 1, 1, 1, 1, 1, 1, 0]
        assert streaks[6] > streaks[5]


async def test_a_tile_of_the_worlds_own_shows_its_name_and_reward(write):
    swamp = write("w.toml", 'map = "SM.G"\ntiles.M = { name = "mud", reward = -5 }')
    async with started("play", size=MEDIUM, world=swamp) as app:
        assert (app.cell(0, 1).words, cells_with(app, "mud", (1, 4))) == ("mud -5", [(0, 1)])


@pytest.mark.parametrize(("ascii", "arrows"), [(False, "▲▼◄►"), (True, "^v<>")])
async def test_a_cell_shows_its_best_move_and_that_moves_value(ascii, arrows):
    cells = {(1, 1): (-1, -9, -9, -9), (1, 2): (-9, -2, -9, -9), (1, 3): (-9, -9, -3, -9), (1, 4): (-9, -9, -9, -4)}
    async with started(size=MEDIUM, table=table_with(cells), ascii=ascii) as app:
        shown = [app.cell(*cell).words.split()[:2] for cell in cells]
        assert shown == [[arrow, f"-{value}.0"] for value, arrow in enumerate(arrows, 1)]


async def test_ties_are_drawn_as_ties():
    async with started(size=MEDIUM, table=table_with({(1, 1): (-1, -9, -9, -1), (1, 2): (-1, -1, -1, -9)})) as app:
        assert [app.cell(1, column).words for column in (1, 2, 3)] == ["↑→ -1.0", "←↑↓ -1.0", "·"]


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("world", ["cliff", "windy", "maze"])
async def test_the_greedy_route_is_one_unbroken_line(size, world):
    exact = cliff_tui.solve(world, gamma=0.95, flat=True)
    async with started(size=size, world=world, table=exact.q, gamma=0.95) as app:
        app.run._progress.state[0] = 0  # out of the way
        await app.wait(0)
        pieces, _ = label(app.grid.where(app.colour("route")))
        (width, height), touched = app.board.renderer.viewport.tile, []
        for row, column in exact.route.path[:-1]:
            touched.append(set(np.unique(pieces[2 * height * row :, width * column :][: 2 * height, :width])) - {0})
        assert set.intersection(*touched)


async def test_the_route_keeps_to_its_own_cells():
    async with started(size=MEDIUM, table=cliff_route(), start="3,0") as app:
        assert cells_with(app, "route") == [*((2, column) for column in range(12)), (3, 11)]  # and the flag's pole


@pytest.mark.parametrize("size", SIZES)
async def test_the_first_update_shows_on_the_side_of_the_move(size):
    async with started(size=size, start="1,1") as app:
        await app.press("right")
        assert "→-0.1" in app.cell(1, 1).words
        assert cells_with(app, "updated") == [(1, 1)]
        is_marked = app.cell(1, 1).where(app.colour("updated"))
        assert is_marked[:, -1].sum() > 2 >= is_marked[:, 0].sum()


async def test_a_move_turns_red_once_it_has_been_learnt_to_fall():
    async with started(size=MEDIUM, start="0,0") as app:
        await app.press("down down right right")
        assert cells_with(app, "fear") == [(2, 2)]  # only the aerial
        await app.press("down")
        assert cells_with(app, "fear") == [(2, 2), (3, 0)]
        is_red = app.cell(2, 2).where(app.colour("fear"))
        assert (is_red[-1].sum(), is_red[:-1].sum()) == (5, 0)


async def test_planning_marks_only_the_cells_that_it_changed():
    async with started(size=MEDIUM, world="maze", algo="dyna-q", planning=50, initial_q=0) as app:

        def marked():
            return {9 * row + column for row, column in np.ndindex(6, 9) if "+" in app.cell(row, column).words} - {8}

        await app.press("down down right right right up right right right right right up up")
        assert marked() == set()  # though it has planned in all the cells on its way
        await app.press("up")
        before = app.run.q.copy()
        await app.press("up")
        assert marked() == set(np.flatnonzero((app.run.q != before).any(axis=1))) - {18} != set()


@pytest.mark.parametrize("keys", ["", "d"])
async def test_a_higher_value_is_brighter_in_both_themes(keys):
    cells = {(0, 2 * column): (value, -30, -30, -30) for column, value in enumerate((-10, -7, -4, -1))}
    async with started(size=MEDIUM, table=table_with(cells)) as app:
        await app.press(keys)
        lowest, low, high, highest = (app.cell(*cell).brightness for cell in cells)
        assert lowest < low < high < highest
        assert re.search(r"Values -10.2 0 ", app.words)


async def test_a_colour_keeps_its_meaning_as_other_values_change():
    shades = []
    for other in (-6, -90):
        table = table_with({(0, 0): (-5, -30, -30, -30), (0, 5): (other, -99, -99, -99)})
        async with started(size=MEDIUM, table=table) as app:
            shades.append(app.cell(0, 0).brightness)
    assert shades[0] == shades[1]


async def test_the_q_view_colours_each_move_of_the_whole_cliff_on_the_smallest_screen():
    async with started(size=SMALL, table=table_with({(2, 5): (-1, -100, -9, -5)})) as app:
        await app.press("v")
        viewport, pixels = app.board.renderer.viewport, app.cell(2, 5).pixels
        assert (len(viewport.rows), len(viewport.columns), app.cell(2, 5).words) == (4, 12, "▲")
        up, down, left, right = pixels[1, 2], pixels[4, 2], pixels[2, 0], pixels[2, 4]
        assert up.sum() > right.sum() > left.sum()
        assert tuple(down) == app.colour("fear")


async def test_the_q_view_lists_each_move_beside_its_arrow():
    async with started(size=MEDIUM, table=table_with({(1, 5): (-1, -2, -3, -4)})) as app:
        await app.press("v")
        assert app.cell(1, 5).words == "▲ -1.0 ↓ -2.0 ← -3.0 → -4.0"


async def test_the_q_view_puts_each_move_on_its_own_side_of_a_large_cell():
    async with started(size=LARGE, table=table_with({(1, 5): (-1, -2, -3, -4)})) as app:
        await app.press("v")
        lines = [line.split() for line in app.cell(1, 5).lines if line.strip(" ▀")]
        assert lines == [["-1.0"], ["-3.0", "▲", "-4.0"], ["-2.0"]]


async def test_visits_are_counted_and_told_apart_however_large_they_grow():
    async with started(size=MEDIUM, start="0,0") as app:
        await app.press("up up up right right down v v")
        assert [app.cell(0, column).words.split()[-1] for column in (0, 1, 3)] == ["4", "1", "·"]
        app.run.visits[:37] = 10_000
        app.run.visits[[2, 4]] = 20_000, 40_000
        await app.wait(0)
        assert np.diff([app.cell(0, column).brightness for column in (6, 2, 4)]).min() > 25


async def test_the_distance_view_shows_how_far_each_value_is_from_exact():
    # At γ 1 a cell's exact value is minus its steps to the goal: -1 above it, and -14 in the top left corner.
    table = table_with({(2, 11): (-9, -3.5, -9, -9), (0, 0): (-11, -30, -30, -30)})
    async with started(size=MEDIUM, table=table, gamma=1) as app:
        await app.press("v v v")
        assert [app.cell(*cell).words for cell in ((2, 11), (0, 0))] == ["▼ 2.50", "▲ 3.00"]


async def test_a_large_screen_has_a_board_of_the_exact_policy():
    async with started(size=LARGE) as app:
        exact = app.patch(*app.app.screen.query_one("ExactBoard").place)
        assert "The exact answer" in exact.words
        assert "-8.6 -8.0 -7.4 -6.7 -6.0 -5.3 -4.5 -3.7 -2.9" in exact.words


async def test_a_large_grid_has_small_tiles_and_scrolls_with_the_agent(write):
    async with started(world=write("large.txt", scattered_map(50, 50)), start="40,49") as app:
        before = re.search(r"rows \d+-(\d+), columns \d+-49", app.words)
        assert app.cell(40, 49).words == "☻"
        await app.press("down " * 6)
        assert int(re.search(r"rows \d+-(\d+)", app.words)[1]) > int(before[1])
        assert app.text.count("☻") == 1


@pytest.mark.parametrize("mode", ["train", "play", "race"])
async def test_z_shows_the_board_alone_and_larger(mode):
    async with started(mode, size=MEDIUM) as app:
        before = app.text, app.grid.pixels.size
        await app.press("z")
        assert app.grid.pixels.size >= before[1] + (mode == "train")
        assert [each for each in app.app.screen.query("Card") if each.place] == []
        await app.press("z")
        assert app.text == before[0]


@pytest.mark.parametrize("size", [SMALL, MEDIUM])
@pytest.mark.parametrize(
    "text",
    [
        'map = "SM.\\n.MG"\n[tiles.M]\nname = "泥地"\nreward = -5',
        'rooms = "- 0 -\\n0 - 9\\n- - -"\nnames = ["泥地", "客厅和厨房", "out"]',
    ],
)
async def test_wide_characters_keep_the_board_in_line(write, text, size):
    async def pixels(world):
        async with started("play", size=size, world=write("w.toml", world)) as app:
            await app.press("right", then=0.03)
            return app.patch(*app.board.place.shrink((0, 0, 1, 0))).pixels, app.text

    wide, screen = await pixels(text)
    narrow, _ = await pixels(re.sub(r"[^\x00-\x7f]", "xx", text))
    assert "泥地" in screen
    np.testing.assert_array_equal(wide, narrow)

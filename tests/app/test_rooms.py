"""Rooms as a house, with their matrices."""

import numpy as np
import pytest
from scipy.ndimage import label

import cliff_tui
from cliff_tui.app.board.floor_plan import floor_plan
from tests.app.driver import started
from tests.app.tables import MEDIUM, SIZES
from tests.setups import set_up
from tests.worlds_for_tests import corridor_matrix

DOORS = [(0, 4), (1, 3), (2, 3), (3, 4)]  # and from rooms 1 and 4 to the garden


def test_every_door_is_in_a_wall_that_its_rooms_share():
    places, n_columns = floor_plan(set_up({"world": "rooms"}).world)
    house = np.full((2, n_columns), -1)
    for room, (floor, start, end) in places.items():
        house[floor, start:end] = room
    beside = [*zip(house[0], house[1], strict=True), *zip(house[:, :-1].flat, house[:, 1:].flat, strict=True)]
    assert set(DOORS) <= {tuple(sorted(pair)) for pair in beside}
    assert {1, 4} <= set(house[:, [0, -1]].flat)


@pytest.mark.parametrize("size", SIZES)
async def test_the_house_has_its_six_doors_and_both_matrices(size):
    async with started(size=size, world="rooms", start="2") as app:
        board = app.patch(*app.board.place)
        assert label(board.where(app.colour("mud")))[1] == 6
        assert all(text in board.words for text in ("R: ", "Q: ", " 1 - - - 0 - 100 "))


async def test_the_character_goes_from_room_to_room():
    async with started("play", size=MEDIUM, world="rooms", start="2") as app:

        def room():
            y, x = np.argwhere(app.patch(*app.board.place).where(app.colour("head"))).mean(axis=0)
            return app.board.renderer.state_at(int(x), int(y) // 2)

        visited = [room()]
        for keys in ("right enter", "left enter"):
            await app.press(keys)
            visited.append(room())
        assert visited == [2, 3, 4]


async def test_the_route_through_the_house_is_drawn_and_named():
    async with started(size=MEDIUM, world="rooms", table=cliff_tui.solve("rooms").q, seed=2) as app:
        assert "route 2 → 3 → 1 → 5" in app.words
        assert app.patch(*app.board.place).where(app.colour("route")).sum() > 40


async def test_doors_that_make_no_house_are_drawn_as_a_ring(write):
    everywhere = "\n".join(" ".join("-" if a == b else "100" if b == 5 else "0" for b in range(6)) for a in range(6))
    async with started(size=MEDIUM, world=write("w.txt", everywhere), goal="5") as app:
        assert any("\u2800" < char <= "\u28ff" for char in app.patch(*app.board.place).words)


async def test_the_distance_view_among_rooms():
    async with started(size=MEDIUM, world="rooms", initial_q=10) as app:
        await app.press("v v v")
        # Room 3's doors lead to rooms 1, 2 and 4, and are worth exactly 80, 51.2 and 80.
        assert "3 - 70.00 41.20 - 70.00 -" in app.words


async def test_the_matrices_of_many_rooms_scroll_to_the_agents_row(write):
    async with started(world=write("large.txt", corridor_matrix(64)), start="60") as app:
        rows = [line.split()[0] for line in app.patch(*app.board.place).lines[2:-1] if line.strip()]
        assert ("60" in rows, "0" in rows) == (True, False)

"""How the character moves between steps."""

import re

import numpy as np
import pytest

from cliff_tui.app.screen import FRAME
from tests.app.driver import started
from tests.app.tables import MEDIUM, table_with


def head(app):
    """Where it is, in cells down and across, or None if it is out of sight."""
    pixels, (width, height) = np.argwhere(app.grid.where(app.colour("head"))), app.board.renderer.viewport.tile
    return (pixels.mean(axis=0) + 0.5) / (2 * height, width) - 0.5 if len(pixels) else None


async def film(app, key, frames):
    await app.press(key, then=0)
    places = []
    for _ in range(frames):
        places.append(head(app))
        await app.animate(FRAME)
    return places


async def test_it_slides_to_the_next_cell_though_the_step_has_been_taken_at_once():
    async with started("play", size=MEDIUM, start="1,1") as app:
        await app.press("right", then=0)
        assert "reward total -1" in app.words
        assert 1.1 < head(app)[1] < 1.9
        await app.animate(0.3)
        assert head(app)[1] == pytest.approx(2, abs=0.05)


async def test_it_bumps_into_an_edge_and_comes_back():
    async with started("play", size=MEDIUM, start="1,11") as app:
        across = [place[1] for place in await film(app, "right", 9)]
        assert max(across) > across[-1] + 0.1 > 11


async def test_a_slip_sets_out_one_way_and_ends_another():
    async with started("play", size=MEDIUM, start="1,5", slip=1) as app:
        places = np.array(await film(app, "up", 13))
        assert places[:5, 0].min() < places[-1, 0] - 0.15
        assert abs(places[-1, 1] - 5) == pytest.approx(1, abs=0.05)


async def test_it_drops_into_the_chasm_before_it_reappears():
    async with started("play", size=MEDIUM, start="2,5") as app:
        places = await film(app, "down", 28)
        in_chasm = [place[0] for place in places if place is not None and place[1] > 4]
        assert max(in_chasm) > 3.1
        assert any(place is None for place in places)
        assert places[-1] == pytest.approx((3, 0), abs=0.2)


async def test_it_hops_among_confetti_at_the_flag():
    async with started("play", size=MEDIUM, start="2,11") as app:
        await app.press("down", then=0.37)
        hopping, has_confetti = head(app)[0], app.grid.where(app.colour("updated")).any()
        await app.animate(2)
        assert hopping < head(app)[0] - 0.15
        assert (has_confetti, app.grid.where(app.colour("updated")).any()) == (True, False)


async def test_keys_faster_than_the_animation_give_the_same_screen():
    screens = []
    for seconds in (0, 2):
        async with started(size=MEDIUM) as app:
            await app.press("right up right down n n n", then=seconds)
            await app.animate(2)
            screens.append((app.text, app.run.q.tobytes()))
    assert screens[0] == screens[1]


async def test_a_step_taken_back_is_not_acted_out():
    async with started(size=MEDIUM, start="1,1") as app:
        await app.press("right right")
        await app.press("b", then=0)
        assert head(app)[1] == pytest.approx(2, abs=0.05)


async def test_the_timer_stops_once_it_has_come_to_rest():
    async with started("play") as app:
        screen = app.app.screen
        await app.press("right", then=0)
        assert screen._frames._active.is_set()
        for _ in range(40):
            screen.pass_time(FRAME, are_slow_panels_due=False)
        assert not screen._frames._active.is_set()


async def test_at_speed_it_waits_at_the_start_and_footprints_show_where_it_goes():
    async with started(size=MEDIUM, episodes=600, epsilon=0) as app:
        await app.press("t")
        await app.finish()
        await app.press("+ + + + + space")
        for _ in range(6):
            await app.wait(FRAME)
            assert head(app) == pytest.approx((3, 0), abs=0.2)
        prints = [(app.cell(row, 5).pixels[:2].min(axis=2) > 140).sum() for row in range(3)]
        assert prints[0] == prints[1] == 0 < prints[2]


async def test_a_board_that_opens_after_a_step_does_not_act_it_out():
    async with started(size=MEDIUM, start="1,1") as app:
        await app.press("right")
        await app.press("e", then=0)
        assert head(app)[1] == pytest.approx(2, abs=0.05)


async def test_on_its_way_it_leaves_no_part_of_a_number():
    async with started(
        size=MEDIUM, table=table_with({(row, 5): (-11, -30, -30, -30) for row in range(3)}), start="1,4"
    ) as app:
        for key in ("right", "right", "left", "up", "up"):
            await app.press(key, then=0)
            for _ in range(6):
                numbers = re.findall(r"[-.\d]+", " ".join(line[28:49] for line in app.grid.lines[:12]))
                assert all(re.fullmatch(r"-\d\d(\.\d)?", each) for each in numbers)
                await app.animate(FRAME)

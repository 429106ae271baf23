import os
from pathlib import Path

import numpy as np
import pytest

import cliff_tui
from cliff_tui.app.watch.watcher import Watcher
from cliff_tui.tables.sources import bundled_tables
from tests.app.driver import started
from tests.gymnasium_tables import exact_table, lake
from tests.setups import set_up
from tests.student import learn


@pytest.mark.parametrize(
    ("name", "verdict", "ending"),
    [("q-learning", "13 steps, return -13", "arrived"), ("loops", "loops between (1,2) and (2,2)", "it loops")],
)
async def test_a_table_is_picked_walked_and_judged(name, verdict, ending):
    async with started("watch") as app:
        await app.press("o")
        assert name in app.words
        await app.type(name)
        await app.wait(4)
        assert verdict in app.words
        assert ending in app.words
        assert not app.app.screen.state.is_busy


async def test_walks_from_a_clicked_cell_and_from_random_ones():
    async with started("watch", prepare=lambda session: session.state(Watcher).open("tutorial")) as app:
        app.app.clear_notifications()
        await app.settle()
        assert "optimal moves 100%" in app.words
        await app.click_cell(0, 11)
        assert "3 steps, return -3" in app.words
        await app.press("a")
        origins = set()
        for _ in range(8):
            await app.wait(4)
            origins.add(app.watching.rollout.origin)
        assert len(origins) > 4


async def test_an_unsure_reading_is_said_so_and_can_be_switched_and_saved():
    np.save("q.npy", np.tile([1.0, 2, 3, 4], (48, 1)))
    async with started("watch", prepare=lambda session: session.state(Watcher).open("q.npy")) as app:
        assert "UNSURE: reading 1" in app.words
        await app.press("c s")
        order = app.watching.reading.layout.order
        await app.type("standard")
        assert "UNSURE: reading 2" in app.words
        assert np.load("standard.npy")[1, 0].tolist() == [1 + order.index(letter) for letter in "UDLR"]


async def test_following_waits_then_keeps_the_last_good_table():
    async def until(words):
        await app.until(lambda: words in app.words + app.patch(*app.app.screen.query_one("FindingsPanel").place).words)

    good = bundled_tables()["q-learning"].read_bytes()
    async with started("watch", prepare=lambda session: session.state(Watcher).follow("q.npy")) as app:
        await until("waiting for the file")
        np.save("q.npy", np.zeros((48, 4)))
        await until("untrained")
        Path("q.npy").write_bytes(good)
        await until("13 steps, return -13. That is the best")
        assert "UNSURE" not in app.words
        Path("q.npy").write_bytes(good[:300])
        await until("cut short")
        Path("q.npy").unlink()
        await until("waiting for the file")
        assert "optimal moves 100%" in app.words


async def test_while_a_script_is_still_saving_a_route_that_loops_is_no_fault():
    async def findings():
        watcher = app.session.state(Watcher)
        await app.until(lambda: watcher.follower.saves >= saves)
        await app.wait(0)
        return app.patch(*app.app.screen.query_one("FindingsPanel").place).words

    np.save("q.npy", learn(set_up({}).world, 40))
    async with started("watch", prepare=lambda session: session.state(Watcher).follow("q.npy")) as app:
        os.utime("q.npy", (2**33, 2**33))  # saved in the future, so always lately
        saves = 1
        while "Still learning" not in await findings():
            saves = 2
        assert "FAULT" not in app.words
        saves = app.session.state(Watcher).follower.saves + 1
        os.utime("q.npy", (0, 0))  # and now long ago
        assert "FAULT: The greedy route loops" in await findings()


async def test_a_table_from_an_unknown_world_is_drawn_with_no_verdict_until_its_map_is_given(write):
    rows = ["SFFF", "HFFF", "FFFH", "FHFG"]
    np.save("own.npy", exact_table(lake(rows), 0.9))
    async with started("watch", prepare=lambda session: session.state(Watcher).open("own.npy")) as app:
        assert (app.cell(0, 0).words, app.cell(3, 2).words) == ("0.59", "1.00")  # 0.9⁵, and the goal's reward
        assert app.cell(3, 2).brightness != app.cell(0, 0).brightness
        assert "No verdict" in app.words
        assert "GOAL" not in app.words
        await app.press("w")
        await app.type(write("own.txt", "\n".join(rows)))
        assert "read as own with slip" in app.words


async def test_a_table_of_gamma_1_is_not_set_beside_the_values_of_another():
    np.save("q.npy", learn(set_up({}).world, 3000, algo="sarsa", gamma=1, alpha=0.05, seed=1))
    async with started("watch", size=(120, 36), prepare=lambda session: session.state(Watcher).open("q.npy")) as app:
        assert "ε-greedy at γ" in app.words
        exact_up = float(app.panel("Q-values at (3,0)").lines[1].split()[-1].strip("✓"))
        assert exact_up == pytest.approx(-17.95, abs=1.5)  # at γ 0.95 it would be -12.19


async def test_watch_sets_a_table_beside_the_exact_values_at_its_own_gamma():
    np.save("q.npy", cliff_tui.solve(gamma=0.8).q)
    async with started("watch", size=(120, 36), prepare=lambda session: session.state(Watcher).open("q.npy")) as app:
        assert app.panel("Q-values at (3,0)").lines[1].split()[-2:] == ["-4.73✓"] * 2  # -(1 - 0.8¹³) / 0.2


async def test_the_cells_of_a_loop_are_marked():
    async with started("watch", size=(120, 36), prepare=lambda session: session.state(Watcher).open("loops")) as app:
        marked = [(row, column) for row in range(4) for column in range(12) if "!" in app.cell(row, column).words]
        assert marked == [(1, 2), (2, 2)]

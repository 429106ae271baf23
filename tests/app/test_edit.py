from pathlib import Path

import numpy as np

from cliff_tui.analysis.route import greedy_route
from cliff_tui.app.board.board import Board
from cliff_tui.app.editor.editing import Edits
from cliff_tui.app.race.racing import Racing
from cliff_tui.settings.settings import Overrides
from cliff_tui.worlds.catalogue import load_definition
from tests.app.driver import started

WALL, START = "3", "4"


async def test_the_agent_finds_a_way_round_and_the_exact_answer_follows(cli):
    async with started(size=(120, 36), episodes=600, alpha=0.5) as app:
        await app.press("t")
        await app.finish()
        await app.press("e")
        await app.click_cell(2, 5)
        assert "Best possible 15 steps, return -15" in app.panel("How good").words
        await app.press("t")
        await app.finish()
        assert greedy_route(app.run.world, app.run.q.argmax(axis=1), 100).steps == 15
        await app.press("e s")
        await app.type("detour")
    item = cli("check detour.npy --json").json[0]
    assert (item["world"], item["greedy"]["steps"]) == ("cliff (edited)", 15)


async def test_passing_through_a_broken_world_keeps_the_table():
    async with started() as app:
        await app.wait(10)
        await app.press("space e")
        table = app.run.q.copy()
        await app.press(f"up {WALL}")
        assert "cannot be reached" in app.words
        await app.press(f"up right {WALL} s")
        assert not list(Path().iterdir())
        await app.press(f"u u {WALL} u")
        np.testing.assert_array_equal(app.run.q, table)
        await app.press(f"down down left {WALL} e")
        assert "no start" in app.words
        await app.press("y")
        assert not app.session.state(Edits).unsaved


async def test_unsaved_edits_are_not_dropped_without_asking():
    async with started(fall="end") as app:
        await app.press(f"e up {START} e w")
        await app.type("maze")
        await app.press("q")
        assert "edits to cliff are not saved" in app.words
        await app.press("s")
        await app.type("mine")
        saved = load_definition("mine.toml")
        assert ([row[0] for row in saved.rows], saved.settings["fall"]) == ([".", ".", "S", "."], "end")
        await app.press("q")
        assert app.app.return_code == 0


async def test_an_edit_that_a_contestant_cannot_take_restarts_the_race(write):
    world = write("gift.toml", 'map = "S..G"\n[tiles.M]\nreward = 5')

    def enter(session):
        session.state(Racing).begin([session.first_setup.changed(Overrides(gamma=gamma)) for gamma in (0.5, 1)])

    async with started("race", world=world, prepare=enter) as app:
        await app.press("n e right 6 e")
        assert [setup.settings.gamma for setup in app.racing.setups] == [0.95, 0.95]


async def test_a_drag_paints_every_cell_on_its_way_and_is_undone_whole():
    async with started() as app:
        await app.press("e")
        await app.click_cell(0, 1)
        app.app.screen.post_message(Board.Clicked(app.app.screen.query_one(Board), 4, is_drag=True))
        await app.settle()
        assert app.run.world.definition.rows[0] == ".####......."
        await app.press("u")
        assert not app.session.state(Edits).unsaved


async def test_a_worlds_own_tile_is_painted_and_play_and_race_follow(write):
    world = write("mud.toml", 'map = "S.MG"\n[tiles.M]\nname = "mud"\nreward = -5')
    async with started("race", world=world) as app:
        await app.press("n e right 6 e")
        assert app.racing.contestants[0].run.world.definition.rows == ("SMMG",)
        await app.press("2")
        assert "best possible -11" in app.words

"""No key, burst of keys or crash loses the user's work."""

import os
from pathlib import Path

import numpy as np
import pytest

from cliff_tui import process
from cliff_tui.app import launch
from cliff_tui.app.app import CliffApp
from cliff_tui.app.editor.editing import Edits
from cliff_tui.app.session import Session
from cliff_tui.app.train.trainings import Trainings
from cliff_tui.errors import CliffError
from tests.app.driver import started
from tests.setups import set_up


async def test_every_table_that_was_reset_comes_back_in_turn():
    async with started() as app:
        tables = []
        for steps in (5000, 1, 3000):
            app.training.timeline.advance(steps)
            tables.append(app.run.q.copy())
            await app.press("r")
        app.training.timeline.advance(10_000)
        latest = app.run.q.copy()
        for table in (*reversed(tables), latest):
            await app.press("u")
            np.testing.assert_array_equal(app.run.q, table)


async def test_a_table_comes_back_in_the_world_as_it_has_since_been_edited():
    async with started() as app:
        await app.press("up r e up right enter escape u")
        assert app.run.world.definition.rows[2][1] == "#"
        assert app.run.q.min() == pytest.approx(-0.1)


async def test_rows_that_were_cut_off_come_back_with_their_values(write):
    async with started(world=write("field.txt", "S.G\n...\n")) as app:
        await app.press("down right e R r escape")
        assert (app.run.q != 0).sum() == 1
        await app.press("u")
        assert (app.run.q != 0).sum() == 2


async def test_a_table_from_before_two_shrinks_waits_until_the_map_has_room_for_it():
    async with started(world="windy") as app:
        app.training.timeline.advance(2000)
        whole = app.run.q.copy()
        await app.press("e R R e u")
        with pytest.raises(CliffError, match="larger map"):
            app.training.bring_back()
        await app.press("e u u e u")
        np.testing.assert_array_equal(app.run.q, whole)
        assert (app.run.steps, len(app.training.earlier)) == (2000, 0)


async def test_a_table_that_has_only_been_resized_is_not_taken_for_blank(write):
    async with started(world=write("field.txt", "S.G\n...\n")) as app:
        await app.press("n r down right e r escape r u")
        assert (app.run.q != 0).sum() == 2


async def test_a_world_that_changed_on_disk_keeps_its_old_agent(write):
    async with started(world=write("field.txt", "S..G\n")) as app:
        await app.press("right w")
        write("field.txt", "S...G\n")
        await app.type("field.txt")
        assert app.run.world.shape == (1, 5)
        await app.press("w")
        await app.type("field.txt, as it was")
        assert (app.run.world.shape, app.run.steps) == ((1, 4), 1)


async def test_a_name_typed_before_its_dialog_opens_is_the_name_and_not_commands():
    async with started() as app:
        await app.send("n", "s", *"rerun", "enter", "n")
        assert np.load("rerun.npy").any()
        assert app.run.steps == 2


async def test_two_enters_in_the_palette_run_its_command_once():
    async with started(paused=True) as app:
        await app.press("ctrl+p")
        app.app.focused.value = "Start again from a blank"
        await app.until(lambda: app.app.screen.query_one("CommandList").option_count == 1)
        await app.send("down", "enter", "enter", "ctrl+p", "escape", "ctrl+p", "escape")
        assert type(app.app.screen).__name__ == "TrainScreen"
        assert len(app.training.earlier) == 1


def test_a_crash_saves_tables_and_edits_and_says_where(monkeypatch, capsys, scores_file, cli):
    session = Session(set_up({"seed": 1}), is_paused=True)
    editing = session.state(Edits).open()
    editing.cursor = 1
    editing.paint()
    training = session.state(Trainings).current
    training.timeline.advance(500)
    monkeypatch.setattr(launch, "check_for_terminal", lambda: None)
    monkeypatch.setattr(CliffApp, "on_ready", lambda app: 1 / 0)
    monkeypatch.setattr(CliffApp, "run", lambda app: super(CliffApp, app).run(headless=True))
    with pytest.raises(SystemExit):
        launch.run_app(session, "train")
    world, table = (Path(line.split(" in ", 1)[1]) for line in capsys.readouterr().err.splitlines()[-2:])
    assert world.parent.parent == scores_file.parent / "rescued"
    assert ".#.........." in world.read_text()
    assert np.sort(np.load(table), axis=None).tolist() == np.sort(training.run.q, axis=None).tolist()


def quit_at_once(session, monkeypatch):
    monkeypatch.setattr(launch, "check_for_terminal", lambda: None)
    monkeypatch.setattr(CliffApp, "run", lambda app: None)
    launch.run_app(session, "train")


def numbers_of(tables):
    return sorted(np.sort(table, axis=None).tolist() for table in tables)


async def test_quitting_keeps_every_unsaved_table_and_the_picker_offers_them(monkeypatch, capsys):
    async with started(paused=True) as app:
        await app.press("up")
        unsaved = [app.run.q]
        await app.press("r right right s enter 4 n n")
        unsaved += [run.q for run in app.racing.runs]
        await app.press("r")
    with monkeypatch.context() as patch:
        quit_at_once(app.session, patch)
    said = capsys.readouterr().err
    assert said.startswith("Kept 3 unsaved tables in ")
    assert numbers_of(map(np.load, Path(said.split(" in ", 1)[1].strip()).glob("*.npy"))) == numbers_of(unsaved)
    async with started(paused=True) as app:
        await app.press("o")
        assert "2-race-cliff-q-learning unsaved when you last quit" in app.words


def test_quitting_with_nothing_learnt_writes_and_says_nothing(monkeypatch, capsys, scores_file):
    session = Session(set_up({}))
    session.state(Trainings)
    quit_at_once(session, monkeypatch)
    assert (capsys.readouterr().err, scores_file.parent.exists()) == ("", False)


def test_only_the_last_fifty_quits_are_kept_and_the_users_own_folders(monkeypatch, scores_file):
    folders = [scores_file.parent / "unsaved" / f"2001-01-01-00h00m{second:02}s-0000" for second in range(50)]
    for folder in (*folders, mine := scores_file.parent / "unsaved" / "0-mine"):
        folder.mkdir(parents=True)
    session = Session(set_up({}))
    session.state(Trainings).current.timeline.advance(5)
    quit_at_once(session, monkeypatch)
    assert [folder for folder in (*folders, mine) if not folder.exists()] == folders[:1]


@pytest.mark.parametrize("keys", ["r n", "a enter n", "x"])
async def test_a_race_comes_back_after_a_restart_or_a_drop(keys):
    async with started("race", paused=True) as app:
        await app.press("a enter n n n")
        tables = [run.q.copy() for run in app.racing.runs]
        await app.press(f"{keys} u")
        np.testing.assert_array_equal([run.q for run in app.racing.runs], tables)


async def test_a_race_is_kept_with_its_world():
    async with started("race", paused=True) as app:
        await app.press("n n w")
        await app.type("lake")
        await app.press("u")
        assert (app.racing.world.name, app.racing.runs[0].steps) == ("lake", 0)
        await app.press("w")
        await app.type("cliff")
        assert (app.racing.world.name, app.racing.runs[0].steps) == ("cliff", 2)


@pytest.mark.parametrize(("value", "has_colour"), [("", True), ("1", False)])
def test_only_a_no_color_with_a_value_turns_colour_off(monkeypatch, value, has_colour):
    monkeypatch.setenv("NO_COLOR", value)
    with process.tuned_for_the_app():
        assert CliffApp(Session(set_up({}))).no_color != has_colour
    assert os.environ["NO_COLOR"] == value

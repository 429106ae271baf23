from pathlib import Path

import numpy as np
import pytest

from cliff_tui.algorithms.catalogue import CONTROL
from cliff_tui.app.watch.watcher import Watcher
from cliff_tui.worlds.catalogue import builtin_names
from tests.app.driver import started


async def test_left_alone_it_steps_then_speeds_up_then_walks_the_route():
    async with started() as app:
        await app.wait(3)
        assert app.run.steps == 6
        for needed in ("Q-values at", "ε 0.1", "reward total", "Last update", "a fall restarts", "seed 1"):
            assert needed in app.words
        await app.wait(20.75)
        assert (app.training.rollout.steps, app.training.rollout.ending) == (13, "goal")
        assert "13 steps, return -13" in app.words
        assert "Mean return -5" in app.panel("How good").words
        await app.wait(2)
        assert "5 steps/s" in app.words


async def test_a_speed_key_takes_over():
    async with started() as app:
        await app.press("+")
        await app.wait(30)
        assert app.run.steps == 150


async def test_an_arrow_is_learnt_from_and_explained_with_its_numbers():
    async with started(initial_q=-2) as app:
        await app.press("right")
        assert app.narration == "Moved right and fell at (3,1): reward -100. You chose it."
        assert "-100 + 0.95 × -2 = -101.9" in app.panel("Last update").words
        assert "-2+0.1×(-101.9+2) = -11.99" in app.panel("Last update").words
        assert "reward total -100" in app.words


@pytest.mark.parametrize("algo", CONTROL)
async def test_back_and_forward_show_the_same_screens(algo):
    async with started(algo=algo, n=2) as app:
        await app.press("n n n n")
        screen = app.text
        assert ("until the episode" if algo == "monte-carlo" else "target =") in screen
        assert "…" not in screen
        await app.press("b b")
        assert app.text != screen
        await app.press("n n")
        assert app.text == screen


async def test_finishing_falling_and_training_at_once():
    async with started(episodes=50) as app:
        await app.press("enter")
        await app.finish()
        assert (app.run.episodes, app.run.episode_step) == (1, 0)
        falls = app.run.falls
        await app.press("f")
        await app.finish()
        assert app.run.falls == falls + 1
        assert "fell at" in app.narration
        episodes = app.run.episodes
        await app.press("t")
        await app.finish()
        assert app.run.episodes == episodes + 50


async def test_the_lesson_goes_as_written():
    async with started(algo="sarsa", alpha=0.5, seed=5) as app:
        for change, future, target in (("", "Q(s′,a′)", -109), ("p left enter", "max Q(s′,·)", -11)):
            await app.press(change)
            assert "γ·max" not in app.words  # a step is explained by the rule that took it
            for key in ["t", "f", "b", "b", "n"]:
                await app.press(key)
                await app.finish()
            assert f"γ·{future}" in app.words
            assert round(app.training.last_step.updates[0].target) == target


async def test_parameters_change_and_a_bad_one_keeps_the_form_open():
    async with started() as app:
        await app.wait(8)
        table = app.run.q.copy()
        await app.press("p right down")
        await app.type("7")
        assert "alpha must be" in app.words
        await app.type("1/2")
        assert "SARSA" in app.words
        assert app.run.settings.alpha == 0.5
        np.testing.assert_array_equal(app.run.q, table)


async def test_saving_asks_before_replacing_and_opening_resumes():
    async with started() as app:
        await app.press("up s")
        await app.type("d[x]y")
        first = Path("d[x]y.npy").read_bytes()
        await app.press("up s")
        await app.type("d[x]y")
        await app.press("n escape")
        assert Path("d[x]y.npy").read_bytes() == first
        await app.press("s")
        await app.type("d[x]y")
        await app.press("y r o")
        await app.type("d[x]y.npy")
        assert (app.run.q != 0).sum() == 2


@pytest.mark.parametrize(("key", "name"), [("o", "missing[/b].npy"), ("s", "x" * 300), ("w", "nowhere"), ("o", "a\0b")])
async def test_a_bad_name_loses_nothing(key, name):
    async with started() as app:
        await app.press(f"up {key}")
        await app.type(name)
        assert app.app.screen.query_one("#problem").display
        await app.press("escape")
        assert app.run.steps == 1


async def test_a_reset_can_be_taken_back():
    async with started() as app:
        await app.press("n n r")
        assert not app.run.q.any()
        await app.press("b")
        assert app.run.steps == 2


async def test_views_and_a_clicked_cell():
    async with started(size=(120, 36)) as app:
        await app.click_cell(2, 11)
        assert "Q-values at (2,11)" in app.words
        for title in ("Q-values", "Visits", "Distance from exact", "Rewards", "Values"):
            await app.press("v")
            assert app.patch(*app.board.place).lines[-1].startswith(title)


async def test_each_world_keeps_its_agent():
    async with started() as app:
        await app.press("up w")
        await app.type("windy")
        assert "↑2" in app.text
        await app.press("w")
        await app.type("cliff")
        assert app.run.steps == 1


async def test_a_door_is_picked_and_then_taken():
    async with started(world="rooms", start="1") as app:
        await app.press("right right")
        assert app.run.steps == 0
        await app.press("enter")
        assert "Q(1,5) = R(1,5) + γ·max Q(5,·) = 100 + 0.8 × 0 = 100" in app.panel("Last update").words


async def test_a_slip_is_shown_as_a_slip():
    async with started(slip=1, start="1,5") as app:
        await app.press("up")
        assert "up, slipped" in app.words


@pytest.mark.parametrize("world", builtin_names())
async def test_every_world_in_every_mode_in_ascii(world):
    async with started(world=world, ascii=True) as app:
        app.session.state(Watcher).open_run(app.run, "your agent")
        for key in ["n", "2", "3", "4", "?", "escape", "p"]:
            await app.press(key)
            assert app.text.isascii()
            assert "?" not in app.text.replace("? Help", "").replace("is it?", "") or key == "?"
            assert world in app.text or key == "?"

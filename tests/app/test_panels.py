"""The cards, the narration and the bar of keys."""

import re

import numpy as np
import pytest

import cliff_tui
from cliff_tui.analysis.route import greedy_route
from cliff_tui.app.screen import FRAME
from cliff_tui.app.watch.watcher import Watcher
from cliff_tui.reports.routes import describe_route
from tests.app.driver import started
from tests.app.tables import LARGE, MEDIUM, SIZES, SMALL, table_with


@pytest.mark.parametrize("size", [*SIZES, (100, 30), (110, 32), (90, 50), (170, 45), (200, 24)])
@pytest.mark.parametrize("world", ["cliff", "lake8", "rooms"])
async def test_the_numbers_and_the_main_keys_are_in_sight_at_every_size(size, world):
    async with started(size=size, world=world) as app:
        await app.press("n")
        for needed in ("Q-values at", "learnt exact", "reward total", "episode 1", "arrows Steer", "w World", "? Help"):
            assert needed in app.words
        assert ("e Edit" in app.words) == (world != "rooms")
        assert re.search(r"ε (0.1|1) +━+●", app.text)


async def test_the_q_panel_sets_learnt_beside_exact_and_ticks_the_best_of_each():
    async with started(size=MEDIUM, table=table_with({(3, 0): (-5, -6, -4, -7)}), gamma=1) as app:
        rows = [line.split()[1:] for line in app.panel("Q-values at (3,0)").lines[1:5]]
        assert [(name, learnt, exact) for name, _, learnt, exact in rows] == [
            ("up", "-5.00", "-13.00✓"),
            ("down", "-6.00", "-14.00"),
            ("left", "-4.00✓", "-14.00"),
            ("right", "-7.00", "-113.0"),
        ]
        assert np.argsort([len(bar) for _, bar, _, _ in rows]).tolist() == [3, 1, 0, 2]


async def test_when_stepping_the_q_panel_shows_the_cell_that_was_updated():
    async with started(start="1,1") as app:
        await app.press("right")
        assert "right -0.10" in app.panel("Q-values at (1,1)").words
    async with started(start="1,1", algo="n-step-sarsa", n=2, epsilon=0) as app:
        await app.press("n n")
        assert "-0.20" in app.panel("Q-values at (1,1)").words  # 0.1 × (-1 - 0.95)


async def test_the_board_and_the_panels_show_the_same_step_in_every_frame():
    async with started(size=MEDIUM) as app:
        await app.press("+ +")
        for _ in range(20):
            app.app.screen.pass_time(FRAME, are_slow_panels_due=False)
            await app.settle()
            assert f"step {app.run.episode_step} " in app.panel("This episode").words
            if step := app.training.last_step:
                row, column = divmod(step.transition.state, 12)
                assert f"Q-values at ({row},{column})" in app.words
        assert app.run.steps > 4


async def test_at_speed_the_verdict_is_that_of_the_table_on_the_board():
    async with started(size=MEDIUM) as app:
        await app.press("+ + + + + +")
        for _ in range(12):
            app.app.screen.pass_time(FRAME, are_slow_panels_due=False)
            await app.settle()
            route = describe_route(greedy_route(app.run.world, app.run.q.argmax(axis=1), 1000))
            assert route.capitalize() in app.panel("How good").words


async def test_the_episode_card_counts_this_episode_and_those_before(write):
    async with started(size=MEDIUM, world=write("w.txt", "SG"), ascii=True) as app:
        await app.press("left left right right left")
        assert app.panel("This episode").words.startswith("episode 3 reward total -1 step 1 last -1 mean -2 oo...")


async def test_the_reward_total_is_in_large_figures_too():
    async with started("play", size=MEDIUM) as app:
        await app.press("up " * 7)
        rows = app.panel("This round").where(app.colour("text"))[1:6, :6]
        assert ["".join(".#"[int(each)] for each in row) for row in rows] == [
            "...###",
            ".....#",
            "##...#",
            ".....#",
            ".....#",
        ]


@pytest.mark.parametrize("fall", ["restart", "end"])
async def test_the_strip_tells_arrivals_from_falls_and_from_episodes_cut_short(write, fall):
    async with started(world=write("w.txt", "CSG"), max_steps=3, fall=fall) as app:
        await app.press("right left right" if fall == "restart" else "right left")
        await app.press("up up up right")
        assert "●✗○●··" in app.text
        await app.press("b")
        assert "●✗○··" in app.text


async def test_epsilon_is_changed_by_key_and_by_mouse_and_the_table_is_kept():
    async with started(size=MEDIUM) as app:
        await app.press("right ] ]")
        assert (app.run.epsilon, "ε 0.2 " in app.text) == (0.2, True)
        await app.press("[ [ [")
        assert app.run.epsilon == 0.05
        card = app.app.screen.query_one("RunPanel").place
        for x, epsilon in ((card.right - 2, 1), (card.x + 9, 0)):
            await app.pilot.click(offset=(x, card.bottom - 1))
            await app.settle()
            assert app.run.epsilon == epsilon
        assert app.run.q[36, 3] == -10


async def test_raising_an_epsilon_that_has_decayed_works(write):
    async with started(world=write("w.txt", "SG"), epsilon=1, epsilon_decay=0.9) as app:
        await app.press("right ]")
        assert app.run.epsilon == 1


async def test_the_chart_rises_to_the_best_possible_as_the_returns_do():
    # The first episodes wander and fall. Without exploring, the last are all the best possible.
    async with started(size=LARGE, epsilon=0, alpha=1, gamma=1, episodes=60) as app:
        await app.press("t")
        await app.finish()
        chart = app.panel("Return per episode")
        rows, columns = np.nonzero(chart.where(app.colour("series1")))
    assert chart.lines[0].split()[0] == "-13"
    assert rows[columns == columns.min()].min() > len(chart.lines)
    assert rows[columns == columns.max()].max() <= 1


async def test_left_alone_the_narration_tells_the_story_in_one_line():
    async with started(size=SMALL) as app:
        said = []
        for _ in range(70):
            said.append(app.narration)
            await app.wait(0.5)
    story = "|".join(said)
    parts = ["must reach the flag. Each step costs 1 and a fall costs 100.", "Speeding up", "flag for the first time"]
    parts += ["just found the shortest route", "It still falls, as 1 move in 10 is random."]
    assert "Without random moves it arrives in 13 steps, for a return of -13." in said
    assert [story.index(part) for part in parts] == sorted(story.index(part) for part in parts)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ({"preset": "textbook"}, "Example 6.6"),
        ({"preset": "tutorial"}, "blog tutorial"),
        ({"world": "rooms-bonus"}, "C++"),
    ],
)
async def test_what_is_reproduced_is_said_in_the_app_and_by_the_commands(flags, words):
    async with started(size=SMALL, paused=True, **flags) as app:
        assert words in app.narration
        why = app.panel("Why it differs").words
        assert why.endswith(".")
    async with started(size=MEDIUM, paused=True, **flags) as app:
        assert words in app.narration
        assert why in app.narration
        await app.press("p down down")
        await app.type("0.5")  # γ
        assert words not in app.words
    assert words in " ".join(str(cliff_tui.solve(**flags)).split())


async def test_a_table_with_no_route_is_given_no_absurd_mean():
    async with started(size=MEDIUM) as app:
        await app.press("right")
        assert "No steady mean" in app.panel("How good").words
        assert "ean return" not in app.panel("How good").words


async def test_3_opens_no_picker_that_would_swallow_the_next_mode_key():
    async with started() as app:
        await app.press("3")
        assert "Press o" in app.narration
        await app.press("2")
        assert "You are the agent" in app.narration


@pytest.mark.parametrize("mode", ["train", "watch", "race"])
async def test_paused_it_takes_no_step_until_space(mode):
    async with started(mode, paused=True, prepare=lambda session: session.state(Watcher).open("q-learning")) as app:
        before = app.text
        await app.wait(3)
        assert (app.text == before, "paused" in before) == (True, True)
        await app.press("space")
        await app.wait(3)
        assert app.board.motion.is_moving


@pytest.mark.parametrize("world", ["cliff", "lake8"])
async def test_the_longest_update_keeps_its_result_on_the_smallest_screen(world):
    async with started(world=world, initial_q=-1234.567, slip=0) as app:
        await app.press("right")
        assert "…" not in app.panel("Last update").words
        assert f"{app.training.last_step.updates[0].new:.2f}" in app.panel("Last update").words

"""What Play shows, and what its keys do."""

import json
import random
import re

import numpy as np
import pytest
from textual import events

from cliff_tui.app.play.levels import LEVELS
from cliff_tui.app.play.playing import Playing
from tests.app.driver import started
from tests.play.players import Dice, along_row, cheapest, play_episode, play_round, take

MEDIUM = 120, 36
EDGE = "U" + "R" * 11 + "D"


def in_level(name, **flags):
    return started("play", prepare=lambda session: session.state(Playing).open_level(name), **flags)


async def play(app, letters):
    take(app.app.screen.state, letters)
    await app.animate(0)
    await app.animate(2)


def cells_with(app, role):
    rows, columns = app.app.screen.state.world.shape
    return {(r, c) for r in range(rows) for c in range(columns) if app.cell(r, c).where(app.colour(role)).any()}


async def test_a_round_with_a_fall_then_a_perfect_one(scores_file):
    async with started("play") as app:
        assert "level cliff" in app.words
        await app.press("right")
        assert "You fell!" in app.words
        await app.press("k " + "l " * 11 + "j")
        assert app.narration.startswith("★☆☆ You arrived in 14 steps, for a return of -113. An agent wants")
        assert "best possible -13 your choices -100 luck 0 your return -113" in app.panel("Skill").words
        assert "1 At (3,0) you chose right, when up was best. That cost 100" in app.panel("Costliest").words
        await app.press("r")
        await play(app, EDGE)
        assert app.narration.startswith("★★★")
        assert "new best" in app.words
        assert "your best -13" in app.panel("This round").words
        assert not app.run.q.any()
        await app.press("n")
        assert "shaky ·" in app.words
    assert json.loads(scores_file.read_bytes())["levels"] == {"cliff": {"stars": 3, "score": -13}}
    async with started("play") as app:
        assert "you have ★★★" in app.words


async def test_the_review_draws_your_path_beside_the_best_and_numbers_the_mistakes():
    async with started("play", size=MEDIUM) as app:
        await play(app, "URRUR")
        assert cells_with(app, "route") == {(3, 11)}  # the flag's pole
        await play(app, "R" * 8 + "RDD")
        assert cells_with(app, "eye") >= {(2, 0), (2, 1), *((1, column) for column in range(2, 12))}
        assert not cells_with(app, "eye") & {(1, 0), (2, 5), (0, 5)}
        assert {cell for cell in cells_with(app, "route") if cell[0] < 3} == {(2, column) for column in range(12)}
        assert (app.cell(2, 2).words, app.cell(1, 11).words) == ("1", "2")
        stars = app.panel("Stars").where(app.colour("route"))
        assert np.count_nonzero(np.diff(stars[2].astype(int)) == 1) == 2


async def test_in_ascii_the_two_paths_differ_by_more_than_colour():
    async with started("play", ascii=True) as app:
        await play(app, "UU" + "R" * 11 + "DD")
        assert (set(app.cell(1, 5).words) - set(" ."), set(app.cell(2, 5).words) - set(" .")) == ({"o"}, {"="})
        assert app.narration.startswith("**- You arrived")


async def test_a_fall_can_end_the_round_and_modes_keep_their_state():
    async with started("play", fall="end") as app:
        await app.press("right up 1 2")
        assert "that ends the episode" in app.words
        assert "step 1 " in app.words
        assert "arrows" not in app.words


async def test_playing_among_rooms():
    async with started("play", world="rooms") as app:
        await app.press("right enter right enter left enter")
        assert "arrived in 3 steps" in app.words


async def test_another_world_has_a_best_but_no_stars_and_saves_nothing(write, scores_file):
    async with started("play", world=write("cliff.txt", "SG")) as app:
        await app.press("right r left right")
        assert "your best -1" in app.panel("This round").words
        assert "★" not in app.words
    async with started("play", world="cliff.txt") as app:
        await app.press("v right")
        assert "your best -" in app.panel("This round").words
        assert "your best -1" not in app.panel("This round").words
    assert not scores_file.exists()


@pytest.mark.parametrize("flags", [{"slip": 0.1}, {"start": "2,11"}, {"max_steps": 50}])
async def test_the_cliff_with_other_rules_is_not_the_first_level(flags):
    async with started("play", **flags) as app:
        assert "level cliff" not in app.words
        await app.press("m 1")
        assert "level cliff" in app.words
        assert "Edit" not in app.words
        await app.press("m 8")
        assert "level cliff" not in app.words


async def test_choosing_a_world_leaves_a_level_but_a_change_in_train_does_not():
    async with in_level("ghost") as app:
        await app.press("right 1 w")
        await app.type("maze")
        await app.press("2")
        assert "level ghost" in app.words
        assert "step 1 " in app.words
        await app.press("w")
        await app.type("lake8")
        assert "lake8 8×8" in app.words


async def test_a_burst_of_held_keys_is_played_whole():
    async with started("play") as app:
        for key in ["left"] * 200 + ["up"] + ["right"] * 11 + ["down"]:
            app.app.post_message(events.Key(key, None))
        while not app.app.screen.state.game.is_over:
            await app.pilot.pause(0)
        assert app.app.screen.state.game.episode.steps == 213


async def test_hints_show_exact_values_then_trains_and_earn_no_record(scores_file):
    table = np.tile([-1.0, -2, -3, -4], (48, 1))
    async with started("play", table=table) as app:
        await app.press("v")
        assert [line.split()[-1] for line in app.panel("Q-values").lines[:3]] == ["exact", "-13.00✓", "-14.00"]
        await app.press("v")
        assert [line.split()[-1] for line in app.panel("Q-values").lines[:3]] == ["Train", "-1.00✓", "-2.00"]
        await app.press("v")
        await play(app, EDGE)
        assert app.narration.startswith("No stars with hints. You arrived")
        assert not scores_file.exists()
        await app.press("v r")
        await play(app, EDGE)
        assert scores_file.exists()


async def test_a_hint_between_episodes_counts_too(scores_file):
    async with in_level("shaky") as app:
        play_episode(app.app.screen.state, along_row(1))
        await app.press("v v v")
        assert play_round(app.app.screen.state, along_row(1)).stars
        assert not scores_file.exists()


async def test_a_stray_move_is_told_and_marked_and_a_near_miss_frightens():
    async with in_level("shaky", size=MEDIUM) as app:
        app.app.screen.state.game.episode._rng = Dice(0.0, 0.0, 0.93, 0.0)
        await app.press("up")
        await app.press("right", then=0.3)
        assert not app.cell(2, 1).where(app.colour("fear"))[2:].any()
        await app.animate(2)
        await app.press("right")
        assert app.narration.startswith("Your hand shook: you chose right, and went up. That move had a 2.5% chance")
        assert app.cell(2, 1).words == "~"
        await app.press("down")
        await app.press("right", then=0.3)
        assert app.cell(2, 2).where(app.colour("fear"))[2:].any()  # its eyes
        assert "ε 0.1" in app.panel("This round").words


@pytest.mark.parametrize("ascii", [False, True])
async def test_the_dark_shows_only_what_has_been_paid(ascii):
    async with in_level("dark", size=MEDIUM, seed=3, ascii=ascii) as app:
        grid, playing = app.app.screen.state.world.definition, app.app.screen.state
        assert not any(char.isdigit() for char in app.grid.words)
        assert "mud" not in app.grid.words
        assert app.grid.words.count("?") == 4
        assert not re.search(r"flag . \d", app.words)
        letters, path = cheapest(grid, (2, 4), "W", lambda cell: 0.5 if grid.rows[cell[0]][cell[1]] == "m" else 1)
        await play(app, letters)
        await app.press("enter")
        for row, column in path:
            paid = {".": "-1", "m": "-6", "W": f"+{grid.tiles['W'].reward:.0f}"}[grid.rows[row][column]]
            assert paid in app.cell(row, column).words
        assert app.grid.words.count("?") == 3
        assert app.grid.words.count("-") == len(path) - 1
        play_round(playing, lambda cell: cheapest(grid, cell, "W", lambda there: 1)[0][0])
        await app.animate(2)
        assert "?" not in app.grid.words


async def test_a_q_learners_ghost_walks_in_the_dark_too():
    async with in_level("dark", size=MEDIUM, seed=3) as app:
        await play(app, "UR")
        rival = app.app.screen.state.game.rival_episodes[0][1].landing
        assert divmod(rival, 9) in cells_with(app, "ghost")


async def test_the_pupils_values_fill_in_and_then_it_walks_alone():
    async with in_level("teacher") as app:
        await play(app, "URRRRD URRRR")
        assert app.narration.startswith("Right from (1,3) is now worth 90")
        assert app.panel("Q-values at (1,3)").lines[4].split()[-1] == "90.00✓"
        assert not cells_with(app, "fear") - {(1, 4)}  # it has never fallen
        await app.press("space")
        assert "It would be lost" in app.words
        await play(app, "D" + "URRRRD" * 4)
        await app.press("space")
        await app.wait(0.8)
        await app.press("left")
        assert (app.app.screen.state.game.episode.state, app.narration[:14]) == (7, "It walks alone")
        await app.finish()
        assert "★★☆ You taught it in 36 moves." in app.narration


async def test_the_ghost_moves_when_you_do():
    async with in_level("ghost", size=MEDIUM) as app:
        await play(app, "LLL")
        assert cells_with(app, "ghost") == {(3, 3)}
        await play(app, "LL")
        assert cells_with(app, "ghost") == {(1, 5)}


async def test_the_review_of_the_ice_shows_moves_that_point_away_from_the_goal():
    async with in_level("ice", size=MEDIUM) as app:
        assert "▲" not in app.grid.words
        play_round(app.app.screen.state, lambda cell: "R")
        await app.animate(2)
        assert "▲" in app.cell(0, 3).words
        assert "◄" in app.cell(2, 2).words


async def test_on_the_ice_the_robot_repeats_your_arrows_until_it_is_in_a_new_cell():
    async with in_level("ice") as app:
        episode = app.app.screen.state.game.episode
        episode._rng = Dice(0.0, 0.0, 0.0, 0.9)  # three bumps against the left edge, and a slip down
        await app.press("space")
        assert "You have not chosen a move" in app.words
        await app.press("left space")
        await app.finish()
        await app.animate(2)
        assert (episode.steps, episode.state) == (4, 4)
        assert "◄" in app.cell(0, 0).words


async def test_diagonals_have_keys(write):
    king = write("king.toml", 'map = "..G\\n...\\nS.."\nmoves = ["up", "right", "up-right"]')
    async with started("play", world=king) as app:
        assert "pageup Up-right" in app.words
        await app.press("home pageup pageup")
        assert "arrived in 2 steps" in app.narration


async def test_a_fall_is_your_best_where_falling_is_best(write):
    cheap = write("cheap.toml", 'map = "S.....G\\nCCCCCCC"\nfall = "end"\n[rewards]\ntrap = -2')
    async with started("play", world=cheap) as app:
        await play(app, "RRRRRR")
        await app.press("r down")
        assert "your best -2" in app.panel("This round").words


async def test_keys_do_nothing_while_the_board_is_hidden_by_a_small_terminal():
    async with started("play", size=(70, 20)) as app:
        await app.press("right")
        assert app.app.screen.state.game.episode.steps == 0


async def test_the_list_opens_levels_and_clears_scores_only_when_told_to(scores_file):
    async with started("play") as app:
        await play(app, EDGE)
        await app.press("m")
        assert "1 ★★★ cliff Reward and return -13" in app.words
        await app.press("x n down down enter")
        assert "dark ·" in app.words
        assert "cliff" in scores_file.read_text()
        await app.press("m x y")
        assert json.loads(scores_file.read_bytes())["levels"] == {}
        await app.press("m")
        assert "You have 0 of 21 stars" in app.words


async def test_trouble_with_the_scores_is_said_and_play_goes_on(scores_file):
    scores_file.parent.mkdir()
    scores_file.write_text("{")
    async with started("play") as app:
        assert "Your scores were damaged" in app.words
        scores_file.mkdir()
        await play(app, EDGE)
        assert "only until you quit" in app.words
        assert app.narration.startswith("★★★")


@pytest.mark.parametrize("ascii", [False, True])
@pytest.mark.parametrize("name", LEVELS)
async def test_each_level_fits_the_smallest_screen_from_start_to_finish(name, ascii):
    def check(*texts):
        assert all(" ".join(app.app.plain(text).split()) in app.narration for text in texts)
        assert not any(line.rstrip().endswith(("…", "...")) for card in cards() for line in card.lines)
        assert app.app.plain("ε") in app.panel("This round").words
        assert "reward total" in app.panel("This round").words
        assert not str(app.board.renderer.viewport)
        assert app.text.isascii() or not ascii

    def cards():
        return [app.panel(each.title) for each in app.app.screen.query("Card") if each.place]

    async with in_level(name, ascii=ascii, seed=89_101) as app:
        assert app.text.splitlines()[1].startswith(f" {LEVELS[name].task}")
        playing, rng = app.app.screen.state, random.Random(1)
        check(LEVELS[name].task, LEVELS[name].how)
        while not playing.game.is_over:
            if playing.game.is_between_episodes:
                playing.go_on()
            elif playing.game.can_move:
                take(playing, rng.choice("UURRRDDL"))
            if name == "teacher" and playing.game.can_move and playing.game.pupil.q[10].max() > 0:
                playing.game.let_go()
            playing.tick(0.25)
        await app.animate(2)
        check(LEVELS[name].closing)


@pytest.mark.parametrize(
    ("command", "level", "class_seed"),
    [("play", "cliff", None), ("play --level Dark", "dark", None), ("--seed 9 play --level 7", "endless", 9)],
)
def test_a_level_is_opened_by_name_or_number(cli, monkeypatch, command, level, class_seed):
    sessions = []
    monkeypatch.setattr("cliff_tui.app.launch.run_app", lambda session, mode: sessions.append(session))
    cli(command)
    playing = sessions[0].state(Playing)
    assert (playing.game.level.name, playing.game.round, playing.class_seed) == (level, 1, class_seed)


def test_a_level_refuses_what_does_not_go_with_it(cli):
    assert "did you mean 'shaky'" in cli("play --level shakey").refusal
    assert "--level or --world, not both" in cli("play --level ice --world maze").refusal
    assert "--level or --max-steps, not both" in cli("play --level ice --max-steps 5").refusal
    assert ", ".join(LEVELS) in " ".join(cli("play --help").out.split())


async def test_a_review_names_rooms_in_full(write):
    house = write("house.csv", ",East Wing,West Wing,out\nEast Wing,,0,9\nWest Wing,0,,\nout,,,")
    async with started("play", world=house, start="East Wing") as app:
        for room in (1, 0, 2):
            app.app.screen.state.move(room)
        await app.animate(2)
        review = app.panel("Costliest").words
        assert "You: East Wing → West Wing → East Wing → out" in review
        assert "wing" not in review


async def test_choosing_the_same_world_again_keeps_your_best(write):
    async with started("play", world=write("short.txt", "SG")) as app:
        await app.press("right w")
        await app.type("short.txt")
        assert "your best -1" in app.panel("This round").words

"""Maps in other people's symbols, FrozenLake's maps, and titles."""

import json
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cliff_tui
from cliff_tui.app import launch
from cliff_tui.app.session import Session
from cliff_tui.app.train.trainings import Trainings
from cliff_tui.app.watch.watcher import Watcher
from cliff_tui.worlds.worldfile import format_world, parse_world
from tests.setups import set_up

POND, POND_TILES = "2 0 1 0\n0 0 0 0\n1 0 1 0\n0 0 1 3\n", "0=ground,1=trap,2=start,3=goal"
MAZE, MAZE_FLAGS = "0,1,0\n0,1,0\n0,0,0\n", "--tiles 0=ground,1=wall --start 0,0 --goal 0,2"
DIGITS = "0=free,1=wall,2=start,3=goal"


def rows_of(path, **flags):
    return set_up({"world": path, **flags}).world.definition.rows


@pytest.mark.parametrize(
    ("text", "tiles"),
    [
        ("2 0 1\n1 0 3", DIGITS),
        ("201\n103", DIGITS),
        ("Level 1\n2,0,1\r\n1,0,3\r\n,,\r\n", DIGITS),
        ("[[2. 0. 1.]\n [1. 0. 3.]]", DIGITS),
        ("maze = np.array([[2, 0, 1], [1, 0, 3]], dtype=int)", DIGITS),
        ("map = [[2, 0, 1],  # top row\n  [1, 0, 3]]", DIGITS),
        ("int maze[2][3] = {\n{2,0,1},\n{1,0,3}\n};", DIGITS),
        ("['201', '103']", DIGITS),
        ("((2, 0, 1), (1, 0, 3))", DIGITS),
        (",0,1,2\n0,2,0,1\n1,1,0,3", DIGITS),
        ("2.00e+00 0.00e+00 1.00e+00\n1.00e+00 0.00e+00 3.00e+00", DIGITS),
        ("5\t0.0\t-1\n-1\t0.0\t10", "-1=wall, 0=ground, 5=start, 10=goal"),
        ("5;-0,04;-1\n-1;-0,04;10", "-1=wall,-0.04=ground,5=start,10=goal"),
        ('"5","0","-1"\n"-1","0","10"', "-1=wall,0=ground,5=start,10=goal"),
        ("me,grass,rock\nRock,grass,home", "me=start,grass=ground,rock=wall,home=goal"),
        ("[['me','go','no'],\n['no','go','ok']]", "me=start,go=ground,no=wall,ok=goal"),
        ("🐭⬜️⬛\n⬛⬜🧀", "🐭=start,⬜=ground,⬛️=wall,🧀=goal"),
        ("S.#\n#.f", "F=goal"),
        ("S #\n# G", "blank=ground"),
        ("S,,#\n#,,G", "blank=ground"),
        ("['S #', '# G']", " =ground"),
        ("[['S', ' ', '#'], ['#', '', 'G']]", "blank=ground"),
        ("S,|\n|,G", ",=ground,|=wall"),
        ("S:=\n=:G", ":=ground,==wall"),
        ('map = """\n201\n103\n"""', DIGITS),
    ],
)
def test_tiles_say_what_any_symbols_mean(write, text, tiles):
    assert rows_of(write("map.txt", text), tiles=tiles) == ("S.#", "#.G")


def test_a_map_may_be_an_array():
    np.save("map.npy", [[2, 0, 1], [1, 0, 3]])
    assert rows_of("map.npy", tiles=DIGITS) == ("S.#", "#.G")
    np.save("map.npy", [[2, 0, np.nan], [np.nan, 0, 3]])
    assert rows_of("map.npy", tiles=f"{DIGITS},blank=wall") == ("S.#", "#.G")


def test_a_map_in_digits_takes_the_cliffs_rules(cli, write):
    route = cli(f"solve --json --world {write('pond.txt', POND)} --tiles {POND_TILES}").json["greedy"]
    assert (route["steps"], route["return"]) == (6, -6)


def test_start_and_goal_are_placed_and_a_fall_returns_there(write):
    path = write("ledge.txt", "0 0 0\n0 1 0")
    environment = gymnasium.make(
        "cliff_tui.gym:CliffTUI-v0", world=path, tiles={0: "ground", 1: "cliff"}, start=(1, 2), goal=(1, 0)
    ).unwrapped
    down = 1
    assert environment.reset()[0] == 5
    assert environment.P[1][down] == [(1.0, 5, -100.0, False)]
    assert environment.P[0][down] == [(1.0, 3, -1.0, True)]


def test_a_loaded_world_takes_another_goal(write):
    world = cliff_tui.load_world(write("maze.csv", MAZE), tiles="0=ground,1=wall", start="0,0", goal="0,2")
    assert cliff_tui.solve(world).route.steps == 6
    assert cliff_tui.solve(world, goal="2,0").route.steps == 2
    assert cliff_tui.compare(world, goal="1,0", epsilon=0, runs=1, episodes=50)[0].curve[-1] == -1


def test_a_table_from_such_a_map_needs_no_flags_again(cli, write):
    flags = f"--world {write('maze.csv', MAZE)} {MAZE_FLAGS}"
    assert cli(f"train {flags} --episodes 300 --seed 1 --out q.npy").status == 0
    assert cli(f"check q.npy --json {flags}").json[0]["notices"] == []
    Path("maze.csv").unlink()
    assert json.loads(Path("q.npy.json").read_text())["format"] == 1
    assert cli("check q.npy --json").json[0]["greedy"]["steps"] == 6
    assert cli("train --from q.npy --episodes 1 --json").json["greedy"]["steps"] == 6


def test_the_editor_can_move_a_goal_that_a_flag_placed(write):
    setup = set_up({"world": write("line.txt", "S..."), "goal": "0,3"})
    grid = setup.world.definition.painted(3, ".").painted(2, "G")
    assert setup.in_world(grid).world.goal.tolist() == [False, False, True, False]


def test_choosing_the_world_again_keeps_its_tiles(write):
    trainings = Trainings(Session(set_up({"world": write("map.txt", "SH\n.G"), "tiles": "H=wall"})))
    trainings.choose_world("map.txt")
    assert trainings.current.world.definition.rows == ("S#", ".G")


def test_watch_can_go_on_to_a_built_in_world(cli, write, monkeypatch):
    sessions = []
    monkeypatch.setattr(launch, "run_app", lambda session, mode: sessions.append(session))
    assert cli(f"watch --world {write('maze.csv', MAZE)} {MAZE_FLAGS}").status == 0
    watcher = sessions[0].state(Watcher)
    watcher.open("sarsa", "cliff")
    assert watcher.world.name == "cliff"


@pytest.mark.parametrize("command", ["solve", "train", "compare", "check sarsa", "watch", "play", "race"])
def test_tiles_need_a_map(cli, command):
    assert "give the map too, with --world" in cli(f"{command} --tiles 0=wall").refusal
    assert "lake is built in" in cli(f"{command} --tiles H=wall --world lake").refusal


@pytest.mark.parametrize(
    ("text", "flags", "cause"),
    [
        (POND, "--tiles 0=ground,1=trap", "add --tiles 2=KIND,3=KIND"),
        (POND, "--tiles 0=grund", "did you mean 'ground'"),
        (POND, "--tiles 0,1=wall", "SYMBOL=KIND"),
        (POND, "--tiles 0=wall,0.0=ground", "both wall and ground"),
        ("2 10 0\n0 10 3", f"--tiles {DIGITS}", "unknown tile '10'"),
        ("#REF!,0,0\n2,0,3", f"--tiles {DIGITS}", "line 1: unknown tile"),
        ("about 1,0,0\n2,0,3", f"--tiles {DIGITS}", "line 1: unknown tile"),
        ("7 7 7\n2 0 3", f"--tiles {DIGITS}", "unknown tile '7'"),
        (MAZE, "--tiles 0=ground,1=wall --goal 0,2", "--start 0,0"),
        (MAZE, "--tiles 0=ground,1=wall --start 0,0", "--goal 2,3"),
        (MAZE, "--tiles 0=ground,1=wall --start 0,1 --goal 0,2", "start (0,1) is a wall"),
        (MAZE, "--tiles 0=ground,1=wall --start 0,0 --goal 0,0", "start (0,0) is a goal"),
        (MAZE, "--tiles 0=ground,1=wall --start 0,0 --goal 3,0", "goal (3,0) is outside"),
        (MAZE, "--goal 0,2", "--tiles 0=KIND,1=KIND"),
        ("201\n103", "", "--tiles 2=KIND,0=KIND,1=KIND,3=KIND"),
        ("S 0 0\n0 1 G", "", "--tiles 0=KIND,1=KIND"),
        ("S.#\n#.F", "", "no goal"),
        ("S,,#\n#,,G", "", "blank=ground"),
        ("####\n#S #\n# G#\n####", "", "blank=ground"),
        ("#S  #\n#  G#", "", "blank=ground"),
        ("A: ['SF', 'FG']\nB: ['SH', 'FG']", "", "2 lists"),
    ],
)
def test_a_refusal_says_what_to_do(cli, write, text, flags, cause):
    assert cause in cli(f"solve --world {write('map.txt', text)} {flags}").refusal


@pytest.mark.parametrize(
    "text",
    [
        "SFH\nFFF\nHFG",
        "s f h\nf f f\nh f g",
        "Map 12 : ['SFH', 'FFF', 'HFG']",
        'desc = [\n    "SFH",\n    "FFF",\n    "HFG",\n]',
        "map = ['SFH', 'FFF', 'HFG']",
        "[['S', 'F', 'H'], ['F', 'F', 'F'], ['H', 'F', 'G']]",
        "[[b'S' b'F' b'H']\n [b'F' b'F' b'F']\n [b'H' b'F' b'G']]",
    ],
)
def test_a_map_in_the_lakes_letters_is_gymnasiums_lake(write, text):
    theirs = gymnasium.make("FrozenLake-v1", desc=["SFH", "FFF", "HFG"])
    world, settings = set_up({"world": write("lake.txt", text)})
    ours = gymnasium.make("cliff_tui.gym:CliffTUI-v0", world="lake.txt", order=world.definition.usual_order)
    for state in range(9):
        for action in range(4):
            found, expected = (
                sorted((round(chance, 9), *rest) for chance, *rest in each.unwrapped.P[state][action])
                for each in (ours, theirs)
            )
            assert found == expected
    assert (settings.gamma, settings.max_steps) == (0.99, theirs.spec.max_episode_steps)


def test_a_large_lake_has_the_longer_limit(write):
    path = write("lake.txt", "\n".join(["S" + "F" * 7, *["F" * 8] * 6, "F" * 7 + "G"]))
    assert cliff_tui.load_world(path).max_steps == gymnasium.spec("FrozenLake8x8-v1").max_episode_steps


@pytest.mark.parametrize(
    ("name", "text", "flags"),
    [
        ("map.txt", "SG", {}),
        ("map.txt", "SF.\nHFG", {}),
        ("map.txt", "SFF\nHFG", {"tiles": "H=wall"}),
        ("map.txt", 'map = """\nSFF\nHFG\n"""', {}),
        ("map.toml", 'map = ["SFF", "HFG"]', {}),
    ],
)
def test_other_maps_and_world_files_keep_the_cliffs_rules(write, name, text, flags):
    world, settings = set_up({"world": write(name, text), **flags})
    assert (settings.slip, settings.fall, world.reward.max()) == (0, "restart", -1)


@given(st.data(), st.sets(st.sampled_from("FHfhsgc0123ae(){}=:-<>/\\"), max_size=5))
def test_a_stored_map_is_read_back_whatever_its_own_tiles(data, own):
    row = st.text("".join(sorted(own)) + "S.GC#", min_size=4, max_size=4)
    rows = tuple(data.draw(st.lists(row, min_size=1, max_size=4)))
    tiles = "".join(f"[tiles.{json.dumps(symbol)}]\n" for symbol in sorted(own))
    grid = parse_world("own", f"map = {json.dumps(rows)}\n{tiles}")
    assert grid.rows == parse_world("own", format_world(grid)).rows == rows


@pytest.mark.parametrize(
    "title",
    [
        *("My little world", "Level 1", "# the bridge", "Maze", "THE BRIDGE", "迷宫", "4x4", "HW3", "## Cliff ##"),
        *("map_2.txt", "Report\nExported 2024-05-01 10:30\nPage 1 of 1", "My map,,,,,", "// cliff, v2", "Map:"),
        "Size: (2, 6)",
    ],
)
def test_a_title_is_dropped(write, title):
    assert rows_of(write("map.txt", f"{title}\n......\nSC#CCG")) == ("......", "SC#CCG")


@pytest.mark.parametrize("row", ["WWTT..", "WWTT.", "WATER..", "W W T T . .", "xxooxx", "xxoox", "~~~~~~", "WWWAAAT"])
def test_a_row_of_unknown_tiles_is_not_a_title(cli, write, row):
    assert "line 1: unknown tile" in cli("solve --world", write("map.txt", f"{row}\n......\nSC#CCG")).refusal


def test_a_word_as_wide_as_the_map_may_be_either(cli, write):
    assert "if it is a title, delete it" in cli("solve --world", write("map.txt", "Bridge\n......\nSC#CCG")).refusal

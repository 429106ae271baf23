import contextlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cliff_tui.errors import CliffError
from cliff_tui.worlds.catalogue import builtin_names, load_definition
from cliff_tui.worlds.worldfile import format_world, parse_world
from tests.setups import set_up

NO = np.nan
HOUSE = [[NO, 0, NO], [5, NO, 100], [NO, NO, NO]]


@pytest.mark.parametrize(
    "text",
    [
        "..#.\nSCCG",
        "\r\n. . # .  \r\n\r\ns c c g\r\n\r\n",
        "\ufeffMy little world\nFF#F\nSHHG\n",
        ".,.,#,.\nS,C,C,G",
        '["FF#F", "SHHG"]',
        'map = """\n..#.\nSCCG\n"""',
        'MAP = ["..#.", "sccg"]',
    ],
)
def test_a_map_however_it_is_typed(write, text):
    assert load_definition(write("map.txt", text)).rows == ("..#.", "SCCG")


@pytest.mark.parametrize(
    "text",
    [
        "int R[3][3] = {\n{-1, 0, -1},\n{ 5,-1,100},\n{-1,-1,-1}\n};",
        "\ufeffRewards;;;\r\n;A;B;C\r\nA;;0;\r\nB;5;;100\r\nC;;;\r\n;;;\r\n",
        ",0,\n5,,100\n,,\n",
        "- 0 -\n5 - 100\n- - -",
        "[[-np.inf, 0, None], [5, nan, 100], [-1, -1, -1]]",
        str(np.nan_to_num(HOUSE, nan=-1)),
        " ,0,1,2\n0,-1,0,-1\n1,5,-1,100\n2,-1,-1,-1",
    ],
)
def test_a_matrix_however_it_is_saved(write, text):
    np.testing.assert_array_equal(load_definition(write("house.csv", text)).rewards, HOUSE)


def test_a_matrix_as_npy_takes_the_settings_of_rooms():
    np.save("house.npy", HOUSE)
    settings = set_up({"world": "house.npy"}).settings
    assert (settings.alpha, settings.gamma, settings.epsilon, settings.start) == (1, 0.8, 1, "anywhere")


def test_own_tiles_and_wind(write):
    text = 'map = "##.\\n...\\nSM$"\nwind = [1, 0, 0]\n[tiles.M]\nreward = -5\n[tiles."$"]\nkind = "goal"\nreward = 9'
    world = set_up({"world": write("own.toml", text), "fall": "end"}).world
    right, down = 3, 1
    assert world.label(world.next_state[6, right, 0]) == "(1,1)"
    assert world.label(world.next_state[3, right, 0]) == "(1,1)"  # the wall stops the wind
    assert world.label(world.next_state[6, down, 0]) == "(2,0)"
    assert world.reward[5, down, 0] == 9
    assert world.reward[8, 2, 0] == -5


@pytest.mark.parametrize("name", builtin_names())
def test_a_world_survives_being_written_and_read(name):
    before = set_up({"world": name})
    after = set_up({}, parse_world(name, format_world(before.world.definition)))
    for array in ("next_state", "reward", "probability", "allowed", "starts", "origin"):
        np.testing.assert_array_equal(getattr(after.world, array), getattr(before.world, array))


@pytest.mark.parametrize(
    ("text", "flags", "cause"),
    [
        ("....\n...\nS..G", "", "line 2: row 1 has 3 tiles where the others have 4"),
        ("..X.\nS..G", "", "line 1: unknown tile 'X' at (0,2)"),
        (".XY.\nS..G", "", "line 1: unknown tile 'X'"),
        ("....\n...G", "", "no start"),
        ("S...\n..SG", "", "more than one start, at (0,0) and (1,2)"),
        ("S...", "", "no goal"),
        ("S.#G", "", "goal at (0,3) cannot be reached from the start at (0,0)"),
        ("S.CG", "", "cannot be reached"),
        ("S..G", "--start 0,3", "(0,3) is a goal"),
        ("S..G", "--start 4,0", "outside the 1×4 grid"),
        ("S..G", "--goal 2", "a grid's goal is the G"),
        ("S" + "." * 2499 + "G", "", "2,501 cells; the limit is 2,500"),
        ('map = "SG"\nwnid = [0, 0]', "", "unknown key 'wnid'; did you mean 'wind'?"),
        ('map = "SG"\nwind = [1]', "", "wind must list 2"),
        ('map = "SG"\n[settings]\nalpha = 7', "", "alpha must be"),
        ('map = "SG"\n[rewards]\nstep = nan', "", "'step' must be a number"),
        ('map = "SG\n', "", "not valid TOML"),
        ('map = "S.G"\n[rewards]\nstep = 1', "--gamma 1", "no finite answer"),
        ("0 1 2\n1 2 3", "", "must be square"),
        ("-1 0 0\n-1 0 -1\n0 0 0", "--goal 2", "room 1 has no way out"),
        ("-1 0 -1\n0 -1 -1\n0 0 0", "", "cannot be reached from room 0 or room 1"),
        ("-1 0\n0 -1", "--goal 2", "a room from 0 to 1"),
        ("-1 0\n0 -1", "--slip 0.1", "slip needs a grid"),
        ("\n".join(["5 " * 65] * 65), "", "65 rooms"),
        ("", "", "empty"),
    ],
)
@pytest.mark.parametrize("command", ["solve", "train"])
def test_a_bad_world_is_refused_with_its_place_and_cause(cli, write, command, text, flags, cause):
    message = cli(f"{command} --world {write('bad.txt', text)} {flags}").refusal
    assert "bad.txt" in message
    assert cause in message


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.binary(max_size=30) | st.text("SG.#C\n 01-,;", max_size=30).map(str.encode))
def test_any_file_is_a_world_with_a_goal_or_a_refusal(data):
    Path("any").write_bytes(data)
    with contextlib.suppress(CliffError):
        assert set_up({"world": "any"}).world.goal.any()


def test_a_negative_wind_pushes_down(write):
    world = set_up({"world": write("w.toml", 'map = "S.\\n..\\n.G"\nwind = [-1, 0]')}).world
    assert world.label(world.next_state[0, 3, 0]) == "(1,1)"


def test_the_goal_pays_as_a_step_does_unless_it_is_given(write):
    assert load_definition(write("w.toml", 'map = "SG"\n[rewards]\nstep = -3')).tiles["G"].reward == -3


def test_the_left_column_is_where_those_episodes_start():
    assert set_up({"start": "left-column"}).world.starts.tolist() == [0, 12, 24, 36]

"""Reward matrices: their headings, their missing doors, and what only looks like one."""

import io
import pickle
import zipfile

import numpy as np
import pandas as pd
import pytest

from tests.setups import set_up

NO = np.nan
NAMES = ("porch", "music room west", "attic", "yard")
FLAT = [[NO, 0, -20, NO], [0, NO, NO, 10], [0, NO, NO, 100], [NO, NO, NO, NO]]
FRAME = pd.DataFrame(FLAT, NAMES, NAMES)
SHUFFLED = FRAME.iloc[[2, 3, 0, 1]]
NUMBERED = pd.DataFrame(FLAT, *[[101, 102, 201, 202]] * 2)


def rooms_in(path, **flags):
    return set_up({"world": path, **flags}).world.definition


@pytest.mark.parametrize(
    "text",
    [
        FRAME.to_csv(),
        SHUFFLED.to_csv(),
        SHUFFLED.to_csv(index_label="from/to", sep=";"),
        SHUFFLED.to_csv(index_label=False),
        SHUFFLED.rename(index=lambda name: f" {name.upper().replace(' ', '')} ").to_csv(),
        FRAME.iloc[[0, 2, 3, 1]].to_csv(),
        FRAME.to_csv(index=False),
        FRAME.to_csv(header=False),
        FRAME.reset_index(drop=True).to_csv(),
        FRAME.to_csv(sep="\t", lineterminator="\r\n"),
        FRAME.to_csv(sep="\t", index=False),
        "\n".join(line.rstrip() for line in FRAME.to_csv(sep="\t").splitlines()),
        "\n".join(f",{line}" for line in SHUFFLED.to_csv().splitlines()),
        "\n".join(f"|{line}|" for line in SHUFFLED.to_csv(sep="|").splitlines()),
        SHUFFLED.to_string(),
        SHUFFLED.fillna(-1).astype(int).to_string(),
    ],
)
def test_rows_are_matched_to_columns_by_name(write, text):
    rooms = rooms_in(write("flat.txt", text))
    assert rooms.labels == NAMES
    np.testing.assert_array_equal(rooms.rewards, FLAT)


@pytest.mark.parametrize("frame", [NUMBERED, pd.DataFrame(FLAT)])
def test_numbered_rows_are_matched_too(write, frame):
    rooms = rooms_in(write("flat.csv", frame.iloc[[1, 0, 3, 2]].to_csv()))
    assert rooms.labels == tuple(map(str, frame.columns))
    np.testing.assert_array_equal(rooms.rewards, FLAT)


def test_the_start_is_worth_what_the_names_say(cli, write):
    solved = cli("solve --json --world", write("flat.csv", SHUFFLED.to_csv()), "--goal", "YARD").json
    assert solved["start_value"] == pytest.approx(-20 + 0.8 * 100)


@pytest.mark.parametrize(
    ("names", "encoding"), [(("salón", "baño", "Büro", "jardín"), "cp1252"), (("客厅", "厨房", "卧室", "阳台"), "gbk")]
)
def test_names_keep_their_letters(write, names, encoding):
    assert rooms_in(write("flat.csv", pd.DataFrame(FLAT, names, names).to_csv().encode(encoding))).labels == names


def test_a_title_with_a_word_for_each_column_names_no_rooms(write):
    assert rooms_in(write("flat.txt", "My small flat\n-1 0 -1\n0 -1 9\n-1 -1 -1")).labels == ("0", "1", "2")


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (FRAME.rename(index={"attic": "loft"}), "no column is called 'loft' and no row is called 'attic'"),
        (FRAME.replace(-20, "#REF!"), "line 2: '#REF!' is not a number"),
        (SHUFFLED.rename(columns={"attic": ""}), "do not line up"),
        (FRAME.iloc[:3], "no row is called 'yard'"),
        (FRAME.iloc[[0, 1, 2, 2, 3]], "more than one row is called 'attic'"),
    ],
)
def test_headings_that_do_not_match_are_refused(cli, write, frame, cause):
    assert cause in cli("solve --world", write("flat.csv", frame.to_csv())).refusal


def test_minus_one_among_empty_cells_is_settled_by_the_flag_that_the_message_gives(cli, write):
    write("tolls.csv", ",x,y,z\nx,,-1,-9\ny,-3,,-1\nz,,,\n")
    message = cli("solve --world tolls.csv").refusal
    assert "ambiguous" in message
    assert "--tiles=-1=door" in message
    assert cli("solve --world tolls.csv --tiles=-1=door --json --out q.npy").json["start_value"] == pytest.approx(-1.8)
    assert cli("check q.npy --json").json[0]["greedy"]["return"] == -2


def test_the_goals_row_has_no_say_in_what_minus_one_means(cli, write):
    write("flat.csv", ",x,y,z\nx,,,\ny,9,-1,0\nz,-1,0,-1\n")
    assert cli("solve --world flat.csv --goal x --json").json["start_value"] == 9


@pytest.mark.parametrize(
    "text",
    [
        "2 0 1\n0 0 0\n1 0 3",
        "0,1,0\n0,1,0\n0,0,0",
        "x0,x1,x2\n0,1,0\n0,1,0\n0,0,0",
        ",0,1,2\n0,0,1,0\n1,0,1,0\n2,0,0,0",
        "0 0 10\n0 -1 -1\n0 0 0",
        "0 0 0\n0 -1 0\n0 0 10",
        "-1 -1 -100 10\n-100 -1 -1 -1\n-1 -100 -1 -1\n-1 -1 -1 -1",
        "-1 -1 -1\n-1 -1 -1\n-1 -100 -1",
        "-1 -100 -1\n-100 -1 -1\n-100 -1 -1",
        ",1,,\n,,,1\n,1,,\n,,,3",
        "0.59 0.66 0.73\n0.66 0 0.81\n0.73 0.9 0",
    ],
)
def test_a_square_that_may_be_a_grid_is_not_taken_for_rooms(cli, write, text):
    message = cli("solve --world", write("square.txt", text)).refusal
    assert "--tiles" in message
    assert "--goal" in message


def test_a_square_array_is_rooms_once_it_has_a_goal(cli):
    np.save("square.npy", [[0, 1, 0], [0, 1, 3], [0, 0, 0]])
    assert "a map in digits" in cli("solve --world square.npy").refusal
    assert cli("solve --world square.npy --goal 2 --gamma 0.5 --json").json["start_value"] == 1 + 0.5 * 3


@pytest.mark.parametrize(
    "text",
    [
        "0 0 -1\n0 0 100\n-1 0 100",
        "-1 0 -1\n-1 -1 1\n-1 -1 -1",
        "0 0 -1 -1 -1\n0 0 0 -1 -1\n-1 0 0 0 -1\n-1 -1 0 0 100\n-1 -1 -1 0 -1",
        "-1 -5 -1\n-5 -1 -2\n-1 -2 -1",
        "0 -2 -9 -7\n-3 0 -4 -8\n-6 -5 0 -2\n-9 -9 -9 0",
        "import numpy as np\nR = np.array([[-1, 0, -1], [0, -1, 100], [-1, 0, 100]])",
    ],
)
def test_a_matrix_that_shows_its_doors_needs_no_flag(write, text):
    assert rooms_in(write("rooms.txt", text)).STATE_NOUN == "room"


def zipped(member):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(member, "")
    return stream.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("0,0,5\n0,-5,0", "one reward a cell"),
        ("import gymnasium\nrows = ['SF', 'FG']\nenv = gymnasium.make('FrozenLake-v1', desc=rows)", "a program"),
        ("import numpy as np\nR = np.zeros((3, 3))\nR[0, 1] = 100", "a program"),
        ('{"easy": ["SF", "FG"]}', "JSON"),
        ("rows:\n  - SF\n  - FG\n", "YAML"),
        ("from,to,reward\n0,1,0\n1,0,0\n1,2,100", "one row a move"),
        ("up,down,left,right\n0,1,0,2\n0,0,3,4\n1,1,0,0\n0,0,0,0", "Q-table"),
        pytest.param(str(np.arange(48.0).reshape(12, 4)), "Q-table", id="printed table"),
        pytest.param(zipped("xl/workbook.xml"), "save the sheet as CSV", id="xlsx"),
        pytest.param(zipped("q.npy"), ".npz archive", id="npz"),
        pytest.param(pickle.dumps([[0, 1]]), "a pickle", id="pickle"),
        pytest.param(bytes(range(256)), "binary data", id="binary"),
    ],
)
def test_a_form_that_is_not_read_is_called_what_it_is(cli, write, content, cause):
    assert cause in cli("solve --world", write("given", content)).refusal

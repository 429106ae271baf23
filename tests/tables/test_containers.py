"""Where in a file the table lies, and what is said of files that hold none."""

import gzip
import io
import json
import pickle
import zipfile
import zlib
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cliff_tui.errors import CliffError
from cliff_tui.settings.settings import Overrides
from cliff_tui.tables.opening import Opener
from cliff_tui.tables.sources import pick, tables_in_value
from cliff_tui.tables.table import Table
from tests.saved_files import WORLDS, Q, archive, found_in, header, npy, only_table, zipped
from tests.setups import set_up
from tests.student import learn, saved_as

OPENER = Opener(Overrides())
in_one_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
MOVES = ["up", "right", "down", "left"]
PAIRS = [(state, action) for state in range(48) for action in range(4)]


@cache
def trained(**how):
    return learn(set_up({"world": "cliff"}).world, episodes=1500, **how)


@pytest.mark.parametrize("kind", ["float16", "float32", ">f8", "int32", "fortran", "savetxt", "print", "headed", "npz"])
def test_every_container_by_content(write, kind):
    q = saved_as(trained(), (4, 12), "URDL", "states,actions") * 100
    rows = "\n".join(
        ";".join([str(state), *(f"{v:.4f}".replace(".", ",") for v in row)]) for state, row in enumerate(q)
    )
    data = {
        "fortran": lambda: npy(np.asfortranarray(q)),
        "savetxt": lambda: "\n".join(",".join(map(str, row)) for row in q),
        "print": lambda: str(q.reshape(4, 12, 4)),
        "headed": lambda: f"\ufeffState;Up;Right;Down;Left\n{rows}",
        "npz": lambda: archive(rewards=npy(np.zeros(500)), q=npy(q)),
    }.get(kind, lambda: npy(q.astype(kind)))()
    table = OPENER.open(write("table.pth", data))
    assert (table.readings[0].layout.order, table.is_sure, table.examine().route.steps) == ("URDL", True, 13)


@pytest.mark.parametrize("label", ["{state}", "s{state}", '"({row}, {column})"', "{row},{column}"])
def test_labelled_rows_may_come_in_any_order(write, label):
    rows = [
        ",".join([label.format(state=state, row=state // 12, column=state % 12), *map(str, values)])
        for state, values in enumerate(trained())
    ]
    table = OPENER.open(write("sorted.csv", "\n".join(sorted(rows))))
    np.testing.assert_array_equal(table.readings[0].q, trained())


def test_each_table_in_an_archive(cli, write):
    write("both.npz", archive(q=npy(trained()), expected=npy(trained(algo="expected")), log=npy(np.zeros(500))))
    items = cli("check both.npz --json").json
    assert [item["path"] for item in items] == ["both.npz:q", "both.npz:expected", "both.npz:log"]
    assert [item.get("greedy", {}).get("steps") for item in items] == [13, 15, None]
    assert OPENER.open("both.npz:expected").examine().route.steps == 15
    with pytest.raises(CliffError, match="holds 2 tables"):
        OPENER.open("both.npz")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (npy(np.zeros((48, 4)))[:500], "cut short: shape (48, 4) needs 192"),
        (npy(np.zeros((48, 4)))[:30], "header is cut short"),
        (header((10**6, 10**6)), "the limit is 16 MB"),
        (archive(q=header((48, 4)) + bytes(17 << 20)), "the limit is 16 MB"),
        (archive(q=npy(np.zeros((48, 4))))[:-9], "cut short or damaged"),
        (npy(np.zeros((10, 500))), "(10, 500), which may be a log of rewards"),
        (npy(np.zeros((500, 6))), "6 actions"),
        (b"0 0 0 0 0 1\n" * 500, "(500, 6)"),
        ("".join(f"{state},-1,-2,-3\n" for state in range(48)).encode(), "(48, 3)"),
        (npy(np.zeros((48, 4))) * 2, "several arrays"),
        (npy(np.full((48, 4), np.nan)), "NaN"),
        (npy(np.full((48, 4), "a")), "holds text"),
        (npy(np.zeros((48, 4), complex)), "complex"),
        (b'{"q_table": [[0, 0, 0, 0]]}', "it holds 'q_table' of shape (1, 4)"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("command", ["check", "watch", "train --from"])
def test_a_bad_file_gets_one_message(cli, write, command, data, cause):
    assert cause in cli(f"{command} {write('bad.npy', data)}").refusal


@in_one_folder
@given(st.binary(max_size=60), st.sampled_from([npy(np.ones((16, 4))), archive(q=npy(np.ones(48))), b""]), st.data())
def test_any_bytes_are_a_table_or_a_refusal(noise, original, data):
    at = data.draw(st.integers(0, len(original)))
    Path("any").write_bytes(original[:at] + noise + original[at + len(noise) :])
    for result in OPENER.open_all("any").values():
        assert result.examine().findings if isinstance(result, Table) else str(result)


def as_json(value):
    return json.dumps(value, default=np.ndarray.tolist)


def printed(value):
    with np.printoptions(threshold=10**6):
        return f"Ada's table after 500 episodes\nQ = {value}\nDone."


any_form = pytest.mark.parametrize("saved", [pickle.dumps, as_json, printed])
COUNTS, SHARES = np.arange(192).reshape(48, 4), np.full((48, 4), 0.25)


@any_form
@pytest.mark.parametrize(
    "value",
    [
        {"gamma": 0.9, "run": {"rewards": [-1.5] * 48, "table": Q}},
        {"N": Q * 2, "visitCounts": Q * 3, "e": Q * 4, "eligibility_traces": Q * 5, "weights": Q},
        {"policy": SHARES, "V": Q.max(axis=1), "best": Q.argmax(axis=1), "Q": Q},
        {"q_history": [Q * 2, Q * 3, Q * 4], "Q": Q},
        {"runs": [{"seed": 1, "q": Q, "path": [[3, 0]] * 13}]},
        {"all": [[-1.0] * 500, Q, SHARES, COUNTS]},
        {"500": Q},
        {"actions": MOVES, "steps": [[0, 1, 2, 3.5]] * 300, "table": dict(enumerate(Q))},
    ],
)
def test_the_table_is_found_among_other_things(saved, value):
    np.testing.assert_array_equal(only_table(saved(value)).values, Q)


@pytest.mark.parametrize("saved", [pickle.dumps, as_json])
@pytest.mark.parametrize("log", [lambda: [0.5] * 10**6, lambda: [[[0, 1, 2, 0.5]] * 400 for _ in range(400)]])
def test_a_long_log_does_not_hide_the_table(saved, log):
    np.testing.assert_array_equal(only_table(saved({"steps": log(), "run": {"agent": {"table": Q}}})).values, Q)


@pytest.mark.parametrize(
    "key",
    [
        "{s},{a}",
        "({s}, {a})",
        "({r}, {c}, {a})",
        "(({r}, {c}), '{move}')",
        "((np.int64({r}), np.int64({c})), {a})",
        "{r}_{c}_{move}",
        "{r}-{c}|{letter}",
        "s{s} {arrow}",
        "(State(row={r}, col={c}), Action.{move})",
    ],
)
def test_every_spelling_of_a_key(key):
    def spelt(s, a):
        return key.format(s=s, a=a, r=s // 12, c=s % 12, move=MOVES[a].title(), letter="URDL"[a], arrow="↑→↓←"[a])

    numbers = only_table(as_json({spelt(*pair): Q[pair] for pair in PAIRS}))
    np.testing.assert_array_equal(numbers.values.reshape(48, 4), Q)
    assert numbers.order == (None if "{a}" in key else "URDL")


@pytest.mark.parametrize(
    "text",
    [
        str(defaultdict(lambda: np.zeros(4), {np.int64(state): Q[state].astype("f4") for state in range(48)})),
        str(defaultdict(dict, {s: defaultdict(float, enumerate(Q[s])) for s in range(48)})),
        str({(s, a): Q[s, a] for s, a in PAIRS}),
        str([dict(enumerate(row)) for row in Q]),
        "\n".join(f"State {state}: {dict(enumerate(row))}" for state, row in enumerate(Q.tolist())),
        "# {'alpha': 0.1}\n" + "\n".join(" ".join(map(str, row)) for row in Q),
        str({(s + 1, a + 1): Q[s, a] for s, a in PAIRS}),
    ],
    ids=["arrays", "nested", "pairs", "list", "lines", "settings above", "from one"],
)
def test_printed_dictionaries(text):
    np.testing.assert_array_equal(only_table(text).values, Q)


@any_form
def test_infinities_and_nan_are_kept(saved):
    q = np.where(Q == -1, -np.inf, np.where(Q == -2, np.nan, Q))
    np.testing.assert_array_equal(only_table(saved({"q": dict(enumerate(q))})).values, q)


def test_a_missing_state_is_unvisited_and_a_missing_move_is_never_chosen():
    arrays = found_in(pickle.dumps({pair: Q[pair] for pair in PAIRS[1:148]}))[None].read()
    assert [each.values.shape for each in arrays] == [(48, 4), (54, 4), (64, 4), (70, 4)]
    assert arrays[0].values[[0, 37]].tolist() == [[-np.inf, -0.25, -0.375, -0.5], [0, 0, 0, 0]]


def test_one_number_or_move_for_each_state():
    values = only_table(pickle.dumps({"V": {state: -0.5 * state for state in range(37)}})).values
    np.testing.assert_array_equal(values, [*(-0.5 * np.arange(37)), *[np.nan] * 11])
    policy = only_table(str({divmod(state, 4): "Down" if state < 12 else "→" for state in range(15)} | {(3, 3): "G"}))
    np.testing.assert_array_equal(policy.values, [[1] * 4] * 3 + [[3, 3, 3, np.nan]])
    assert policy.order == "UDLR"


@pytest.mark.parametrize(
    ("value", "shape"),
    [
        ({"rewards": [1.5] * 500, "sizes": [1] * 6, "table": Q[:25]}, (25, 4)),
        ({"Q": Q[:36], "V": Q[:36, 0].reshape(6, 6)}, (36, 4)),
        (dict(enumerate(Q[:25])), (25, 4)),
        ({divmod(state, 5): Q[state] for state in range(25)}, (5, 5, 4)),
        ({state: [0.5] * 6 for state in range(500)}, (500, 6)),
        ({divmod(state, 12)[::-1]: Q[state] for state in range(48)}, (12, 4, 4)),
    ],
)
def test_a_table_keeps_its_own_shape(value, shape):
    assert tables_in_value(value, WORLDS, False)[None].read()[0].values.shape == shape


def test_a_name_picks_a_table_or_what_lies_beside_it():
    found = found_in(pickle.dumps({"run": {"q_table": Q, "policy": SHARES}}))
    assert [pick(found, name).read()[0].values[0, 0] for name in ("run.q_table", "q_table", "policy")] == [
        -0.125
    ] * 2 + [0.25]
    with pytest.raises(CliffError, match=r"holds run\.q_table and run\.policy"):
        pick(found, "table")


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (archive(Q1=npy(Q), Q2=npy(3 * Q), rewards=npy(np.zeros(500))), "Q1+Q2"),
        (archive(arr_0=npy(Q), arr_1=npy(3 * Q)), "arr_0+arr_1"),
        (npy(np.stack([Q, 3 * Q])), "0+1"),
        (pickle.dumps([dict(enumerate(Q)), dict(enumerate(3 * Q))]), "0+1"),
        (pickle.dumps(Q) + pickle.dumps(3 * Q), "0+1"),
        (as_json({"agent": {"q_a": Q, "q_b": 3 * Q, "N": COUNTS}}), "agent.q_a+q_b"),
        (f"q_table1 = {dict(enumerate(Q))}\nq_table2 = {dict(enumerate(3 * Q))}", "q_table1+q_table2"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_double_q_is_read_as_its_mean_too(data, name):
    found = found_in(data)
    np.testing.assert_array_equal(found[name].read()[0].values, 2 * Q)
    assert [key for key, each in found.items() if each.is_sum] == [name]
    assert sum(each.is_half for each in found.values()) == 2


def test_the_halves_may_have_met_their_moves_in_different_orders():
    first = {(s, MOVES[a]): Q[s, a] for s, a in PAIRS}
    second = {(s, MOVES[a]): 3 * Q[s, a] for s, a in PAIRS[:0:-1]}
    mean = found_in(pickle.dumps({"QA": first, "QB": second}))["QA+QB"].read()[0]
    assert (mean.order, mean.values[0].tolist()) == ("URDL", [-0.0625, -0.5, -0.75, -1])


@pytest.mark.parametrize(
    "value",
    [{"q_learning": Q, "sarsa": 2 * Q}, {"seed1": Q, "seed2": 2 * Q}, {"Q1": Q, "Q2": Q[:16]}, [Q, 2 * Q, 3 * Q]],
)
def test_other_tables_are_no_pair(value):
    found = found_in(pickle.dumps(value))
    assert [each.is_half or each.is_sum for each in found.values()] == [False] * len(value)


def matlab():
    stream = io.BytesIO()
    scipy.io.savemat(stream, {"Q": Q})
    return stream.getvalue()


LONG = pd.DataFrame([(*divmod(s, 12), MOVES[a], Q[s, a]) for s, a in PAIRS], columns=["row", "col", "action", "q"])


@pytest.mark.parametrize(
    ("data", "form", "advice", "result"),
    [
        (matlab(), "MATLAB", "np.save", "q.npy"),
        (gzip.compress(pickle.dumps(Q)), "gzip", "open('q'", "q"),
        (zlib.compress(pickle.dumps(Q), 3), "zlib", "open('q'", "q"),
        (pickle.dumps({"q": pd.DataFrame(Q)}), "pandas", "table.to_json", "q.json"),
        (pickle.dumps(scipy.sparse.csr_matrix(Q)), "sparse", "np.save", "q.npy"),
        (LONG.to_csv(), "each state and action", "pd.read_csv", "q.json"),
        ("Results\n" + LONG.to_csv(sep=";", index=False), "each state and action", "pd.read_csv", "q.json"),
    ],
    ids=lambda value: value if len(value) < 25 else "",
)
def test_the_advice_for_a_form_that_is_not_read_works(cli, write, data, form, advice, result):
    message = cli(f"check {write('saved', data)}").refusal
    assert form in message
    names = {"np": np, "pd": pd, "scipy": scipy, "gzip": gzip, "zlib": zlib}
    exec(
        message[message.index(advice) :],
        names | {"FILE": "saved", "table": pd.DataFrame(Q), "Q": scipy.sparse.csr_matrix(Q)},
    )
    numbers = only_table(Path(result).read_bytes())
    columns = [(numbers.order or "URDL").index(letter) for letter in "URDL"]
    np.testing.assert_array_equal(numbers.values.reshape(48, 4)[:, columns], Q)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 12\n", "Git LFS"),
        (b"\x89HDF\r\n\x1a\n", "HDF5"),
        (b'\x40\0\0\0\0\0\0\0{"q":{"dtype":"F32"}}', "safetensors"),
        (pickle.dumps(0x1950A86A20F9469CFC6C, 2), "PyTorch's old format"),
        (b"\x80\x02cjoblib.numpy_pickle\nNumpyArrayWrapper\n", "joblib"),
        (b"\x89PNG\r\n", "image"),
        (b"%PDF-1.7", "PDF"),
        (b"\n\n<!DOCTYPE html>", "web page"),
        (zipped({"[Content_Types].xml": "", "xl/workbook.xml": ""}), "spreadsheet"),
        (zipped({"q.py": ""}), "zip of other files"),
        (zipped({"q.npy": npy(Q)}, zipfile.ZIP_BZIP2), "method that is not read"),
        (pickle.dumps({"net": {"fc.weight": np.ones((4, 64)), "fc.bias": np.ones(4)}}), "neural network"),
        (as_json({"gamma": 0.9, "visits": COUNTS}), "holds 'gamma' and 'visits' of shape (48, 4)"),
        (as_json({"q": Q})[:-50], "never closed"),
        ("[[1, 2, 3],\n [4, 5]]", "line 2: this row has 2 numbers"),
        (str({"q": np.zeros((500, 6))}), "shortened when printed"),
        ("{0: [1, 2], 1: [1 2]}", "line 1: the dictionary is neither"),
        ("{0: 1, 1: open('it-ran', 'w')}", "holds '?'"),
        ('{"q":' * 10**5, "nest deeper"),
        ("{0: " + "-" * 10**5 + "1}", "neither JSON"),
        ('{"99999,99999": 1}', "far more than any world"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 25 else "",
)
def test_a_refusal_names_what_the_file_is(cli, write, data, cause):
    assert cause in cli(f"check {write('saved', data)}").refusal

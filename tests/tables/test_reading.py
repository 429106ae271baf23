import io
import pickle
import zipfile
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import cliff_tui
from cliff_tui.errors import CliffError
from cliff_tui.reports.checks import flags_for
from cliff_tui.settings.settings import Overrides
from cliff_tui.tables.layout import GRID_AXES
from cliff_tui.tables.opening import Opener
from cliff_tui.tables.table import Table
from tests.setups import set_up
from tests.student import ORDERS, learn, saved_as

OPENER = Opener(Overrides())
in_one_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@cache
def trained(name="cliff", slip=0, **how):
    return learn(set_up({"world": name, "slip": slip}).world, **{"episodes": 1500} | how)


def npy(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


def header(shape):
    stream = io.BytesIO()
    np.lib.format.write_array_header_1_0(stream, {"descr": "<f8", "fortran_order": False, "shape": shape})
    return stream.getvalue()


def archive(**members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, data in members.items():
            zipped.writestr(f"{name}.npy", data)
    return stream.getvalue()


@in_one_folder
@given(st.sampled_from(list(GRID_AXES)), st.sampled_from(ORDERS), st.booleans())
def test_every_layout_is_recognised_and_read_back(axes, order, bottom_up):
    np.save("q.npy", saved_as(trained(), (4, 12), order, axes, bottom_up))
    table = OPENER.open("q.npy")
    truth = (axes, order, "bottom" if bottom_up else "top")
    found = [(each.layout.axes, each.layout.order, each.layout.row_zero) for each in table.readings]
    assert truth in found
    reading = table.readings[found.index(truth)]
    np.testing.assert_array_equal(reading.policy[:37], trained().argmax(axis=1)[:37])
    if not reading.layout.is_policy:
        assert found[0] == truth
        np.testing.assert_array_equal(reading.q, trained())


@pytest.mark.parametrize(
    ("name", "slip", "order", "how"),
    [
        ("cliff", 2 / 3, "URDL", {"algo": "sarsa", "gamma": 0.99}),
        ("windy", 0, "UDRL", {"alpha": 0.5, "gamma": 1}),
        ("maze", 0, "ULRD", {"epsilon": 0.3}),
        ("lake", 0, "LDRU", {"epsilon": 0.5}),
        ("lake", 2 / 3, "LDRU", {"epsilon": 0.5, "episodes": 6000}),
    ],
)
def test_the_world_is_found_too(name, slip, order, how):
    shape = set_up({"world": name}).world.shape
    np.save("q.npy", saved_as(trained(name, slip, **how), shape, order, "states,actions"))
    world, found = OPENER.open("q.npy").readings[0].setup
    assert (world.name, found.slip, OPENER.open("q.npy").readings[0].layout.order) == (name, slip, order)


@pytest.mark.parametrize("name", ["rooms", "rooms-bonus"])
def test_a_house_is_found_from_a_table_with_zeros_for_missing_doors(cli, name):
    np.save("q.npy", np.nan_to_num(np.array(cli(f"solve --json --world {name}").json["q"], dtype=float)))
    table = OPENER.open("q.npy")
    assert (table.readings[0].setup.world.name, table.is_sure) == (name, True)


@pytest.mark.parametrize("seed", range(20))
def test_noise_is_never_read_with_confidence(seed):
    np.save("q.npy", np.random.default_rng(seed).normal(size=(48, 4)))
    assert not OPENER.open("q.npy").is_sure


def test_flags_settle_an_unsure_reading(cli):
    np.save("q.npy", np.zeros((48, 4)))
    assert "Unsure" in cli("check q.npy").out
    flags = flags_for(OPENER.open("q.npy").readings[1])
    assert cli(f"check q.npy --json {flags}").json[0]["sure"]


def test_ties_follow_argmax_in_the_files_own_order(cli):
    np.save("q.npy", np.tile([1.0, 1, 0, 0], (48, 1)))
    first = [cli(f"check q.npy --json --order {order} --slip 0").json[0]["greedy"] for order in ("RUDL", "URDL")]
    assert [route["outcome"] for route in first] == ["fall", "loop"]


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


def test_a_wrong_order_is_obeyed_in_the_right_world_and_remarked_on(cli):
    np.save("q.npy", saved_as(trained(), (4, 12), "URDL", "states,actions"))
    item = cli("check q.npy --order UDLR --json").json[0]
    assert (item["order"], item["slip"], item["notices"]) == ("UDLR", 0, ["its values suit the order URDL far better"])


def test_each_table_in_an_archive(cli, write):
    write("both.npz", archive(a=npy(trained()), b=npy(trained(algo="expected")), log=npy(np.zeros(500))))
    items = cli("check both.npz --json").json
    assert [item["path"] for item in items] == ["both.npz:a", "both.npz:b", "both.npz:log"]
    assert [item.get("greedy", {}).get("steps") for item in items] == [13, 15, None]
    assert OPENER.open("both.npz:b").examine().route.steps == 15
    with pytest.raises(CliffError, match="holds 2 tables"):
        OPENER.open("both.npz")


class Trap:
    def __reduce__(self):
        return Path.touch, (Path("it-ran"),)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (npy(np.zeros((48, 4)))[:500], "cut short: shape (48, 4) needs 192"),
        (npy(np.zeros((48, 4)))[:30], "header is cut short"),
        (header((10**6, 10**6)), "the limit is 16 MB"),
        (archive(q=header((48, 4)) + bytes(17 << 20)), "the limit is 16 MB"),
        (archive(q=npy(np.zeros((48, 4))))[:-9], "cut short or damaged"),
        (npy(np.zeros((10, 500))), "(10, 500), which looks like a log of rewards"),
        (npy(np.zeros((500, 6))), "another world"),
        (b"0 0 0 0 0 1\n" * 500, "(500, 6)"),
        ("".join(f"{state},-1,-2,-3\n" for state in range(48)).encode(), "(48, 3)"),
        (npy(np.zeros((48, 4))) * 2, "several arrays"),
        (npy(np.linspace(-9, 0, 48)), "State values alone"),
        (npy(np.full((48, 4), np.nan)), "NaN"),
        (npy(np.full((48, 4), "a")), "holds text"),
        (npy(np.zeros((48, 4), complex)), "complex"),
        (npy(np.array([Trap()])), "np.save("),
        (pickle.dumps(Trap()), "np.save("),
        (b'{"q_table": [[0, 0, 0, 0]]}', "JSON object"),
        ("1 2".encode("utf-16")[:-1], "UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("command", ["check", "watch", "train --from"])
def test_a_bad_file_gets_one_message_and_runs_nothing(cli, write, command, data, cause):
    assert cause in cli(f"{command} {write('bad.npy', data)}").refusal
    assert not Path("it-ran").exists()


@in_one_folder
@given(st.binary(max_size=60), st.sampled_from([npy(np.ones((16, 4))), archive(q=npy(np.ones(48))), b""]), st.data())
def test_any_bytes_are_a_table_or_a_refusal(noise, original, data):
    at = data.draw(st.integers(0, len(original)))
    Path("any").write_bytes(original[:at] + noise + original[at + len(noise) :])
    for result in OPENER.open_all("any").values():
        assert result.examine().findings if isinstance(result, Table) else str(result)


@in_one_folder
@given(st.lists(st.floats(allow_nan=False), min_size=4, max_size=4), st.sampled_from([(48, 4), (16, 4), (6, 6)]))
def test_any_values_get_a_report(values, shape):
    np.save("any.npy", np.resize(values, shape))
    assert "greedy route" in str(cliff_tui.check("any.npy"))


def test_column_headings_settle_an_order_that_the_values_do_not(write):
    table = OPENER.open(write("q.csv", "left,up,down,right\n" + "0,0,0,0\n" * 48))
    assert table.readings[0].layout.order == "LUDR"

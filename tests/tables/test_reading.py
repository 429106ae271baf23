from functools import cache

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import cliff_tui
from cliff_tui.reports.checks import flags_for
from cliff_tui.settings.settings import Overrides
from cliff_tui.tables.layout import GRID_AXES
from cliff_tui.tables.opening import Opener
from tests.setups import set_up
from tests.student import ORDERS, learn, saved_as

OPENER = Opener(Overrides())
in_one_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@cache
def trained(name="cliff", slip=0, **how):
    return learn(set_up({"world": name, "slip": slip}).world, **{"episodes": 1500} | how)


@in_one_folder
@given(st.sampled_from(list(GRID_AXES)), st.sampled_from(ORDERS), st.booleans())
def test_every_layout_is_recognised_and_read_back(axes, order, bottom_up):
    np.save("q.npy", saved_as(trained(), (4, 12), order, axes, bottom_up))
    # A bare policy that is transposed, upside down and says "right" wherever it has not been could be another map's.
    needs_world = (axes, order[0], bottom_up) == ("columns,rows", "R", True)
    table = (Opener(Overrides(world="cliff")) if needs_world else OPENER).open("q.npy")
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


def test_a_wrong_order_is_obeyed_in_the_right_world_and_remarked_on(cli):
    np.save("q.npy", saved_as(trained(), (4, 12), "URDL", "states,actions"))
    item = cli("check q.npy --order UDLR --json").json[0]
    assert (item["order"], item["slip"], item["notices"]) == ("UDLR", 0, ["its values suit the order URDL far better"])


@in_one_folder
@given(st.lists(st.floats(allow_nan=False), min_size=4, max_size=4), st.sampled_from([(48, 4), (16, 4), (6, 6)]))
def test_any_values_get_a_report(values, shape):
    np.save("any.npy", np.resize(values, shape))
    assert any(said in str(cliff_tui.check("any.npy")) for said in ("greedy route", "do not know"))


def test_column_headings_settle_an_order_that_the_values_do_not(write):
    table = OPENER.open(write("q.csv", "left,up,down,right\n" + "0,0,0,0\n" * 48))
    assert table.readings[0].layout.order == "LUDR"

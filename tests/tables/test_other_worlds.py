"""A table is first tested for being from the world that it is judged in."""

import numpy as np
import pytest
from gymnasium.envs.toy_text.frozen_lake import generate_random_map

import cliff_tui
from tests.corpus.samples import SOUND, sample
from tests.corpus.scoring import is_well_trained, marks
from tests.gymnasium_tables import exact_table, lake
from tests.setups import set_up
from tests.student import learn


@pytest.mark.parametrize("size", [4, 8])
@pytest.mark.parametrize("slip", [0, 2 / 3])
def test_gymnasiums_random_lakes_get_no_verdict_until_their_map_is_given(write, size, slip):
    for seed in range(10):
        rows = generate_random_map(size, seed=seed)
        q = exact_table(lake(rows, slip), 0.95)
        unknown, known = cliff_tui.check(q), cliff_tui.check(q, write("map.txt", "\n".join(rows)), slip=slip)
        assert (unknown.world, unknown.route, unknown.exact, unknown.findings) == (None, None, None, [])
        assert (known.order, known.gamma, known.faults, known.exact.optimal_moves) == ("LDRU", 0.95, [], 1)


@pytest.mark.parametrize("rows", [["SFFF", "FFFF", "FFFF", "FFFG"], ["SFFH", "FHFH", "FFFH", "HFFG"]])
def test_a_lake_with_no_holes_or_with_one_more_is_another_world(rows):
    assert cliff_tui.check(exact_table(lake(rows), 0.9)).world is None


def test_an_unknown_world_exits_as_a_file_that_cannot_be_read_and_says_how_to_give_the_map(cli):
    np.save("own.npy", exact_table(lake(["SFFF", "HFFF", "FFFH", "FHFG"]), 0.95))
    assert all(part in cli("check own.npy").refusal for part in ("(1,1)", "--world FILE"))
    item = cli("check own.npy --json").json[0]
    assert (item["world"], item["greedy"], item["exact"], item["sure"]) == (None, None, None, False)
    np.save("right.npy", exact_table(lake(), 0.95))
    assert (cli("check .").status, cli("check own.npy right.npy").status) == (0, 2)


@pytest.mark.parametrize(("shape", "said"), [((25, 4), "do not know"), ((500, 6), "6 actions")])
def test_another_shape_is_refused_with_its_cause(cli, shape, said):
    np.save("q.npy", np.random.default_rng(0).random(shape))
    assert said in cli("check q.npy").refusal


@pytest.mark.parametrize("slip", [0.1, 0.25, 0.317, 0.5, 0.8])
def test_any_success_rate_is_measured_from_an_exact_table(slip):
    report = cliff_tui.check(exact_table(lake(slip=slip), 0.95))
    assert (report.sure, report.order, report.gamma, report.faults) == (True, "LDRU", 0.95, [])
    assert report.slip == pytest.approx(slip)


@pytest.mark.parametrize(("slip", "within", "is_sure"), [(2 / 3, 0, True), (0.2, 0.051, False)])
def test_a_noisy_table_keeps_the_worlds_slip_unless_it_clearly_rejects_it(slip, within, is_sure):
    q = learn(set_up({"world": "lake", "slip": slip}).world, 8000, alpha=0.05, epsilon=0.4, seed=1)
    report = cliff_tui.check(q)
    assert (report.slip, report.sure) == (pytest.approx(slip, abs=within), is_sure)


def test_generated_sound_tables_are_read_rightly_and_never_accused():
    """`tests.benchmarks.recognition` does the same with a thousand."""
    tables = [sample(seed, SOUND) for seed in range(900_000, 900_100)]
    marked = [(table, marks(table, cliff_tui.check(table.array))) for table in tables]
    assert [mark for _, found in marked for mark in found if mark[0].isupper()] == []
    trained = [
        "sure and right" in found for table, found in marked if table.kind == "trained" and is_well_trained(table)
    ]
    assert len(trained) > 25
    assert np.mean(trained) > 0.85


def test_sound_tables_from_other_maps_are_given_no_fault():
    """Those with random first values, or another wind, leave no blanks to prove the map by."""
    tables = [sample(seed, ["own-map"]) for seed in range(910_000, 910_080)]
    reports = [cliff_tui.check(table.array) for table in tables if is_well_trained(table)]
    doubtful = [report for report in reports if report.world and not report.passed]
    assert [report.faults for report in reports if report.faults] == []
    assert doubtful
    assert all("may be from another" in str(report) for report in doubtful)


def test_random_first_values_and_a_cell_that_has_learnt_only_zeros_are_still_this_world():
    q = exact_table(lake(), 0.9)
    q[[5, 7, 11, 12, 15]], q[3] = np.random.default_rng(0).random((5, 4)), 0
    assert cliff_tui.check(q, "lake", slip=0).faults == []

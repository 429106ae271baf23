import json
import shutil
import subprocess
import sys

import filelock
import pytest

from cliff_tui.app.play import scores
from cliff_tui.app.play.levels import LEVELS, Result
from cliff_tui.app.play.scores import Scores
from cliff_tui.errors import CliffError
from tests.conftest import ROOT

CLIFF, GHOST = LEVELS["cliff"], LEVELS["ghost"]
FIXTURE = ROOT / "tests" / "fixtures" / "scores-format-1" / "scores.json"


@pytest.fixture
def stored(scores_file):
    scores_file.parent.mkdir()
    return scores_file


def test_format_1_opens_whole_and_is_written_back_the_same(stored):
    shutil.copy(FIXTURE, stored)
    kept = Scores()
    expected = [(3, -13), (2, -22.4), (1, 113.6), (3, 23), (2, 17), (2, 91), (3, 740)]
    assert [kept.best(level) for level in LEVELS.values()] == expected
    kept.add(CLIFF, Result(1, -113))
    assert json.loads(stored.read_bytes()) == json.loads(FIXTURE.read_bytes())


def test_the_most_stars_and_the_best_score_are_kept_whichever_way_is_better():
    for level, result in [(CLIFF, (2, -15)), (CLIFF, (1, -14)), (CLIFF, (1, -20)), (GHOST, (2, 17)), (GHOST, (1, 30))]:
        Scores().add(level, Result(*result))
    assert (Scores().best(CLIFF), Scores().best(GHOST)) == ((2, -14), (2, 17))


def test_opening_the_game_writes_nothing(scores_file):
    assert Scores().best(CLIFF) is None
    assert not scores_file.parent.exists()


def test_games_that_save_at_once_lose_no_record():
    script = """
import sys
from cliff_tui.app.play import scores
from cliff_tui.app.play.levels import LEVELS, Result
scores._LOCK_SECONDS = 60
kept, level = scores.Scores(), LEVELS[sys.argv[1]]
print(flush=True)
input()
for score in range(1, 61):
    kept.add(level, Result(1, score))
    assert scores.Scores().best(level).score == score
"""
    names, pipes = ["cliff", "ice", "endless"], {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    games = [subprocess.Popen([sys.executable, "-c", script, name], **pipes) for name in names]
    for game in games:
        game.stdout.readline()
    for game in games:
        game.stdin.write(b"\n")
        game.stdin.flush()
    assert [(game.communicate(), game.returncode)[1] for game in games] == [0, 0, 0]
    assert [Scores().best(LEVELS[name]) for name in names] == [(1, 60)] * 3


@pytest.mark.parametrize(
    "damage",
    [
        b"",
        b"\xff\x00\x13",
        FIXTURE.read_bytes()[:90],
        b"[]",
        b"[" * 100_000,
        b'{"format": "1", "levels": {}}',
        b'{"format": 1, "levels": []}',
        b'{"format": 1, "levels": {"cliff": {"stars": 9, "score": 1}}}',
        b'{"format": 1, "levels": {"cliff": {"stars": 1, "score": NaN}}}',
        b'{"format": 1, "levels": {"cliff": {"stars": 1, "score": "x"}}}',
    ],
    ids=range(10),
)
def test_a_damaged_file_is_set_aside_and_so_is_the_next(stored, damage):
    for number in (1, 2):
        stored.write_bytes(damage + b" " * number)
        kept = Scores()
        assert f"scores-damaged-{number}.json" in kept.notice
        kept.add(CLIFF, Result(3, -13))
    assert Scores().best(CLIFF) == (3, -13)
    assert [stored.with_name(f"scores-damaged-{n}.json").read_bytes() for n in (1, 2)] == [
        damage + b" ",
        damage + b"  ",
    ]


def test_a_file_that_is_damaged_during_a_game_is_set_aside_too(stored):
    kept = Scores()
    stored.write_text("oops")
    kept.add(CLIFF, Result(3, -13))
    assert stored.with_name("scores-damaged-1.json").read_text() == "oops"


def test_a_newer_file_is_left_alone(stored):
    stored.write_text('{"format": 2, "players": []}')
    kept = Scores()
    kept.add(CLIFF, Result(3, -13))
    assert "a newer cliff-tui wrote it" in kept.notice
    assert kept.best(CLIFF) == (3, -13)
    with pytest.raises(CliffError, match="newer"):
        kept.clear()
    assert stored.read_text() == '{"format": 2, "players": []}'


def test_a_level_that_is_not_ours_is_kept(stored):
    stored.write_text('{"format": 1, "levels": {"maze": {"stars": 1, "score": 2}}}')
    Scores().add(CLIFF, Result(3, -13))
    assert json.loads(stored.read_bytes())["levels"]["maze"] == {"stars": 1, "score": 2}


def test_an_unwritable_folder_is_told_of_once_and_what_it_missed_is_saved_later(scores_file):
    kept = Scores()
    scores_file.parent.write_text("a file, where the folder should be")
    kept.add(CLIFF, Result(2, -15))
    assert "only until you quit" in kept.notice
    kept.notice = ""
    kept.add(CLIFF, Result(3, -13))
    assert (kept.notice, kept.best(CLIFF)) == ("", (3, -13))
    scores_file.parent.unlink()
    kept.add(GHOST, Result(1, 30))
    assert Scores().best(CLIFF) == (3, -13)


def test_a_lock_that_is_never_let_go_does_not_stop_play(stored, monkeypatch):
    monkeypatch.setattr(scores, "_LOCK_SECONDS", 0)
    kept = Scores()
    with filelock.FileLock(stored.with_suffix(".lock")):
        kept.add(CLIFF, Result(3, -13))
    assert "locked" in kept.notice
    assert kept.best(CLIFF) == (3, -13)


def test_another_game_does_not_bring_cleared_scores_back():
    Scores().add(CLIFF, Result(3, -13))
    other = Scores()
    Scores().clear()
    other.add(GHOST, Result(1, 30))
    assert (Scores().best(CLIFF), Scores().best(GHOST)) == (None, (1, 30))

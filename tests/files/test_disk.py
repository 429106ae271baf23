import errno
import os
from pathlib import Path

import pytest

from cliff_tui.errors import CliffError
from cliff_tui.files.disk import as_text, check_writable, write_whole
from cliff_tui.files.spreadsheet import csv_bytes


def test_a_full_disk_leaves_the_earlier_files_and_no_litter(monkeypatch):
    first, second = Path("first"), Path("second")
    write_whole((first, b"old"), (second, b"old"))
    room = iter([True, False])

    def sync(_):
        if not next(room):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", sync)
    with pytest.raises(CliffError, match="second: no space left"):
        write_whole((first, b"new"), (second, b"new"))
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == {"first": b"old", "second": b"old"}


def test_a_read_only_folder_is_refused_before_the_work(monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr("pathlib.Path.touch", refuse)
    with pytest.raises(CliffError, match=r"q\.npy: permission denied"):
        check_writable(Path("q.npy"), replace=False)


def test_a_folder_that_vanishes_is_named():
    with pytest.raises(CliffError, match=r"gone.q\.npy: no such file"):
        write_whole((Path("gone", "q.npy"), b"new"))


def test_a_name_too_long_for_the_system_is_a_refusal():
    with pytest.raises(CliffError, match="too long"):
        check_writable(Path("x" * 300), replace=True)


@pytest.mark.skipif(os.name != "posix", reason="sets a file's mode")
def test_a_private_file_stays_private_when_it_is_replaced():
    path = Path("private")
    path.touch(0o600)
    write_whole((path, b"new"))
    assert path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("text", ["=1", "+1", "-1", "@a", " =1"])
def test_text_that_a_spreadsheet_would_run_is_marked_as_text(text):
    assert csv_bytes([{"name": text, "number": -1}]).decode().splitlines()[1] == f"'{text},-1"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("S..G\r\n", "utf-16"),
        ("S..G\n", "utf-8-sig"),
        ("↓→", "utf-8"),
        ("café", "utf-8"),
        ("S~{ab~}G", "ascii"),
        (",Flur,Küche,Büro\nFlur,,0,\n", "cp1252"),
        ("S\xa0.\xa0G", "cp1252"),
        (",客厅,厨房,阳台\n客厅,,0,\n", "gbk"),
        (",зал,кухня,сад\n", "cp1251"),
        pytest.param("0.5 1.5\n" * 100_000 + "é", "utf-8", id="an accent at the end of a long file"),
    ],
)
def test_text_comes_back_as_it_was_written(text, encoding):
    assert as_text(text.encode(encoding)) == text


def test_binary_data_is_called_that():
    with pytest.raises(CliffError, match="binary data"):
        as_text(bytes(range(256)))


def test_a_damaged_character_is_refused_and_not_replaced():
    with pytest.raises(CliffError, match="save the file again as UTF-8"):
        as_text("S..G".encode("utf-16")[:-1])

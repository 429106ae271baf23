import json
import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from cliff_tui.cli.main import run

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")

# Compiled code is kept beside the tests' own cache, and child processes run this checkout.
os.environ["CLIFF_TUI_CACHE"] = str(ROOT / ".pytest_cache" / "compiled")
os.environ["PYTHONPATH"] = str(ROOT)
os.environ["COLORTERM"] = "truecolor"
os.environ.pop("NO_COLOR", None)


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out, parse_constant=lambda name: pytest.fail(f"{name} is not strict JSON"))

    @property
    def refusal(self):
        """The one line that bad input earns."""
        assert self.status == 2
        assert self.err.count("\n") == 1
        return self.err


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def scores_file(tmp_path_factory, monkeypatch):
    """No test touches the real scores."""
    folder = tmp_path_factory.mktemp("data") / "cliff-tui"
    monkeypatch.setenv("CLIFF_TUI_DATA", str(folder))
    return folder / "scores.json"


@pytest.fixture
def cli(capsys):
    def call(command, *more):
        return Ran(run([*command.split(), *map(str, more)]), *capsys.readouterr())

    return call


@pytest.fixture
def write():
    def call(name, content):
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return call

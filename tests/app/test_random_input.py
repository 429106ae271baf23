"""Random keys, clicks and sizes, with the keys sometimes in bursts, on every screen."""

import importlib
import pkgutil
import random

import pytest
from textual.screen import Screen

import cliff_tui.app
from cliff_tui.app.screen import ModeScreen
from tests.app.driver import started
from tests.app.test_debug import walking

# Typing only letters and digits into a dialog keeps any file that it saves in this folder.
KEYS = [*"123450nbftvprsowegimaxcudyzhjklRW+-?[]", "space", "enter", "tab", "escape", "home", "ctrl+p"]
KEYS += ["up", "down", "left", "right"]
DIALOG_KEYS = ["enter", "escape", "down", "down", "right"]
SIZES = [(80, 24), (120, 36), (200, 55), (93, 33), (170, 45), (30, 8)]
STARTS = [{"world": "cliff"}, {"world": "lake8"}, {"world": "rooms"}, {"world": "windy-gusts", "algo": "monte-carlo"}]
STARTS += [{"world": "4x3", "policy": "random"}]

# The keys that lead from Train to each screen, and from Debug.
WAYS = {
    "TrainScreen": "1",
    "PlayScreen": "2",
    "WatchScreen": "3 o enter",
    "RaceScreen": "4",
    "PlanScreen": "5",
    "EditorScreen": "e",
    "PlanEditorScreen": "5 e",
    "LevelList": "2 m",
    "Picker": "o",
    "WorldPicker": "w",
    "SaveAs": "s",
    "Confirm": "e up enter q",
    "Parameters": "p",
    "Help": "?",
    "CommandPalette": "ctrl+p",
}
DEBUG_WAYS = {"DebugScreen": "n", "ReportDialog": "o"}


@pytest.fixture(autouse=True)
def _short_frames(monkeypatch):
    for budget in ("FRAME_BUDGET", "FAST_FORWARD_BUDGET"):
        monkeypatch.setattr(f"cliff_tui.app.running.learning.{budget}", 0.001)


async def bash(app, rng, turns):
    for _ in range(turns):
        is_in_dialog, roll = not isinstance(app.app.screen, ModeScreen), rng.random()
        if roll < 0.01:
            await app.pilot.resize_terminal(*rng.choice(SIZES))
        elif roll < 0.06:
            # The last row is left alone, since it has Quit.
            await app.pilot.click(offset=tuple(rng.randrange(side - 1) for side in app.app.size))
        elif not is_in_dialog and roll < 0.2:
            await app.wait(0.1)
        else:
            keys = DIALOG_KEYS if is_in_dialog and roll < 0.7 else KEYS
            # At the question whether to quit, y would.
            keys = [key for key in keys if key != "y" or getattr(app.app.screen, "yes", "") != "quit"]
            await app.send(*rng.choices(keys, k=rng.choice([1, 1, 1, 4])))
    await app.settle()
    assert (app.app.is_running, app.app.return_code) == (True, None)


@pytest.mark.parametrize("seed", range(len(STARTS)))
async def test_a_long_run_of_random_input_never_crashes_it(seed, monkeypatch):
    if seed == 3:
        monkeypatch.setenv("NO_COLOR", "1")
    async with started(**STARTS[seed], ascii=seed == 2) as app:
        await bash(app, random.Random(seed), turns=120)


@pytest.mark.parametrize("name", [*WAYS, *DEBUG_WAYS])
async def test_bursts_of_keys_never_crash(name):
    async with started() if name in WAYS else walking() as app:
        await app.press((WAYS | DEBUG_WAYS)[name])
        assert type(app.app.screen).__name__ == name
        rng = random.Random(name)
        await app.send(*rng.choices([key for key in KEYS if key != "y"], k=6))
        await bash(app, rng, turns=12)


def test_there_is_a_way_to_every_screen():
    def kinds_of(base):
        return {kind for child in base.__subclasses__() for kind in (child, *kinds_of(child))}

    for module in pkgutil.walk_packages(cliff_tui.app.__path__, "cliff_tui.app."):
        importlib.import_module(module.name)
    ours = {kind.__name__ for kind in kinds_of(Screen) if kind.__module__.startswith("cliff_tui.")}
    assert ours - {"ModeScreen", "Dialog"} == {*WAYS, *DEBUG_WAYS} - {"CommandPalette"}

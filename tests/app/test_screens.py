import random

import pytest

from cliff_tui.app.screen import ModeScreen
from tests.app.driver import started

KEYS = [
    "5",
    "5",
    "home",
    "ctrl+p",
    "R",
    "c",
    "W",
    *"1234nbftvprsowegimaxcudyhjkl5+-?",
    "space",
    "enter",
    "tab",
    "escape",
    "up",
    "down",
    "left",
    "right",
]
SIZES = [(80, 24), (120, 36), (200, 55), (93, 33), (170, 45), (30, 8)]


async def test_a_terminal_that_is_too_small_says_so_and_recovers():
    async with started(size=(60, 15)) as app:
        assert "needs 80×24" in app.words
        await app.pilot.resize_terminal(80, 24)
        await app.pilot.pause(0.05)
        assert "Q-values at" in app.words


async def test_help_footer_and_palette_come_from_the_keys_that_work():
    async with started(world="rooms", size=(200, 55)) as app:
        commands = [command.title for command in app.app.get_system_commands(app.app.screen)]
        assert "Go one step back" in commands
        assert not {"Edit the world", "Run to the next fall"} & set(commands)
        assert "To fall" not in app.words
        await app.press("?")
        assert all(title in app.words for title in commands[:8])
        assert "chance of trying a random move" in app.words


async def test_the_palette_runs_an_action():
    async with started() as app:
        await app.press("n ctrl+p")
        app.app.focused.value = "one step back"
        while not app.app.screen.query_one("CommandList").option_count:
            await app.pilot.pause(0.02)
        await app.press("down enter")
        await app.pilot.pause(0.1)
        assert app.run.steps == 0


async def test_no_timer_runs_while_paused():
    async with started() as app:
        await app.press("space")
        assert not app.app.screen._frames._active.is_set()


STARTS = [{"world": "cliff"}, {"world": "lake8"}, {"world": "rooms"}, {"world": "windy-gusts", "algo": "monte-carlo"}]
STARTS += [{"world": "4x3", "policy": "random"}]


@pytest.mark.parametrize("seed", range(len(STARTS)))
async def test_random_input_never_crashes_it(seed, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1") if seed == 3 else None
    for budget in ("FRAME_BUDGET", "FAST_FORWARD_BUDGET"):
        monkeypatch.setattr(f"cliff_tui.app.running.learning.{budget}", 0.001)
    rng, screens = random.Random(seed), set()
    async with started(**STARTS[seed], ascii=seed == 2) as app:
        for _ in range(200):
            screen, roll = app.app.screen, rng.random()
            screens.add(type(screen).__name__)
            if roll < 0.01:
                await app.pilot.resize_terminal(*rng.choice(SIZES))
            elif roll < 0.06:
                await app.pilot.click(offset=tuple(rng.randrange(side - 1) for side in app.app.size))
            elif isinstance(screen, ModeScreen) and roll < 0.2:
                await app.wait(0.1)
            else:
                # Typing only letters and digits into a dialog keeps any file that it saves in this folder.
                in_dialog = not isinstance(screen, ModeScreen) and roll < 0.7
                choices = ["enter", "escape", "down", "down", "right"] if in_dialog else KEYS
                await app.send(*rng.choices(choices, k=rng.choice([1, 1, 1, 4])))
        await app.settle()
        assert app.app.is_running
    assert len(screens) >= 6

import sys
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

from cliff_tui.app.debug import playback
from cliff_tui.app.debug.debugging import Debugging
from cliff_tui.debugging.checker import Checker, Request
from cliff_tui.worlds.catalogue import load_definition
from tests.app.driver import started
from tests.debugging.scripts import CLIFF, DOUBLE_Q, OWN_WORLD, Q_LEARNING, changed, each_episode

# Up, right, right, down into the cliff, and then a wrong update.
WALK = """\
import gymnasium as gym
env, Q = gym.make("CliffWalking-v1"), [[0.0] * 4 for _ in range(48)]
s, _ = env.reset()
print("[bold]hello\\x1b[2J")
for a in (0, 1, 1, 2, 0):
    s2, r, *_ = env.step(a)
    Q[s][a] += 0.5 * (r + max(Q[s2]) - Q[s][a]) + (Q[s][a] != 0)
    s = s2
"""


@asynccontextmanager
async def debugging(script, size=(120, 36), ascii=False, **request):
    Path("agent.py").write_text(script, encoding="utf-8")
    checker = Checker(Request(Path("agent.py"), sys.executable, **request))
    states = []

    def prepare(session):
        states.append(session.state(Debugging))
        states[0].begin(checker)

    try:
        async with started("debug", size, prepare, paused=True, ascii=ascii) as app:
            await app.finish()
            yield app
    finally:
        states[0].end()


def walking(**options):
    return debugging(WALK, algo="q-learning", alpha=0.5, gamma=1.0, **options)


async def to_the_end(app):
    await app.press("f")
    await app.finish()


async def test_a_step_shows_the_scripts_move_update_and_table():
    async with walking() as app:
        await app.press("n n n n")
        assert "From (2,2), moved down and fell at (3,2): reward -100." in app.narration
        assert "0 + 0.5 × (-100 - 0) = -50 The script wrote -50 too." in app.panel("What Q-learning").words
        assert "reward total -103" in app.panel("This episode").words
        assert "↓ down ━ -50.00 -113.0" in app.panel("Q-values at (2,2)").words
        assert app.cell(3, 0).where(app.colour("head")).any()
        await app.press("b b")
        assert "reward total -2" in app.panel("This episode").words
        assert app.cell(2, 1).where(app.colour("head")).any()
        await app.click_cell(2, 2)
        assert "-50" not in app.panel("Q-values at (2,2)").words


@pytest.mark.parametrize("size", [(80, 24), (100, 30), (120, 36), (200, 50)])
async def test_it_stops_at_the_first_difference_and_shows_the_line(size):
    async with walking(size=size) as app:
        await to_the_end(app)
        assert "Line 7 of agent.py wrote 0.25 for (3,0) up, which should have become -0.75." in app.narration
        assert "= -0.75 The script wrote 0.25." in app.panel(("What Q-learning", "Step 5: (3,0) up")).words
        code = app.panel("Line 7 of agent.py")
        assert ">7 Q[s][a] += 0.5 *" in code.words
        await app.press("n")
        assert "It stops at the first difference" in app.words
        await app.press("b")
        assert "fell at (3,2)" in app.narration


async def test_a_small_screen_has_room_for_the_cause():
    async with debugging(changed(Q_LEARNING, "0 if terminated", "0 if done"), size=(80, 24)) as app:
        await to_the_end(app)
        assert "A step limit is taken for an ending" in app.narration
        assert "The script wrote" in app.panel("Step ").words


async def test_output_is_text_and_the_report_is_a_key_away():
    async with walking() as app:
        assert app.panel("The script's output").words == "[bold]hello"
        await to_the_end(app)
        await app.press("o")
        assert "Differs from Q-learning at step 5, in episode 1." in app.words
        assert "[bold]hello" in app.words


async def test_a_right_script_runs_to_its_end_with_its_own_table_and_curve():
    script = changed(Q_LEARNING, "range(80)", "range(300)", "s = s2", "s, total = s2, total + r")
    script = each_episode(script, "total = 0") + "print('last', total, 'up', round(Q[36, 0], 2))"
    async with debugging(script) as app:
        await to_the_end(app)
        _, total, _, up = app.panel("The script's output").words.split()
        assert "agree with Q-learning" in app.narration
        assert f"reward total {total} episode 300" in app.panel("This episode").words
        await app.click_cell(3, 0)
        assert f"{float(up):.2f}✓ -7.46✓" in app.panel("Q-values at (3,0)").words
        assert "300 episodes" in app.panel("Return per episode").words


async def test_going_back_crosses_stretches_and_has_an_end(monkeypatch):
    monkeypatch.setattr(playback, "_KEPT_STEPS", 10)
    monkeypatch.setattr("cliff_tui.debugging.recording.FULL_STEPS", 100)
    async with debugging(changed(Q_LEARNING, "range(80)", "range(5)")) as app:
        state, seen = app.app.screen.state, []
        while not state.has_seen_all:
            state.step() if state.playback and not state.playback.is_at_end else state.tick(0)
            seen += [(state.last_step, state.playback.values.copy())] if state.last_step else []
        by_number = {step.number: values for step, values in seen}
        while state.playback.back():
            assert state.playback.values[:-1] == by_number[state.last_step.number][:-1]
        assert 1 < state.last_step.number <= 400


async def test_a_world_that_cannot_be_drawn_lists_its_moves():
    taxi = changed(Q_LEARNING, CLIFF, "next(name for name in gym.registry if 'Taxi' in name)", "range(80)", "range(3)")
    async with debugging(taxi) as app:
        await app.press("n n z v")
        assert app.panel("Moves in Taxi").words.count("led to state") == 2
        assert "action 5" in app.panel("State ").words


@pytest.mark.parametrize(
    ("script", "shape"),
    [
        (OWN_WORLD, (4, 12)),
        (changed(DOUBLE_Q, CLIFF, '"FrozenLake-v1", desc=["SFF", "HFG"]'), (2, 3)),
        (changed(Q_LEARNING, CLIFF, '"cliff_tui.gym:CliffTUI-v0", world="windy", order="RLDU", max_steps=30'), (7, 10)),
    ],
)
async def test_the_world_is_recognised_and_the_agent_is_where_the_script_has_it(script, shape):
    async with debugging(script) as app:
        await app.press("n n n")
        state = app.app.screen.state.last_step.next_state
        assert app.app.screen.state.world.shape == shape
        assert (
            app.cell(*(state if isinstance(state, tuple) else divmod(state, shape[1]))).where(app.colour("head")).any()
        )


async def test_a_world_of_its_own_can_be_named(write):
    script = changed(OWN_WORLD, "0 < column < 11", "1 < column < 11")
    async with debugging(script) as app:
        await to_the_end(app)
        assert "cannot be drawn" in app.words
    world = load_definition(write("short.txt", "............\n" * 3 + "S.CCCCCCCCCG"))
    async with debugging(script, world=world) as app:
        await to_the_end(app)
        assert app.app.screen.state.world.name == "short"


async def test_a_failure_shows_its_traceback():
    async with debugging("x = 1\nprint(x / 0)", size=(80, 24)) as app:
        assert "The script failed at line 2 of agent.py: ZeroDivisionError" in app.narration
        assert "print(x / 0)" in app.panel("The script's output").words
        await app.press("n b f space enter v z i plus")
        assert app.app.is_running


async def test_ascii_is_only_ascii():
    async with walking(size=(80, 24), ascii=True) as app:
        for keys in ("n", "i", "i", "i", "f", "o"):
            await app.press(keys)
            assert app.text.isascii()

"""Plan, and the rest of what the later lectures show on screen."""

from pathlib import Path

import pytest

from cliff_tui.worlds.catalogue import builtin_names
from tests.app.driver import started


def planning(size=(100, 30), **flags):
    return started("plan", size, paused=True, **flags)


async def run_to_the_end(app):
    await app.press("plus " * 12 + "space")
    await app.finish()


async def test_one_cell_with_its_sums():
    async with planning(world="4x3") as app:
        await app.press("enter enter n n n")
        assert app.narration.startswith("Sweep 3: (0,2) goes from 0.72 to 0.7848.")
        backup = app.panel("Backup of (0,2)").words
        assert "→ 0+0.9×(0.8×1+0.1×0.72+0.1×0) = 0.7848 ✓" in backup
        assert backup.count("✓") == 1
        assert [app.cell(row, column).words.split()[-1] for row, column in ((0, 1), (0, 2), (1, 2))] == [
            "0.52",
            "0.78",
            "0",
        ]
        assert app.cell(0, 2).where(app.colour("updated")).any()
        assert not app.cell(0, 1).where(app.colour("updated")).any()


async def test_back_crosses_sweeps_and_returns_to_the_same_screen():
    async with planning(world="4x3") as app:
        await app.press("enter enter n n")
        screen = app.text
        await app.press("b b b b b")
        assert "Sweep 2" in app.narration
        await app.press("n n n n n")
        assert app.text == screen
        await app.press("r b")
        assert "This is the start." in app.words


async def test_in_place_reads_the_newest_values():
    async with planning(world="gridworld", policy="random") as app:
        await app.press("i n n")
        assert "← -1 + 1×(-1) = -2" in app.panel("Backup of (0,2)").words
        assert "V = the mean = -1.25" in app.panel("Backup").words


async def test_it_says_when_the_policy_is_optimal_before_the_values_are():
    async with planning(world="gridworld", policy="random") as app:
        await app.press("enter enter")
        assert "optimal" not in app.narration
        await app.press("enter")
        assert app.narration.startswith("After 3 sweeps acting greedily on these values is optimal, though")
        # Figure 4.1, at k = 3.
        assert [app.cell(0, column).words.split()[0] for column in (1, 2, 3)] == ["◄", "◄", "←↓"]


async def test_a_sentence_whose_second_half_does_not_fit_ends_in_a_full_stop():
    async with planning((80, 24), world="gridworld", policy="random") as app:
        await app.press("enter enter enter")
        assert app.narration.endswith("is optimal.")


async def test_the_start_of_a_name_chooses_a_world_and_a_slip_leaves_the_typing_in_sight():
    async with planning((80, 24)) as app:
        await app.press("w d i x enter")
        assert "unknown world 'dix'" in app.words
        assert app.text.splitlines()[1].strip("│ ") == "dix"
        await app.press("backspace enter")
        assert app.run.world.name == "discount-grid"


async def test_the_cliff_runs_to_its_end():
    async with planning((120, 36)) as app:
        await run_to_the_end(app)
        assert app.narration.startswith("Sweep 15 changed nothing.")
        assert "policy optimal yes values exact yes" in app.panel("Sweep 15").words
        assert app.cell(2, 5).where(app.colour("route")).any()
        assert "sweeps" in app.panel("Largest change").words


async def test_policy_iteration_shows_its_phases_and_the_arrows_that_change():
    async with planning(world="gridworld") as app:
        await app.press("m m enter")
        assert "Round 1: evaluating" in app.narration
        assert "·" in app.cell(0, 1).words
        stepper = app.app.screen.state.stepper
        while stepper.current.sweep.phase != "improvement":
            stepper.forward(14)
        await app.press("b b")
        assert (
            "Round 1: improving the policy. Each cell takes its best move; the arrows have changed in 12 cells"
            in app.narration
        )
        assert {"◄", "+"} <= set(app.cell(0, 1).words)
        assert "+" not in app.cell(3, 2).words
        await run_to_the_end(app)
        assert app.narration.startswith("The policy is stable, and so optimal, after")


async def test_left_to_itself_it_speeds_up_but_lingers_over_an_improvement():
    async with planning(world="gridworld") as app:
        await app.press("m m n space")
        state, frames = app.app.screen.state, []
        while state.is_running:
            state.tick(1 / 32)
            frames.append(state.stepper.current.sweep.phase)
        assert frames.count("improvement") > 2 * 32
        assert len(frames) < 30 * 32


async def test_it_plans_again_after_a_change_of_gamma_a_reward_or_the_map():
    async with planning(world="discount-grid", slip=0) as app:
        await run_to_the_end(app)
        assert "start value 5.9049" in app.panel("Sweep").words
        await app.press("left_square_bracket " * 4)
        await app.finish()
        assert "start value 0.027" in app.panel("Sweep").words
        await app.press("p")
        app.app.screen.query_one("#step_reward").value = "-1"
        await app.press("enter")
        await app.finish()
        assert "start value -1.363" in app.panel("Sweep").words  # -1 - 0.3 - 0.09 + 0.027
        await app.press("e up 5")
        await app.finish()
        assert "start value 2" in app.panel("Sweep").words  # a goal worth 10 is one step up


@pytest.mark.parametrize("world", builtin_names())
async def test_every_world_and_method_on_the_smallest_screen(world):
    async with planning((80, 24), world=world, ascii=True) as app:
        for _ in range(3):
            await app.press("enter n v m")
            assert app.text.isascii()
            assert "Backup of" in app.text


async def test_monte_carlos_updates_run_back_along_the_episode():
    async with started(size=(100, 30), world="gridworld", algo="monte-carlo", alpha=0.5, paused=True) as app:
        await app.press("up up")
        assert "No update until the episode ends" in app.panel("Last update").words
        await app.press("up")
        assert "1 of 3" in app.narration
        assert "-0.5" in app.cell(1, 0).words
        await app.click_cell(3, 0)
        assert "-1.50" not in app.panel("Q-values at (3,0)").words
        await app.press("n n")
        assert "3 of 3" in app.narration
        assert "-1.50" in app.panel("Q-values at (3,0)").words
        await app.press("b")
        assert "2 of 3" in app.narration
        await app.press("n n")
        assert app.run.steps == 4


async def test_a_prediction_shows_its_value_beside_the_exact_one():
    async with started(size=(120, 36), world="random-walk", policy="random", paused=True, episodes=50) as app:
        assert "0.236" in app.panel("How good").words  # the root of (4 + 1 + 0 + 1 + 4) / 36 / 5
        await app.click_cell(0, 5)
        assert "learnt 0.5 exact 0.8333 error -0.3333" in app.panel("Value of (0,5)").words
        await app.press("n")
        assert "new V = V + α·(target - V)" in app.panel("Last update").words
        await app.press("t")
        await app.finish()
        assert "60 episodes" in app.panel("RMS error").words
        await app.press("4 t")
        await app.finish()
        assert "is nearest the exact values" in app.narration
        assert {"A: TD(0)", "B: Monte Carlo"} <= {
            part for line in app.text.splitlines() for part in line.replace(">", " ").strip().split("  ")
        }


@pytest.mark.parametrize("mode", ["train", "play"])
async def test_a_diagonal_by_key_and_by_click(mode):
    async with started(mode, (100, 30), world="windy-king", paused=True) as app:
        await app.press("pageup")
        assert app.cell(2, 1).where(app.colour("head")).any()
        await app.click_cell(3, 2)
        await app.animate(2)
        assert app.cell(3, 2).where(app.colour("head")).any()


async def test_the_picker_groups_and_previews():
    async with started(size=(100, 30)) as app:
        await app.press("w " + "down " * 7)
        assert "Planning and prediction" in app.words
        assert "a S . . . . G" in app.words
        await app.press("enter")
        assert app.run.world.name == "bridge-grid"


async def test_the_editor_resizes_and_paints_wind(cli):
    async with started(size=(120, 36), paused=True) as app:
        await app.press("right e r c right w w W")
        assert app.run.world.shape == (5, 13)
        assert app.run.q[39, 3] == pytest.approx(-10)
        await app.press("C C")
        assert "Not resized, since then the map has no goal" in app.words
        await app.press("s")
        await app.type("mine")
    saved = cli("solve --world mine.toml").out
    assert "mine 5×12" in saved
    assert "wind = [\n    0,\n    1,\n    0," in Path("mine.toml").read_text()


async def test_a_cell_takes_its_highest_sum_while_the_policy_is_not_yet_optimal():
    async with planning(world="4x3") as app:
        await app.press("enter n n n")
        assert "V = the highest = 0.72" in app.panel("Backup of (0,2)").words
        assert "policy optimal not yet values exact not yet" in app.panel("Sweep 2").words


async def test_the_chart_of_changes_falls():
    """Each sweep shrinks the largest change by at least γ."""
    async with planning((120, 36), world="4x3") as app:
        await run_to_the_end(app)
        rows, columns = app.panel("Largest change").where(app.colour("series1")).nonzero()
        assert rows[columns.argmin()] + 8 < rows[columns.argmax()]

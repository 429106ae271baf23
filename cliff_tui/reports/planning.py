"""Values from dynamic programming or from prediction, laid out as an answer key."""

import numpy as np

from cliff_tui.algorithms.dp import Sweep
from cliff_tui.analysis.planning import Planner
from cliff_tui.arrays import Bools, Floats
from cliff_tui.engine.run import Run
from cliff_tui.reports.settings import describe_policy, rule_phrases, setup_phrases
from cliff_tui.reports.text import Block, Columns
from cliff_tui.reports.worlds import legend_of
from cliff_tui.words import counted, figures, number, printable
from cliff_tui.worlds.dynamics import Chance
from cliff_tui.worlds.grid import Grid
from cliff_tui.worlds.policies import RANDOM, policy_in, policy_values
from cliff_tui.worlds.world import World


def planner_phrases(planner: Planner) -> list[str]:
    policy = describe_policy(planner.policy_name)
    method = {
        "value-iteration": "value iteration",
        "policy-evaluation": f"evaluating {policy}",
        "policy-iteration": f"policy iteration from {policy}",
    }[planner.method]
    gamma = planner.setup.settings.describe("gamma")
    return [*rule_phrases(planner.setup), gamma, method, *(["in place"] if planner.in_place else [])]


def answer_key(planner: Planner, V: Floats, last: Sweep | None, count: int, saved_as: str | None) -> list[Block]:
    """`last` is the last of `count` sweeps, or None for the exact values."""
    world, best = planner.world, planner.best_actions(V, last)
    title = f"Values after {counted(count, 'sweep')}:" if last else "Exact values:"
    rows = [("start value", f"{number(V[world.origin], 6)} at {world.label(world.origin)}")]
    if last:
        exact = (
            "every value is exact" if planner.is_exact(V) else f"{number(planner.exact[world.origin], 6)} at the start"
        )
        rows += [("exact", exact), ("last sweep", f"changed a value by at most {figures(last.change, 4)}")][
            : 1 + bool(count)
        ]
    rows.append(("those moves", "all are optimal" if planner.is_optimal(best) else "some are not optimal"))
    rows += [("saved", printable(saved_as))] if saved_as else []
    maps: list[Block] = [
        title,
        values_map(world, V),
        "",
        "Best moves, looking one step ahead with those values:",
        moves_map(world, best),
        *([", ".join(legend_of(world.definition, with_start=False))] if isinstance(world.definition, Grid) else []),
    ]
    if planner.method == "policy-evaluation" and planner.policy_name != RANDOM:
        maps = ["The policy, as it was read:", moves_map(world, policy_in(world, planner.policy_name) > 0), "", *maps]
    return [" · ".join(planner_phrases(planner)), "", *maps, "", Columns(rows)]


def backup_sums(outcomes: list[Chance], V: Floats, gamma: float) -> list[str]:
    """Σ p·(r + γ·V) with its numbers, in ever shorter forms."""
    forms = []
    for most, gap, is_factored in ((4, " ", False), (4, " ", True), (3, "", True), (2, "", True)):
        plus, discount = f"{gap}+{gap}", number(gamma, 4)
        terms = [("" if p == 1 else number(p, min(most, 3)), number(r), _factor(V[s], most)) for p, r, s in outcomes]
        if len(terms) == 1:
            forms.append(f"{terms[0][1]}{plus}{discount}×{terms[0][2]}")
        elif is_factored and len({r for _, r, _ in terms}) == 1:
            forms.append(f"{terms[0][1]}{plus}{discount}×({plus.join(f'{p}×{value}' for p, _, value in terms)})")
        else:
            forms.append(plus.join(f"{p}({r}{plus}{discount}×{value})" for p, r, value in terms))
    # The last gives the expected reward and the expected next value.
    reward, value = sum(p * r for p, r, _ in outcomes), sum(p * V[s] for p, _, s in outcomes)
    return [*forms, f"{figures(reward, 4)} + {number(gamma, 4)}×{_factor(value, 4)}"]


def _factor(value: float, most: int) -> str:
    return f"({figures(value, most)})" if value < 0 else figures(value, most)


def prediction_report(run: Run, saved_as: str | None) -> list[Block]:
    world, settings = run.setup
    exact = policy_values(world, str(settings.policy), settings.gamma)
    rows = [("trained", f"{counted(run.episodes, 'episode')}, {counted(run.steps, 'step')}")]
    rows.append(
        (
            "RMS error",
            f"{figures(run.errors.last or 0)}, over the {world.definition.STATE_NOUN}s that the policy can reach",
        )
    )
    if cut := sum(not (each.arrived or each.fell) for each in run.recent_endings):
        rows.append(("cut short", f"{cut} of the last {len(run.recent_endings)} episodes, by --max-steps"))
    rows += [("saved", printable(saved_as))] if saved_as else []
    maps: list[Block] = [
        "Learnt values:",
        values_map(world, run.q[:, 0] + world.worth),
        "",
        "Exact values:",
        values_map(world, exact + world.worth),
    ]
    return [" · ".join(setup_phrases(run.setup)), "", *maps, "", Columns(rows)]


def values_map(world: World, V: Floats) -> Columns:
    is_shown = world.has_value | world.goal | (world.worth != 0)
    places = next((places for places in range(4) if np.allclose(V, V.round(places), rtol=0, atol=1e-9)), 4)
    places = min(places, 2) if world.shape[-1] > 8 else places
    return _laid_out(
        world,
        [f"{round(value, places) + 0.0:.{places}f}" if shown else "" for value, shown in zip(V, is_shown, strict=True)],
    )


def moves_map(world: World, chosen: Bools) -> Columns:
    joiner = "" if world.has_directions else ", "
    cells = [
        joiner.join(move.arrow or move.name for move, is_chosen in zip(world.moves, row, strict=True) if is_chosen)
        for row in chosen
    ]
    return _laid_out(world, [cell if has_value else "" for cell, has_value in zip(cells, world.has_value, strict=True)])


def _laid_out(world: World, cells: list[str]) -> Columns:
    """On a map, an empty cell shows its tile."""
    if not isinstance(grid := world.definition, Grid):
        return Columns([(world.label(state), cell or "-") for state, cell in enumerate(cells)], right=(1,))
    cells = [cell or symbol for cell, symbol in zip(cells, grid.symbols, strict=True)]
    return Columns(np.reshape(cells, grid.shape).tolist(), right=range(grid.shape[1]))

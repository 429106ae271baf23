"""`cliff-tui solve`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cliff_tui.analysis.route import greedy_route
from cliff_tui.analysis.solve import target
from cliff_tui.analysis.verdict import best_possible, explore, never_leaves
from cliff_tui.cli.maps import policy_map, value_table
from cliff_tui.cli.output import columns, show, show_json
from cliff_tui.cli.starting import starting_point, table_target
from cliff_tui.words import number, printable
from cliff_tui.worlds.world import Bools, Floats


def solve(flags: dict[str, Any], out: str | None, force: bool, as_json: bool) -> None:
    path = table_target(out, force)
    setup, _ = starting_point(flags)
    world, settings = setup
    solution = target(setup, settings.epsilon)
    route = greedy_route(world, solution.policy, settings.max_steps)
    start_value = float(solution.values[world.origin])
    if path:
        from cliff_tui.tables.store import save_table

        save_table(path, setup, solution.q, policy=solution.policy)

    if as_json:
        values = _or_null(solution.values, world.active | world.goal).reshape(world.plan.shape)
        q = _or_null(solution.q, world.active[:, None] & world.allowed).reshape(*world.plan.shape, -1)
        arrays = {"values": values.tolist(), "q": q.tolist()}
        show_json({"settings": settings.as_dict(), "start_value": start_value, **arrays, "greedy": route.as_json()})
        return
    aim = f"the best policy that explores at ε {number(settings.epsilon, 4)}"
    heading = [*setup.rules(), settings.shown("gamma"), aim if settings.algorithm.on_policy else "the optimal policy"]
    best, staying = best_possible(setup), never_leaves(solution)
    rows = [
        ("start value", f"{number(start_value, 6)} at {world.label(world.origin)}"),
        ("greedy route", str(route)),
        ("best possible", best),
        *([("note", staying)] if staying and staying != best else []),
        ("exploring", explore(world, solution.best, settings.epsilon, settings.max_steps).told(world)),
        *([("saved", printable(out))] if out else []),
    ]
    maps = [*value_table(world, solution.q), "", *policy_map(world, solution.policy, route)]
    show(" · ".join(heading), "", *maps, "", *columns(rows))


def _or_null(values: Floats, has_value: Bools) -> NDArray[Any]:
    return np.where(has_value, values, np.array(None))

"""`cliff_tui.plan`, and the flags that choose a method of dynamic programming."""

from typing import Any, Unpack

from cliff_tui.analysis.planning import METHODS, Planner
from cliff_tui.api.arguments import starting_point
from cliff_tui.api.keywords import PlanKeywords
from cliff_tui.api.worlds import WorldLike, read_arguments
from cliff_tui.errors import CliffError, errors_about
from cliff_tui.settings.setup import Setup
from cliff_tui.settings.value_types import Choice


def planner_for(setup: Setup, method: str | None, in_place: bool) -> Planner:
    usual = "policy-evaluation" if setup.settings.policy else "value-iteration"
    with errors_about("--method"):
        chosen: Any = Choice(METHODS).parse(method or usual)
    if chosen == "value-iteration" and setup.settings.policy:
        raise CliffError("value iteration follows no policy, so give --method value-iteration or --policy, not both")
    return Planner(setup, chosen, in_place)


def plan(
    world: WorldLike | None = None,
    *,
    method: str | None = None,
    in_place: bool = False,
    paused: bool = False,
    theme: str | None = None,
    **settings: Unpack[PlanKeywords],
) -> None:
    """Open the app on dynamic programming, and return when the user quits. It needs a terminal.

    Args:
        world: A name, a path or a loaded world; the cliff unless given.
        method, in_place: As for `solve`.
        paused, theme: As for `watch`.
        settings: The flags of `cliff-tui plan`, such as `gamma`, `slip`, `step_reward` and `policy`.
    """
    from cliff_tui.api.watching import new_session
    from cliff_tui.app import launch
    from cliff_tui.app.plan.planning import Planning

    start = starting_point(read_arguments(world, settings, PlanKeywords))
    planner = planner_for(start.setup, method, in_place)
    session = new_session(start, paused, theme)
    session.state(Planning).begin(planner.method, planner.in_place)
    launch.run_app(session, "plan")

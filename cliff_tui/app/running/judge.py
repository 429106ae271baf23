"""What Train and Race both show of a run: its verdict, and its table as a scene."""

import numpy as np

from cliff_tui.analysis.route import Route, greedy_route, route_without_slips
from cliff_tui.analysis.solve import backup, target_epsilon
from cliff_tui.analysis.verdict import Verdict, judge
from cliff_tui.app.board.scene import Scene, View
from cliff_tui.app.running.background import Background
from cliff_tui.arrays import Floats
from cliff_tui.engine.run import Run
from cliff_tui.worlds.policies import policy_in, policy_values


class Judge:
    """Keeps a verdict in step with a run. On a large world it is a little behind."""

    def __init__(self) -> None:
        self._background: Background[Verdict] = Background(rest=3)
        self.verdict: Verdict | None = None

    @property
    def is_busy(self) -> bool:
        return self._background.is_busy

    def update(self, run: Run) -> None:
        if run.settings.policy:  # a prediction has no policy of its own to judge
            self.verdict = None
            return
        q, epsilon = run.q.copy(), run.epsilon
        verdict = self._background.ask(
            (run.setup, q.tobytes(), epsilon), lambda: judge(run.setup, q, epsilon), run.world
        )
        self.verdict = verdict if verdict and verdict.setup == run.setup else None


def scene_of(run: Run, verdict: Verdict | None, view: View, q: Floats | None = None) -> Scene:
    """`q` is a table to show in place of the run's own."""
    world, q = run.world, run.q.copy() if q is None else q
    if run.settings.policy:
        return _scene_of_prediction(run, run.settings.policy, q[:, 0], view)
    verdict = verdict if verdict and verdict.setup == run.setup else None
    policy = q.argmax(axis=1)
    if world.is_stochastic:
        route = verdict.route if verdict else route_without_slips(world, policy, world.origin)
    else:
        route = greedy_route(world, policy, run.settings.max_steps)
    return Scene(
        world,
        run.state,
        view,
        q=q,
        exact=verdict.exact.q if verdict and verdict.exact else None,
        first_value=run.settings.initial_q,
        visits=run.visits.copy(),
        route=chosen_path(q, route),
        n_steps=run.steps,
        epsilon=target_epsilon(run.setup, run.epsilon),
    )


def _scene_of_prediction(run: Run, policy: str, values: Floats, view: View) -> Scene:
    world, settings = run.setup
    return Scene(
        world,
        run.state,
        view,
        q=backup(world, values, settings.gamma),
        values=values,
        chosen=policy_in(world, policy) > 0,
        exact=world.clean_table(policy_values(world, policy, settings.gamma)[:, None]),
        first_value=settings.initial_q,
        visits=run.visits.copy(),
        n_steps=run.steps,
    )


def chosen_path(q: Floats, route: Route) -> tuple[int, ...]:
    """Empty while moves still tie along it, since a route that fails is then only an accident of their order."""
    along, allowed = q[list(route.path[:-1])], route.world.allowed[list(route.path[:-1])]
    n_best, n_moves = (along == along.max(axis=1, keepdims=True)).sum(axis=1), allowed.sum(axis=1)
    is_chosen = np.where(n_moves == 1, along.max(axis=1) != 0, n_best < (n_moves if route.outcome == "goal" else 2))
    return route.path if is_chosen.all() else ()

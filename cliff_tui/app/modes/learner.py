"""What Train and Race both show of an agent: its verdict, and its table as a scene."""

import numpy as np

from cliff_tui.analysis.route import meant_route
from cliff_tui.analysis.verdict import Verdict, judge
from cliff_tui.app.background import Background
from cliff_tui.app.scene import Scene, View
from cliff_tui.learning.agent import Agent
from cliff_tui.worlds.world import Floats, Ints, World


class Judge:
    """Keeps a verdict in step with an agent. On a large world it runs a little behind."""

    def __init__(self) -> None:
        self._background: Background[Verdict] = Background(rest=3)
        self.verdict: Verdict | None = None

    @property
    def is_busy(self) -> bool:
        return self._background.is_busy

    def review(self, agent: Agent) -> Verdict | None:
        q, epsilon = agent.q.copy(), agent.epsilon
        key = agent.setup, q.tobytes(), epsilon
        verdict = self._background.ask(key, lambda: judge(agent.setup, q, epsilon), agent.world)
        self.verdict = verdict if verdict and verdict.setup == agent.setup else None
        return self.verdict


def arrows(world: World, q: Floats, policy: Ints) -> Ints:
    """The policy, with -1 where all moves look the same, so that an arrow always means a preference."""
    worst = q.min(axis=1, where=world.allowed, initial=np.inf)
    is_level = (q.max(axis=1) == worst) & ((world.allowed.sum(axis=1) > 1) | (worst == 0))
    return np.where(is_level, -1, policy)


def scene_of(agent: Agent, verdict: Verdict | None, view: View) -> Scene:
    world, q = agent.world, agent.q.copy()
    verdict = verdict if verdict and verdict.setup == agent.setup else None
    policy = q.argmax(axis=1)
    route = verdict.route if verdict and world.is_random else meant_route(world, policy, world.origin)
    shown = arrows(world, q, policy)
    is_learnt = bool((shown[list(route.path[:-1])] >= 0).all())
    return Scene(
        world,
        agent.state,
        view,
        q=q,
        policy=shown,
        exact=verdict.exact.q if verdict and verdict.exact else None,
        visits=agent.visits.copy(),
        route=route.path if is_learnt else (),
    )

"""`cliff-tui train`."""

import time
from typing import Any

from cliff_tui.analysis.route import greedy_route
from cliff_tui.analysis.verdict import judge
from cliff_tui.cli.maps import policy_map
from cliff_tui.cli.output import columns, progress, show, show_json
from cliff_tui.cli.starting import load_compiled, starting_point, table_target
from cliff_tui.learning.agent import Agent
from cliff_tui.learning.kernels import interpreted_seconds
from cliff_tui.learning.pacing import Throttle
from cliff_tui.words import counted, number, printable


def train(flags: dict[str, Any], out: str | None, force: bool, as_json: bool) -> None:
    target = table_target(out, force)
    setup, table = starting_point(flags)
    agent = Agent(setup, table)
    _learn(agent)
    if target:
        from cliff_tui.tables.store import save_table

        save_table(target, setup, agent.q, agent.epsilon)

    world, settings = setup
    policy, history = agent.q.argmax(axis=1), agent.history
    if as_json:
        route = greedy_route(world, policy, settings.max_steps)
        counts = {"episodes": agent.episodes, "steps": agent.steps, "mean_return_last_100": history.recent_mean}
        show_json({"settings": settings.as_dict(), **counts, "greedy": route.as_json()})
        return
    verdict = judge(setup, agent.q, agent.epsilon)
    moral = ["", verdict.moral] if verdict.moral else []
    rows = [
        ("trained", f"{counted(agent.episodes, 'episode')}, {counted(agent.steps, 'step')}"),
        ("earned", f"{number(history.recent_mean or 0)} on average over the last {len(history.recent)}"),
        *verdict.rows(),
        *([("saved", printable(out))] if out else []),
    ]
    show(
        " · ".join(setup.phrases()),
        "",
        *policy_map(world, policy, verdict.route),
        "",
        *columns(rows),
        *moral,
    )


def _learn(agent: Agent) -> None:
    """Interpret a small job; compile one that is sure to be big, or that turns out so."""
    episodes, throttle, began = agent.settings.episodes, Throttle(), time.monotonic()
    with progress("training", episodes) as report:
        while agent.episodes < episodes:
            if not agent.kernel.function:
                cost, spent = agent.kernel.load_cost, time.monotonic() - began
                ahead = spent * (episodes - agent.episodes) / (agent.episodes + 1)
                if interpreted_seconds(agent.setup) > cost or (spent > cost / 3 and ahead > cost):
                    load_compiled([agent.kernel])
            throttle.run(agent, lambda steps: agent.advance(steps, episodes - agent.episodes), 0.05)
            report(agent.episodes)

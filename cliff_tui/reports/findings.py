"""What was found about a table, in words."""

import re
from dataclasses import dataclass
from typing import Any

from cliff_tui.algorithms.catalogue import ALGORITHMS
from cliff_tui.analysis.examination import Examination
from cliff_tui.analysis.findings import (
    Diverging,
    Excess,
    Finding,
    ImpossibleValues,
    Loop,
    Noisy,
    OtherRewards,
    OtherSetting,
    ScaledTarget,
    TerminalValues,
    Untrained,
    WrongMoves,
)
from cliff_tui.analysis.rewards import Reward
from cliff_tui.reports.routes import describe_route
from cliff_tui.reports.settings import FALL_RULES
from cliff_tui.reports.verdicts import describe_best
from cliff_tui.reports.worlds import text_for
from cliff_tui.words import counted, figures, listed, number
from cliff_tui.worlds.world import World

_MESSAGES = {
    "gamma-above-1": "The values were learnt with γ {gamma}. A discount is at most 1.",
    "gamma-too-low": "At γ {gamma} the goal counts for too little: even the exact values do not lead there.",
    "sign-flipped": "The values have the opposite sign to the rewards, so the worst moves look best. "
    "It was learnt from negated rewards, or it is a table of costs, which needs argmin.",
    "random-policy": "These are the values of moving at random, and it is measured against those. The best policy's "
    "values take the largest over the next moves, where these take the mean.",
    "rarely-arrives": "The greedy policy {route}. The best possible {best}.",
    "stays": "The greedy route {route}, rightly: staying pays more.",
    "fall": "The greedy route {route}.",
    "truncated": "The greedy route {route}.",
    "safer-route": "Its route ({route}) is longer than the best ({best}), and passes fewer traps.",
    "longer-route": "Its route ({route}) is worse than the best ({best}).",
    "unreached": "The goal is not reached from {states}.",
    "untried": "Some moves still hold their first value in {states}.",
}


@dataclass(frozen=True)
class FindingReport:
    code: str
    message: str
    fault: bool  # False for a note, which sound tables earn too
    cells: list[Any]  # each a [row, column], or a room's number

    def __str__(self) -> str:
        return self.message


def report_findings(examination: Examination) -> list[FindingReport]:
    world = examination.setup.world
    return [
        FindingReport(each.code, _message(each, examination), each.is_fault, list(map(world.coordinates, each.states)))
        for each in examination.findings
    ]


def _message(finding: Finding, examination: Examination) -> str:
    world, route, exact = examination.setup.world, describe_route(examination.route), examination.exact
    match finding:
        case Untrained(value=None):
            return "The values are like random numbers: a move's value is unrelated to where the move leads."
        case Untrained(value=float(value)):
            is_sparse = (
                value == 0 and not world.reward[~world.goal[world.landing] & world.reachable[:, None, None]].any()
            )
            hint = " Only the goal pays here, so nothing changes until the agent has found it." if is_sparse else ""
            return f"Nothing has been learnt: every entry is {number(value)}.{hint}"
        case Diverging(extreme=extreme):
            return f"The values are diverging: they reach {extreme:.3g}, far beyond what these rewards can add up to."
        case TerminalValues(value=value, states=(state, *_)):
            return (
                f"{world.label(state).capitalize()} ends the episode, yet it holds {figures(value)}, and the move into "
                "it has been given that too. When the episode ends, the target is the reward alone."
            )
        case ImpossibleValues(excess=excess):
            return f"{_describe_excess(excess, world)} It was learnt with other rewards, or by a wrong update."
        case OtherRewards():
            advice = " If they are the ones meant, put them in a world file's [rewards]." if finding.is_fault else ""
            return _describe_other_rewards(finding, world) + advice
        case ScaledTarget(scale=scale, gamma=gamma):
            return (
                f"Each value is {figures(scale, 2)} times r + γ·max Q, with a γ of about "
                f"{figures(min(gamma / scale, 1), 2)}. A misplaced bracket can do that, as in Q = α·(r + γ·max Q), and "
                f"so would γ {number(gamma, 4)} with smaller rewards. The update is Q += α·(r + γ·max Q - Q)."
            )
        case OtherSetting():
            return _describe_other_setting(finding, world)
        case Loop(is_tied=True):
            return (
                "Its values along the way are those of Q* at γ 1, where waiting costs nothing, so moves tie. argmax "
                f"takes the first of them, and then {route}. A γ below 1 breaks such ties."
            )
        case Loop():
            return f"The greedy route {route}."
        case Noisy(scatter=scatter, lead=lead):
            return (
                f"The values are noisy. They scatter by about {figures(scatter, 2)} round the exact ones, while in "
                f"{_describe_states(finding, world, most=3)} the best move leads by only about {figures(lead, 2)}."
            )
        case Finding(code="gamma-too-low") if exact and exact.epsilon and exact.gamma:
            return (
                f"At γ {number(exact.gamma, 4)}, for an agent that explores with ε {number(exact.epsilon, 3)}, "
                "the goal is not worth the way there: even the exact ε-greedy values do not lead to it."
            )
        case WrongMoves(n_on_route=on_route):
            where = "None is" if not on_route else "The first is" if on_route == 1 else f"The first {on_route} are"
            states = _describe_states(finding, world)
            return f"The greedy move is wrong for Q*, and while exploring too, in {states}. {where} on its route."
    return _MESSAGES[finding.code].format(
        gamma=number(examination.gamma if examination.gamma is not None else exact.gamma if exact else 0, 4),
        route=route,
        best=re.sub("^mean", "has mean", describe_best(examination.best))
        if finding.code == "rarely-arrives"
        else describe_best(examination.best),
        states=_describe_states(finding, world),
    )


def _describe_states(finding: Finding, world: World, most: int = 6) -> str:
    labels = listed(list(map(world.label, finding.states)), most=most)
    return f"{counted(len(finding.states), world.definition.STATE_NOUN)}: {labels}" if most > 3 else labels


def _describe_excess(excess: Excess, world: World) -> str:
    where = "The start" if excess.state == world.origin else world.label(excess.state).capitalize()
    bound = "more" if excess.value > excess.limit else "less"
    return (
        f"{where} holds {figures(excess.value)}, though no policy can earn {bound} than {figures(excess.limit)} here."
    )


def _describe_other_rewards(finding: OtherRewards, world: World) -> str:
    if finding.excess:
        cause = "It was learnt with other rewards, unless that is a first value which has not worn off."
        return f"{_describe_excess(finding.excess, world)} {cause}"
    if finding.scale:
        doubled = " The sum of Double Q's two tables is like that." if abs(finding.scale - 2) < 0.1 else ""
        return f"Its values are those of other rewards: about {figures(finding.scale, 2)} times this world's.{doubled}"
    changes = [
        f"about {figures(amount)} for {_name_of(reward, world)} instead of {figures(reward.amount)}"
        for reward, amount in finding.measured
    ]
    is_unpaid = [(reward.kind, amount) for reward, amount in finding.measured] == [("goal", 0)]
    skipped = " A last move that is never updated gives the same values." if is_unpaid else ""
    return f"Its values are those of other rewards: {listed(changes, most=4)}.{skipped}"


def _name_of(reward: Reward, world: World) -> str:
    return {"step": "a step", "goal": "the goal", "fall": "a fall"}.get(reward.kind) or text_for(world).entering(
        reward.state
    )


def _describe_other_setting(finding: OtherSetting, world: World) -> str:
    asked, found, is_described = finding.asked, finding.found, finding.source == "description"
    opening = "Its description says that it was learnt" if is_described else "Its values were learnt"
    match finding.code:
        case "other-world" if is_described:
            is_namesake = found == world.name
            return f"{opening} " + (
                f"in a {found} with another map or other rewards." if is_namesake else f"in another world, {found}."
            )
        case "other-world":
            places = listed(list(map(world.label, finding.states)), most=4)
            return f"{opening} in another world: {text_for(world).trespass.format(places)}."
        case "other-gamma" if finding.source == "likeness":
            return f"Its values are close to the exact ones at γ {found:g}, and far from those at γ {asked:g}."
        case "other-gamma":
            return f"{opening} with γ {found:g}, not {asked:g}."
        case "other-fall":
            return f"{opening} where {FALL_RULES[str(found)]}, but here {FALL_RULES[str(asked)]} (see --fall)."
        case "other-slip":
            theirs = f"with a slip of about {found:.2g}" if found else "without slip"
            return f"{opening} {theirs}, but here the slip is {asked:.2g} (see --slip)."
    algorithm = ALGORITHMS[str(asked)]
    if is_described:
        return f"{opening} by {ALGORITHMS[str(found)].title}, not {algorithm.title}."
    if algorithm.on_policy:
        return f"Its values follow r + γ·max Q, and show no cost of exploring. {algorithm.title}'s would."
    return f"Its values do not follow r + γ·max Q as {algorithm.title}'s do."

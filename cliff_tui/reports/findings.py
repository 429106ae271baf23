"""What was found about a table, in words."""

from dataclasses import dataclass
from typing import Any

from cliff_tui.analysis.examination import Examination
from cliff_tui.analysis.findings import Diverging, Finding, SignFlipped, StoppedEarly, TerminalValues, Untrained
from cliff_tui.reports.routes import describe_route
from cliff_tui.reports.settings import FALL_RULES
from cliff_tui.reports.text import Row
from cliff_tui.words import counted, listed, number

_CHECK_UPDATE = (
    "Check that the update subtracts the old value, Q += α(r + γ·max Q′ - Q), and that α and γ are at most 1."
)
_MESSAGES = {
    "gamma-above-1": "The values were learnt with γ {gamma}. A discount is at most 1.",
    "gamma-too-low": "At γ {gamma} the goal is not worth the risk: even the exact values{for_sarsa} do not lead there. "
    "The learner may be sound; raise γ.",
    "wrong-target": "The last move has been learnt, but its value is not passed back to the moves before it. "
    "Check that the target is r + γ·max Q[next_state], that γ is not 0, that state is advanced, "
    "and that the table holds floats.",
    "rarely-arrives": "The greedy policy {route}; the best one {best}.",
    "loop": "The greedy route {route}.{why_it_loops}",
    "stays": "The greedy route {route}, rightly: staying pays more.",
    "fall": "The greedy route {route}.",
    "safer-route": "{gap}. It keeps away from the traps, as SARSA learns to while it explores; that is not a fault.",
    "longer-route": "{gap}. More training or exploring may find it.",
    "unreached": "The goal is not reached from {states}.",
    "untried": "Some moves still hold their first value in {states}.",
    "wrong-moves": "The best move is wrong in {states}. That is usual where it rarely goes.",
}
_WHY_IT_LOOPS = " SARSA's values jitter enough to do this now and then. Otherwise check the update's max and indices."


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


def describe_greedy_route(examination: Examination) -> str:
    route = describe_route(examination.route)
    return f"untrained; {route}" if isinstance(examination.cause, Untrained) else route


def describe_arrivals(examination: Examination) -> str:
    return f"{examination.n_arriving} of {examination.setup.world.reachable.sum()}"


def examination_rows(examination: Examination, best: str) -> list[Row]:
    world = examination.setup.world
    states = f"{describe_arrivals(examination)} {world.definition.STATE_NOUN}s"
    return [
        ("greedy route", describe_greedy_route(examination)),
        ("best possible", best),
        ("can arrive" if world.is_stochastic else "arrives", f"from {states}"),
    ]


def describe_training(examination: Examination) -> str:
    gamma = "γ: cannot tell" if examination.gamma is None else f"γ {number(examination.gamma, 4)}"
    fall = FALL_RULES[examination.fall] if examination.fall else "fall rule: cannot tell"
    return f"{gamma}; {fall}" if examination.setup.world.can_fall else gamma


def _message(finding: Finding, examination: Examination) -> str:
    world, route, best = examination.setup.world, examination.route, examination.best_route
    noun = world.definition.STATE_NOUN
    match finding:
        case Untrained(value=value):
            random = "its values are random numbers, like those of the cells where the agent never stands"
            goal = " Only the goal pays here, so it may never have got there." if finding.only_goal_pays else ""
            return (
                f"The table is untrained: {random if value is None else f'every entry is {number(value)}'}. "
                f"Check that the update runs, and that the array you save is the one it writes to.{goal}"
            )
        case SignFlipped():
            verb, sign = ("pays", "negative") if finding.rewards_are_positive else ("costs", "positive")
            return (
                f"The reward's sign is flipped: this world only {verb}, yet the values are {sign}. "
                "Look for a minus in front of the reward, or for a table of costs, which needs argmin."
            )
        case Diverging(extreme=None):
            return f"Every value is -inf. {_CHECK_UPDATE}"
        case Diverging(extreme=extreme):
            seen = f"The values are diverging: they reach {extreme:.3g}, which these rewards cannot add up to."
            return f"{seen} {_CHECK_UPDATE}"
        case TerminalValues():
            leak = ", and that has leaked into the moves that lead there" if finding.has_leaked else ""
            return (
                f"The terminal {noun} holds {number(finding.value)} where it should be worth 0{leak}. "
                "When the episode ends the target is r alone, and no update follows."
            )
        case StoppedEarly():
            untried = f", with {counted(finding.n_untried, 'move')} never tried" if finding.n_untried else ""
            floats = "the table holds floats, for all its values are whole"
            suspect = floats if finding.has_only_whole_numbers else "the update uses the right states"
            return (
                f"Training seems to have stopped too early: the goal's worth has not reached the start{untried}. "
                f"Train for longer; if that does not help, check that {suspect}."
            )
    return _MESSAGES[finding.code].format(
        gamma=number(examination.gamma or 0, 4),
        for_sarsa=" for SARSA" if examination.is_on_policy else "",
        route=describe_route(route),
        best=best and describe_route(best),
        why_it_loops="" if examination.cause else _WHY_IT_LOOPS,
        gap=best and f"From the start it earns {number(route.total or 0)} against the best {number(best.total or 0)}",
        states=f"{counted(len(finding.states), noun)}: {listed(list(map(world.label, finding.states)), most=6)}",
    )

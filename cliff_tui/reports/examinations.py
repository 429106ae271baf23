"""A table's measurements as labelled rows, and the sentence that sums them up."""

from cliff_tui.analysis.distance import FAR
from cliff_tui.analysis.examination import Examination
from cliff_tui.analysis.solve import Solution
from cliff_tui.reports.routes import describe_route
from cliff_tui.reports.settings import FALL_RULES
from cliff_tui.reports.text import Row
from cliff_tui.reports.verdicts import describe_best
from cliff_tui.tables.table import Table
from cliff_tui.words import counted, figures, number, percent


def describe_greedy_route(examination: Examination) -> str:
    route = describe_route(examination.route)
    return f"untrained; {route}" if examination.has("untrained") else route


def describe_arrivals(examination: Examination) -> str:
    return f"{examination.n_arriving} of {examination.setup.world.reachable.sum()}"


def describe_exact(exact: Solution) -> str:
    gamma = f"γ {number(exact.gamma, 4)}"
    return f"ε-greedy at {gamma}, ε {number(exact.epsilon, 3)}" if exact.epsilon else f"Q* at {gamma}"


def route_rows(examination: Examination) -> list[Row]:
    world = examination.setup.world
    states = f"{describe_arrivals(examination)} {world.definition.STATE_NOUN}s"
    return [
        ("greedy route", describe_greedy_route(examination)),
        ("best possible", describe_best(examination.best)),
        ("can arrive" if world.is_stochastic else "arrives", f"from {states}"),
    ]


def distance_rows(examination: Examination, brief: bool = False) -> list[Row]:
    """If `brief`, each fits a narrow panel."""
    distance, world = examination.distance, examination.setup.world
    if distance is None:
        return [("compared with", "nothing: no exact answer is finite")]
    noun, is_chosen = world.definition.STATE_NOUN, examination.gamma is None and not brief
    rows = [("compared with", describe_exact(distance.exact) + (" (its own γ cannot be told)" if is_chosen else ""))]
    if distance.start_values and distance.rms_error is not None:
        held, exact = map(figures, distance.start_values)
        learnt = counted(distance.n_learnt, noun)
        rows.append(("at the start", f"{held}; exact {exact}" if brief else f"it holds {held}, and exact is {exact}"))
        error = describe_error(distance.rms_error, distance.exact)
        where = (
            f"over the {learnt} that it has learnt" if distance.n_learnt else f"over every {noun}; it has learnt none"
        )
        rows.append(
            ("RMS error", (f"{error} in {learnt}" if distance.n_learnt else error) if brief else f"{error} {where}")
        )
    optimal = f"{distance.n_optimal} of {counted(int(world.reachable.sum()), noun)}"
    return [*rows, ("optimal moves", optimal if brief else f"in {optimal} ({percent(distance.optimal_moves)})")]


def describe_error(error: float, exact: Solution) -> str:
    """Rounding error reads as 0."""
    return figures(error, 2) if error > 1e-6 * abs(exact.values).max() else "0"


def describe_training(examination: Examination) -> str:
    gamma = "γ: cannot tell" if examination.gamma is None else f"γ {number(examination.gamma, 4)}"
    fall = FALL_RULES[examination.fall] if examination.fall else "fall rule: cannot tell"
    return f"{gamma}; {fall}" if examination.setup.world.can_fall else gamma


def sum_up(examination: Examination, table: Table) -> str | None:
    """For a table with no fault: what else should be known before it is taken as right."""
    distance = examination.distance
    if examination.faults:
        return None
    if table.evaluated_policy and not examination.has("random-policy"):
        return "It evaluates a policy that it was given, so being far from the best is no fault."
    if examination.has("other-rewards"):
        return "It suits this map, but not this world's rewards."
    if examination.has("impossible-values"):
        return "Its values do not come from this world's rewards."
    if examination.has("random-policy"):
        return "It evaluates the random policy, not the best one."
    if not examination.reaches_goal and table.is_map_in_doubt:
        return "Its greedy route does not arrive on this map, but it may be from another. Give --world for a verdict."
    if not examination.reaches_goal and not examination.has("stays"):
        failure = "seldom arrives" if examination.route.success else "does not arrive"
        return f"Its values prove no bug, but its greedy route {failure}."
    if distance and distance.start_values and distance.misfit > FAR:
        return "Its values prove no bug, but they are far from exact."
    return "No fault found." if table.is_sure else "No fault found, if that reading is right."

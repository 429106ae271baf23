"""How good a table is, in words."""

from collections.abc import Sequence

from cliff_tui.analysis.gap import Gap, gap_to_par
from cliff_tui.analysis.route import Route
from cliff_tui.analysis.solve import Solution
from cliff_tui.analysis.verdict import (
    BestPossible,
    Exploring,
    TradeOff,
    Verdict,
    best_possible,
    evaluate_epsilon_greedy,
    staying_states,
)
from cliff_tui.arrays import Ints
from cliff_tui.engine.history import History
from cliff_tui.reports.routes import describe_route
from cliff_tui.reports.settings import rule_phrases, setup_phrases
from cliff_tui.reports.sources import describe_source
from cliff_tui.reports.text import Block, Columns, Paragraph, Row
from cliff_tui.reports.worlds import text_for
from cliff_tui.settings.setup import Setup
from cliff_tui.words import counted, listed, number, percent, printable, rounded
from cliff_tui.worlds.world import World

_REASONS = {"discount": "the discount", "exploring": "exploring", "step limit": "the step limit"}


def describe_target(exact: Solution) -> str:
    """What a learner's values are heading for."""
    return f"the best values at ε {number(exact.epsilon, 3)}" if exact.epsilon else "the optimal values"


def verdict_rows(verdict: Verdict) -> list[Row]:
    world, best = verdict.setup.world, describe_best(verdict.best_possible)
    learnt = f"in {verdict.n_optimal} of {world.reachable.sum()} {world.definition.STATE_NOUN}s"
    # What exploring alone costs is told as the trade-off, once the learner has made it.
    if (gap := verdict.gap) and gap.reasons != ("exploring",):
        if verdict.is_optimal:
            best += f"; the gap is due to {_describe_reasons(gap)}"
            learnt += f"; it is {_describe_optimum(gap.exact)}"
        else:
            earnings = _describe_earnings(gap.route, verdict.best_possible)
            best += f" ({earnings} if {_describe_optimum(gap.exact)})"
    return [
        ("greedy route", "none yet" if verdict.is_untrained else describe_route(verdict.route)),
        ("best possible", best),
        ("optimal moves", learnt if verdict.exact else "no finite answer"),
        _exploring_row(verdict.exploring.epsilon, describe_exploring(verdict)),
    ]


def describe_greedy(verdict: Verdict) -> str:
    """The greedy route, and whether it is as good as any."""
    if verdict.is_untrained:
        return "None yet: it has learnt nothing."
    route = describe_route(verdict.route)
    return f"{route}: optimal" if route == describe_best(verdict.best_possible) else route


def describe_exploring(verdict: Verdict) -> str:
    """While its route fails, the mean is that of wandering until the step limit, which would only puzzle."""
    if not verdict.has_route:
        return "no steady mean until its greedy route arrives"
    return _describe_exploring(verdict.setup.world, verdict.exploring)


def describe_trade_off(trade_off: TradeOff) -> str:
    best = rounded(trade_off.best_mean_return)
    if trade_off.choice == "shortest":
        return f"Along the edge, one random move can make it fall. A safer route's mean return is {best}."
    return f"Its route is longer, but safer when some moves are random. The best mean return at this ε is {best}."


def describe_best(best: BestPossible) -> str:
    if best.total is None:
        return _describe_staying(best.world, best.staying) if best.staying else "no finite answer"
    if best.route:
        return describe_route(best.route)
    if best.is_goal_too_far:
        return f"no route arrives within the limit of {counted(best.max_steps, 'step')}, return {number(best.total)}"
    if best.success is not None:
        return f"arrives {percent(best.success)} of the time"
    if best.world.is_stochastic:
        return f"mean return {number(best.total)}"
    return f"return {number(best.total)}, by keeping away from the goal"


def training_report(verdict: Verdict, policy: Ints, returns: History, steps: int, saved_as: str | None) -> list[Block]:
    rows = [
        ("trained", f"{counted(returns.episodes, 'episode')}, {counted(steps, 'step')}"),
        ("mean return", f"{number(returns.recent_mean or 0)} over the last {counted(len(returns.recent), 'episode')}"),
        *verdict_rows(verdict),
        *_saved_rows(saved_as),
    ]
    policy_map = text_for(verdict.setup.world).policy(policy, verdict.route.path)
    trade_off: list[Block] = ["", Paragraph("", describe_trade_off(verdict.trade_off))] if verdict.trade_off else []
    return [
        " · ".join(setup_phrases(verdict.setup)),
        "",
        *policy_map,
        "",
        Columns(rows),
        *trade_off,
        *_source(verdict.setup),
    ]


def solution_report(setup: Setup, solution: Solution, route: Route, saved_as: str | None) -> list[Block]:
    world, settings = setup
    aim = f"the best policy that explores at ε {number(settings.epsilon, 4)}"
    heading = [*rule_phrases(setup), settings.describe("gamma")]
    heading.append(aim if settings.algorithm.on_policy else "the optimal policy")
    best, staying = best_possible(setup), staying_states(solution)
    start_value = f"{number(solution.values[world.origin], 6)} at {world.label(world.origin)}"
    rows = [
        ("start value", f"{start_value}, with its random moves counted in" if solution.epsilon else start_value),
        ("greedy route", describe_route(route)),
        ("best possible", describe_best(best)),
    ]
    notes = []
    if gap := gap_to_par(solution, settings.max_steps):
        notes += [f"this policy is {_describe_optimum(solution)}", f"the gap is due to {_describe_reasons(gap)}"]
    if staying and staying != best.staying:
        if route.outcome == "loop" and solution.values[world.origin] == 0:
            notes.append("staying put earns 0, and every way to the goal is worth less")
        notes.append(_describe_staying(world, staying))
    rows += [("" if index else "note", note) for index, note in enumerate(notes)]
    exploring = evaluate_epsilon_greedy(world, solution.is_best, settings.epsilon, settings.max_steps)
    rows += [_exploring_row(settings.epsilon, _describe_exploring(world, exploring)), *_saved_rows(saved_as)]
    text = text_for(world)
    maps = [text.values(solution), "", *text.policy(solution.policy, route.path)]
    return [" · ".join(heading), "", *maps, "", Columns(rows), *_source(setup)]


def _describe_optimum(exact: Solution) -> str:
    return f"optimal at γ {number(exact.gamma, 4)}" + (f", ε {number(exact.epsilon, 3)}" if exact.epsilon else "")


def _describe_reasons(gap: Gap) -> str:
    return listed([_REASONS[reason] for reason in gap.reasons])


def _describe_earnings(route: Route, best: BestPossible) -> str:
    """In the same terms as the best possible."""
    if route.total is None or (route.success is None and route.outcome != "goal"):
        return "no arrival"
    if route.success is not None and best.success is not None:
        return percent(route.success)
    return number(route.total)


def _source(setup: Setup) -> list[Block]:
    return ["", Paragraph("", text)] if (text := describe_source(setup)) else []


def _saved_rows(saved_as: str | None) -> list[Row]:
    return [("saved", printable(saved_as))] if saved_as else []


def _exploring_row(epsilon: float, text: str) -> Row:
    return "while exploring", f"at ε {number(epsilon, 3)}, {text}"


def _describe_exploring(world: World, exploring: Exploring) -> str:
    text = f"mean return {rounded(exploring.mean_return)}"
    return f"{text}; falls in {percent(exploring.fall_probability)} of episodes" if world.can_fall else text


def _describe_staying(world: World, states: Sequence[int]) -> str:
    return f"from {listed([world.label(state) for state in states], most=4)} the best policy {text_for(world).stays}"

"""Who leads a race, on which of its three numbers, and why."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from cliff_tui.analysis.verdict import Verdict
from cliff_tui.words import counted, listed, number, rounded


class Standing(NamedTuple):
    name: str
    recent_return: float  # the mean, while exploring and still learning
    recent_steps: float
    verdict: Verdict

    @property
    def greedy_return(self) -> float | None:
        """None if the greedy route is sure not to reach the goal."""
        route = self.verdict.route
        return route.total if route.outcome == "goal" or route.success else None

    @property
    def exploring_return(self) -> float:
        return self.verdict.exploring.mean_return


def summarise(standings: Sequence[Standing]) -> list[str]:
    """Whole sentences, the most needed first."""
    if standings[0].verdict.setup.world.has_constant_return:
        return _by_steps(standings)
    earner, runner_up = sorted(standings, key=lambda each: -each.recent_return)[:2]
    arriving = [each for each in standings if each.greedy_return is not None]
    if not arriving:
        returns = _against(earner, runner_up, lambda each: each.recent_return)
        return ["No greedy route reaches the goal yet.", f"So far {earner.name} has the highest mean return {returns}."]

    on_route = _leaders(arriving, lambda each: each.greedy_return or 0.0)
    leader = max(on_route, key=lambda each: each.exploring_return)
    explorers = _leaders(standings, lambda each: each.exploring_return)
    route = _about_routes(standings, arriving, on_route, explorers[0])
    if len(explorers) == len(standings):
        return [f"{route}.", f"While exploring, their mean return is the same ({rounded(leader.exploring_return)})."]
    explorer = explorers[0]
    rest = [each for each in standings if each not in explorers]
    rival = leader if leader in rest else max(rest, key=lambda each: each.exploring_return)
    averages = _against(explorer, rival, lambda each: each.exploring_return)
    subject = "It also" if on_route == [explorer] else explorer.name if explorer in on_route else f"But {explorer.name}"
    sentences = [f"{route}.", f"{subject} does better while exploring {averages}, {_reason(explorer, rival)}."]
    if earner not in explorers and rounded(earner.recent_return) != rounded(explorer.recent_return):
        sentences.append(
            f"Lately {earner.name} has done better ({rounded(earner.recent_return)}), while still learning."
        )
    return sentences


def _by_steps(standings: Sequence[Standing]) -> list[str]:
    reason = "Every arrival has the same return here, so steps decide."
    first, second = sorted(standings, key=lambda each: each.recent_steps)[:2]
    lately = (
        f"Lately {first.name} has taken the fewest steps {_against(first, second, lambda each: each.recent_steps)}."
    )
    arriving = [each for each in standings if each.greedy_return is not None]
    if not arriving:
        return ["No greedy route arrives yet.", lately, reason]
    leaders = _leaders(arriving, lambda each: -(each.verdict.route.steps or 0))
    steps = counted(leaders[0].verdict.route.steps or 0, "step")
    if len(leaders) < len(standings):
        return [f"The shortest greedy route ({steps}) is {listed([each.name for each in leaders])}'s.", lately, reason]
    all_random = all(each.verdict.exploring.epsilon == 1 for each in standings)
    return [f"All greedy routes take {steps}.", "At ε 1 they wander alike." if all_random else lately, reason]


def _leaders(standings: Sequence[Standing], measure: Callable[[Standing], float]) -> list[Standing]:
    """Numbers that read the same on screen are a tie."""
    top = rounded(max(map(measure, standings)))
    return [each for each in standings if rounded(measure(each)) == top]


def _against(leader: Standing, other: Standing, measure: Callable[[Standing], float]) -> str:
    return f"({rounded(measure(leader))} against {rounded(measure(other))})"


def _about_routes(
    standings: Sequence[Standing], arriving: list[Standing], leaders: list[Standing], named: Standing
) -> str:
    best = rounded(leaders[0].greedy_return or 0.0)
    if len(leaders) == len(standings):
        return f"The greedy routes are equally good ({best})"
    who = f"{listed([each.name for each in leaders])} {'has' if len(leaders) == 1 else 'have'}"
    others = [each.greedy_return or 0.0 for each in arriving if each not in leaders]
    if not others:
        return f"Only {who} a greedy route that arrives ({best})"
    if named in arriving and named not in leaders:
        return f"{who} the better greedy route ({best} against {rounded(named.greedy_return or 0.0)})"
    return f"{who} the best greedy route ({best}; the next has {rounded(max(others))})"


def _reason(leader: Standing, rival: Standing) -> str:
    ours, theirs = leader.verdict.exploring, rival.verdict.exploring
    if rival.greedy_return is None and leader.greedy_return is not None:
        return f"because {rival.name}'s greedy route fails"
    if theirs.fall_probability - ours.fall_probability > 0.01:
        return "because it falls less"
    if ours.epsilon < theirs.epsilon:
        return f"because it explores less (ε {number(ours.epsilon, 3)}, not {number(theirs.epsilon, 3)})"
    if (leader.greedy_return or 0.0) > (rival.greedy_return or 0.0):
        return "because its route has a higher return"
    return "because it recovers better from a random move"

"""What Train's line of narration says."""

from collections import deque

from cliff_tui.analysis.planning import rms_error
from cliff_tui.analysis.verdict import Verdict
from cliff_tui.app.running.rollout import Rollout
from cliff_tui.app.session import Narration
from cliff_tui.app.train.unwinding import Unwinding
from cliff_tui.engine.run import Run
from cliff_tui.engine.step import Step
from cliff_tui.reports.settings import describe_policy
from cliff_tui.reports.steps import describe_choice, describe_move
from cliff_tui.reports.tasks import describe_goal, describe_rewards
from cliff_tui.words import counted, figures, number, one_in, rounded

_NEWS_SECONDS, _TURN_SECONDS = 3.0, 7.0


class Narrator:
    """Watches a run for what is worth announcing, and keeps each piece of news up long enough to be read."""

    def __init__(self) -> None:
        self._news: deque[Narration] = deque()
        self._told: set[str] = set()
        self._news_seconds = self.seconds = 0.0

    def pass_time(self, elapsed: float) -> bool:
        """Says whether the narration has changed."""
        before = self.news, self._turn
        self.seconds += elapsed
        self._news_seconds = self._news_seconds + elapsed if self._news else 0.0
        if self._news_seconds > _NEWS_SECONDS:
            self._news.popleft()
            self._news_seconds = 0.0
        return before != (self.news, self._turn)

    def listen(self, run: Run, verdict: Verdict | None, is_speeding_up: bool) -> None:
        if is_speeding_up and "speed" not in self._told:
            self._tell("speed", Narration("Speeding up.", "Learning takes thousands of steps.", "Space pauses."))
        if run.settings.policy:
            return
        if "arrival" not in self._told and (arrivals := [each.arrived for each in run.recent_endings]).count(True):
            episode = run.episodes - len(arrivals) + arrivals.index(True) + 1
            lead = f"It has reached {describe_goal(run.world)} for the first time,"
            self._tell("arrival", Narration(lead, f"in episode {episode:,}.", "Now it has a route to improve.", "good"))
        if "route" not in self._told and verdict and verdict.is_optimal and verdict.route.outcome == "goal":
            self.forget_news()
            lead = f"It has just found {_best_route(verdict)},"
            self._tell("route", Narration(lead, f"after {counted(run.episodes, 'episode')}.", role="good"))

    def forget_news(self) -> None:
        self._news.clear()
        self._news_seconds = 0.0

    @property
    def news(self) -> Narration | None:
        return self._news[0] if self._news else None

    @property
    def _turn(self) -> int:
        return int(self.seconds / _TURN_SECONDS)

    def standing(self, run: Run, verdict: Verdict | None) -> Narration:
        """How far it has got. A narrow screen has no room for the hint as well, so now and then that goes first."""
        narration = _standing(run, verdict)
        return narration._replace(detail=narration.hint, hint="") if self._turn % 3 == 1 else narration

    def _tell(self, topic: str, narration: Narration) -> None:
        self._told.add(topic)
        self._news.append(narration)


def about_task(run: Run, is_running: bool) -> Narration:
    hint = "It learns by trial and error." if is_running else "Press space to run, or n for one step."
    if policy := run.settings.policy:
        return Narration(
            f"It follows {describe_policy(policy)},",
            "and estimates each cell's value from the rewards that follow.",
            hint,
        )
    return Narration(f"The agent must reach {describe_goal(run.world)}.", describe_rewards(run.world), hint)


def about_step(step: Step) -> Narration:
    transition, world = step.transition, step.setup.world
    role = "bad" if transition.fell else "good" if transition.arrived else "accent"
    hint = "Press n for the next step, or b to go back."
    if transition.terminated or step.truncated:
        hint = f"That episode's return, the sum of its rewards, was {rounded(step.episode_return)}."
    return Narration(describe_move(world, transition), describe_choice(step), hint, role)


def about_unwinding(unwinding: Unwinding, is_running: bool) -> Narration:
    step = unwinding.step
    lead = "The episode was cut short." if step.truncated else "The episode is over."
    detail = f"Its updates run back from the end: {unwinding.n_shown:,} of {unwinding.n_updates:,}."
    hint = "" if is_running or unwinding.is_playing else "Press n for the next, or b to go back."
    return Narration(lead, detail, hint, "bad" if step.truncated else "accent")


def about_rollout(rollout: Rollout) -> Narration:
    if rollout.ending == "goal":
        detail = f"in {counted(rollout.steps, 'step')}, for a return of {rounded(rollout.total)}."
        return Narration("Without random moves it arrives", detail, role="good")
    if rollout.ending:
        what = {"fall": "falls", "loop": "goes round in a loop", "truncated": "runs out of steps"}[rollout.ending]
        return Narration(f"Without random moves it {what}.", hint="Press t to train it more.", role="bad")
    return Narration("This is its greedy policy:", "always the move that looks best, never a random one.")


def _standing(run: Run, verdict: Verdict | None) -> Narration:
    world, epsilon, endings = run.world, run.epsilon, run.recent_endings
    if run.settings.policy:
        detail = f"after {counted(run.episodes, 'episode')}."
        return Narration(
            f"Its values are out by {figures(rms_error(run))} (RMS),", detail, "Press 4 to race TD against Monte Carlo."
        )
    if run.settings.algorithm.keeps_episode and endings and not (endings[-1].arrived or endings[-1].fell):
        return Narration(
            "Its last episode was cut short.",
            "So its returns lack all that would have followed.",
            "Press ] to explore more.",
        )
    if verdict is None or not any(each.arrived for each in endings):
        if verdict and verdict.is_optimal and verdict.route.outcome == "loop":
            return Narration("It has learnt that staying pays more than leaving.", hint="Press ? for why.")
        return Narration(
            f"It is still looking for {describe_goal(world)}.", describe_rewards(world), "Press + to go faster."
        )
    if not verdict.has_route:
        detail = "Its greedy policy does not reach the goal yet."
        return Narration("It is still learning.", detail, "Press t to train many episodes at once.")
    lead = f"It has found {_best_route(verdict)}." if verdict.is_optimal else "It has a route, but not the best."
    if verdict.is_optimal and verdict.best_possible.total is None:
        return Narration(lead, "A longer walk could collect more.", "But γ makes its later rewards count for little.")
    if verdict.trade_off and verdict.trade_off.choice == "safer":
        return Narration("It keeps away from the edge,", "where a random move would be a fall.", "Press 4 to race it.")
    if verdict.exploring.fall_probability > 0.01 and world.is_stochastic:
        return Narration(lead, "It still falls, as moves can slip.", "Press f to run to a fall.")
    if verdict.exploring.fall_probability > 0.01:
        return Narration(
            lead, f"It still falls, as {one_in(epsilon, 'move')} is random.", "Press f to see a fall, or [ for fewer."
        )
    detail = f"It still strays, as {one_in(epsilon, 'move')} is random." if epsilon else "It makes no random moves."
    return Narration(
        lead, detail, "Press g to see it walk without exploring." if epsilon else "Press w for another world."
    )


def _best_route(verdict: Verdict) -> str:
    best = verdict.best_possible.route
    is_shortest = best is not None and verdict.route.steps == best.steps == best.world.steps_to_goal[best.world.origin]
    if is_shortest:
        return "the shortest route"
    is_best = verdict.best_possible.total is not None and not verdict.gap
    return "the best route" if is_best else f"the best route at γ {number(verdict.setup.settings.gamma, 4)}"

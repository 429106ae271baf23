"""How the agent behaves, as measured. What plainly keeps it from learning is a fault, and the rest are notes."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

import numpy as np

from cliff_tui.debugging.judgement import Judgement, Method
from cliff_tui.debugging.pairing import Pairing
from cliff_tui.debugging.reshaping import Reshaping

_ENOUGH_CHOICES, _ENOUGH_EPISODES, _ENOUGH_STEPS = 200, 50, 1000
_DEAD_ALPHA = 1e-4


class Remark(NamedTuple):
    code: str
    is_fault: bool = False
    facts: dict[str, Any] = {}  # noqa: RUF012


class Choices(NamedTuple):
    """Counts over the moves that were chosen where some action looked better than another."""

    total: int = 0
    not_greedy: int = 0
    worst: int = 0
    chance_not_greedy: float = 0  # what each of those would be if every move were random
    chance_worst: float = 0
    epsilon: float = 0  # the sum of the script's own ε over them, or NaN

    @property
    def random_share(self) -> float:
        return min(self.not_greedy / self.chance_not_greedy, 1.0)

    def plus(self, other: "Choices") -> "Choices":
        return Choices._make(one + two for one, two in zip(self, other, strict=True))


class Behaviour:
    def __init__(self) -> None:
        self.choices = self.latest_choices = Choices()
        self.n_steps = self.n_learning_steps = self.n_episodes = self.n_past_the_end = self.n_jumps = 0
        self.has_seen_reward = self.has_changed_table = False
        self._has_moved = self._has_jumped = False  # as `record` was told: within a step, and from one to the next
        self.total_reward = 0.0
        self.alpha_died_at: int | None = None
        self.unsettled = 0.0  # in the latest updates: how far the targets were, as a share of the values
        self._actions: Counter[Hashable] = Counter()
        self._explored: Counter[Hashable] = Counter()  # the times that each was taken though it was not the best
        self._chances: dict[Hashable, float] = defaultdict(float)  # how often that would be, if all were tried evenly
        self._all_actions: list[Hashable] = []
        self._latest_endings: list[bool] = []

    def watch(self, judgement: Judgement) -> None:
        stretch, comparison = judgement.stretch, judgement.comparison
        steps = stretch.steps[: judgement.difference.at + 1] if judgement.difference else stretch.steps
        self.n_steps, self.n_episodes = steps[-1].number, steps[-1].episode
        self.has_changed_table = self.has_changed_table or any(
            new != old and new == new and (old == old or new != 0)
            for changes in stretch.changes
            for site, _, old, new in changes
            if site in stretch.update_sites
        )
        learning = [span for span in stretch.spans if any(stretch.writes[at] for at in span)]
        counted = (
            [stretch.steps[at] for span in learning for at in span] if learning or self.n_learning_steps else steps
        )
        self.has_seen_reward = self.has_seen_reward or any(step.reward for step in counted)
        if stretch.is_recorded:
            going_on = [step for step in steps if not step.terminated]
            self._has_moved = self._has_moved or any(step.state != step.next_state for step in going_on)
            self._has_jumped = self._has_jumped or len({step.state for step in going_on}) > 1
        self.total_reward += sum(step.reward for step in counted)
        self.n_learning_steps += sum(map(len, learning))
        self.n_past_the_end += sum(stretch.steps[at].terminated for span in learning for at in span[:-1])
        self._actions.update(stretch.steps[at].action for span in learning for at in span)
        if (
            judgement.pairing and not stretch.is_recorded
        ):  # an action that the table has no room for, or rules out, is left out on purpose
            has_value = np.isfinite(np.array(stretch.first_values)[stretch.slots[0]]).any(axis=0)
            self._all_actions = [action for action, is_kept in zip(stretch.actions, has_value, strict=True) if is_kept]
        self._latest_endings = (self._latest_endings + [stretch.steps[span[-1]].terminated for span in learning])[-20:]
        if comparison is not None and judgement.pairing and not judgement.difference:
            named = (value for parameters in stretch.parameters for role, _, value in _first_epsilon(parameters))
            self._count_choices(judgement.pairing, list(named))
            is_dead = comparison.alpha < _DEAD_ALPHA
            if not is_dead[-1] or comparison.account.alpha.law in ("1/N", "visits", "state visits", "each pair"):
                self.alpha_died_at = None
            elif self.alpha_died_at is None:
                self.alpha_died_at = stretch.steps[comparison.updates.made_at[is_dead.argmax()]].episode
            error, size = comparison.right.target - comparison.updates.before, abs(comparison.right.target)
            self.unsettled = float(abs(error).sum() / size.sum()) if size.any() else 0.0

    def remarks(self, method: Method | None, route_arrives: bool | None) -> Iterator[Remark]:
        """`route_arrives` is for the greedy route, in a world that we know and that has no slips."""
        seldom_ends = len(self._latest_endings) > 0 and sum(self._latest_endings) < len(self._latest_endings) / 2
        has_failed = route_arrives is False or (route_arrives is None and seldom_ends)
        if self._has_jumped and not self._has_moved and self.n_learning_steps >= _ENOUGH_STEPS:
            yield Remark("never-moves", True)
            return  # nothing else that was measured means anything
        if has_failed and self.total_reward < 0 and method and _pays_for_every_step(method.account.reshaping):
            yield Remark("paid-to-wander", True)
        if self.n_past_the_end > 2:
            yield Remark("steps-past-the-end", True, {"count": self.n_past_the_end})
        if self.n_learning_steps and not self.has_seen_reward:
            yield Remark(
                "no-reward",
                self.n_episodes >= _ENOUGH_EPISODES and not self.has_changed_table,
                {"episodes": self.n_episodes},
            )
        never = [action for action in self._all_actions if not self._actions[action]]
        if never and self.n_learning_steps >= _ENOUGH_STEPS:
            yield Remark(
                "action-never-taken", has_failed or self.choices.not_greedy >= _ENOUGH_CHOICES, {"actions": never}
            )
        unexplored = [
            action for action in self._all_actions if not self._explored[action] and self._chances[action] > 25
        ]
        if unexplored and not never:
            yield Remark("action-never-explored", facts={"actions": unexplored})
        if self.alpha_died_at is not None and method:
            is_fault = has_failed or (self.unsettled > 0.1 and self.alpha_died_at < self.n_episodes / 10)
            yield Remark("alpha-died", is_fault, {"episode": self.alpha_died_at, "alpha": method.last_alpha})
        if method and method.account.gamma == 0 and self.has_changed_table:
            yield Remark("no-future", has_failed)
        if self.choices.total >= 30:
            yield self._about_choices(has_failed)

    def _about_choices(self, has_failed: bool) -> Remark:
        choices, latest = self.choices, self.latest_choices
        facts = {"share": choices.not_greedy / choices.total, "random": choices.random_share}
        facts |= {"latest": latest.random_share if latest.total else choices.random_share}
        if latest.total >= _ENOUGH_CHOICES:
            epsilon, random = latest.epsilon / latest.total, latest.random_share
            facts |= {"epsilon": epsilon, "worst": latest.worst / latest.total}
            if latest.worst > (latest.total + latest.chance_worst) / 2 and has_failed:
                return Remark("chooses-worst", True, facts)
            error = 4 / math.sqrt(latest.total) * 0.6 + 0.01
            is_inverted = 0.005 <= epsilon < 0.4 and abs(random - (1 - epsilon)) < error
            if is_inverted and (has_failed or random < 1 - error / 2):
                return Remark("epsilon-inverted", True, facts)
            if random > epsilon + 0.4 and epsilon >= 0.005:
                return Remark("ignores-its-table", has_failed or self._seldom_ends, facts)
        return Remark("exploring" if choices.not_greedy else "never-explores", False, facts)

    @property
    def _seldom_ends(self) -> bool:
        return sum(self._latest_endings) < len(self._latest_endings) / 2

    def _count_choices(self, pairing: Pairing, epsilons: list[float]) -> None:
        if not pairing.choices:
            return
        states, actions, values = map(np.array, zip(*pairing.choices, strict=True))
        is_allowed, best = values > -np.inf, values.max(axis=1, keepdims=True)
        is_best, is_worst = values == best, values == np.where(is_allowed, values, np.inf).min(axis=1, keepdims=True)
        # A best action that is never taken may be one that the script knows to be illegal.
        rows = np.flatnonzero((is_allowed & ~is_best).any(axis=1) & (is_best & pairing.is_tried[states]).any(axis=1))
        n_allowed = is_allowed[rows].sum(axis=1)
        counted = Choices(
            len(rows),
            int((~is_best[rows, actions[rows]]).sum()),
            int(is_worst[rows, actions[rows]].sum()),
            float((1 - is_best[rows].sum(axis=1) / n_allowed).sum()),
            float((is_worst[rows].sum(axis=1) / n_allowed).sum()),
            len(rows) * (sum(epsilons) / len(epsilons) if epsilons else math.nan),
        )
        self.choices = self.choices.plus(counted)
        is_worse = (is_allowed & ~is_best & pairing.is_tried[states])[rows]
        for index, action in enumerate(pairing.stretch.actions):
            self._explored[action] += int((~is_best[rows, index] & (actions[rows] == index)).sum())
            self._chances[action] += counted.not_greedy * is_worse[:, index].sum() / max(is_worse.sum(), 1)
        is_enough = counted.total >= 5 * _ENOUGH_CHOICES
        self.latest_choices = counted if is_enough else self.latest_choices.plus(counted)


def _pays_for_every_step(reshaping: Reshaping | None) -> bool:
    rewards = list(reshaping.rewards.values()) if reshaping and reshaping.kind != "ending" else []
    return bool(rewards) and min(rewards) >= 0 and sum(reward > 0 for reward in rewards) > len(rewards) / 2


def _first_epsilon(parameters: list[tuple[str, str, float]]) -> list[tuple[str, str, float]]:
    return [each for each in parameters if each[0] == "epsilon"][:1]

"""A step in words, with the rule's own numbers in the formula."""

import re
from collections.abc import Callable

from cliff_tui.algorithms.catalogue import Algorithm
from cliff_tui.engine.step import Step, Update
from cliff_tui.reports.worlds import text_for
from cliff_tui.words import counted, listed, number
from cliff_tui.worlds.moves import Transition
from cliff_tui.worlds.world import World

_CHOICES = {
    "greedy": "It was a greedy move.",
    "exploring": "It was a random move.",
    "forced": "You chose it.",
    "policy": "The policy chose it.",
}


def describe_move(world: World, transition: Transition) -> str:
    move = text_for(world).move(transition)
    return f"{move[0].upper()}{move[1:]}: reward {_shown(transition.reward)}."


def describe_choice(step: Step) -> str:
    return _CHOICES[step.choice]


def formulas(step: Step) -> list[tuple[str, str]]:
    """The target and the new value of the step's first update: each as the rule has it, and then in numbers."""
    (world, settings), update = step.setup, step.updates[0]
    if (
        (worth := world.worth[step.transition.next_state])
        and len(step.window) < 2
        and not settings.algorithm.keeps_episode
    ):
        update = update._replace(reward=update.reward - update.discount * worth, next_value=worth)
    target, new = update_formulas(update, settings.algorithm, len(step.window), step.coin)
    if settings.policy or settings.algorithm.keeps_episode:
        names = {"Q": "V"} if settings.policy else {}
        names |= {"target": "G"} if settings.algorithm.keeps_episode else {}
        return [
            (re.sub("Q|target", lambda match: names.get(match[0], match[0]), rule), numbers)
            for rule, numbers in (target, new)
        ]
    entry = text_for(world).matrix_entry(update.state, update.action)
    if entry and update.alpha == 1 and step.coin is None and len(step.window) < 2:
        room, door = entry
        return [
            (f"Q({room},{door}) = R({room},{door}) + γ·{settings.algorithm.next_value.replace('s′', door)}", target[1])
        ]
    return [target, new]


def update_formulas(
    update: Update, algorithm: Algorithm, n_rewards: int, coin: int | None, shown: Callable[[float], str] | None = None
) -> list[tuple[str, str]]:
    shown = shown or _shown
    own, other = ("Q2", "Q1") if coin == 1 else ("Q1", "Q2")
    next_value = algorithm.next_value.format(own=own, other=other)
    reward, discount = ("Σγ^k·r_k", f"γ^{n_rewards}") if n_rewards > 1 else ("r", "γ")
    q, target = "Q" if coin is None else own, shown(update.target)
    numbers = f"{shown(update.reward)} + {number(update.discount, 4)} × {shown(update.next_value)} = {target}"
    error = f"{target} {'+' if update.old < 0 else '-'} {shown(abs(update.old))}"
    new = f"{shown(update.old)} + {number(update.alpha, 4)} × ({error}) = {shown(update.new)}"
    return [(f"target = {reward} + {discount}·{next_value}", numbers), (f"new {q} = {q} + α·(target - {q})", new)]


def remarks_on(step: Step) -> list[str]:
    """The most needed first, since a small panel drops the last."""
    world, settings = step.setup
    if settings.algorithm.keeps_episode:
        return _remarks_on_monte_carlo(step)
    later, remarks = step.updates[1:], []
    if step.window and step.updates:
        remarks.append(f"{'V' if settings.policy else 'Q'} is for {_pair(step, step.updates[0])}.")
    elif step.window:
        remarks.append(f"No update yet: the window holds {len(step.window)} of {counted(settings.n, 'reward')}.")
    if step.transition.terminated:
        remarks.append(f"Episode over: s′ is worth {number(world.worth[step.transition.next_state])}.")
    elif step.truncated:
        remarks.append("Cut short, but s′ counts.")
    elif step.transition.fell:
        remarks.append("s′ is the start.")
    if step.window and step.updates:
        if later:
            remarks.append(f"{counted(len(later), 'update')} follow.")
        remarks.append(f"Its rewards: {listed([_shown(reward) for _, reward in step.window], most=5)}.")
    elif later:
        largest = max(later, key=lambda update: abs(update.new - update.old))
        remarks.append(f"Then {counted(len(later), 'planned update')}.")
        remarks.append(f"Largest: {_pair(step, largest)}, {_shown(largest.old)} to {_shown(largest.new)}.")
    if step.traces:
        remarks.append(f"Traces share it: {listed([number(each, 2) for _, each in reversed(step.traces)], most=3)}.")
    if step.coin is not None:
        remarks.append(f"The coin chose Q{step.coin + 1}; the grid shows the mean.")
    if step.early_updates:
        remarks.append(f"Your move closed the window on {counted(len(step.early_updates), 'move')}.")
    if step.next_action is not None:
        name = world.moves[step.next_action].name
        remarks.append(f"a′ is {name}." if step.truncated else f"a′ is {name}, and comes next.")
    if step.updates and world.has_directions and not any("s′" in remark for remark in remarks):
        remarks.append("s′ is where it has got to.")
    return remarks


def _remarks_on_monte_carlo(step: Step) -> list[str]:
    if not step.updates:
        return ["No update until the episode ends.", "It only remembers the move and its reward."]
    cut = ["Cut short: G lacks all that would have followed."] if step.truncated else []
    return [*cut, f"This is for {_pair(step, step.updates[0])}.", "G′ is the return from the next move on."]


def _pair(step: Step, update: Update) -> str:
    world, settings = step.setup
    return world.label(update.state) + ("" if settings.policy else f" {world.moves[update.action].name}")


def _shown(value: float) -> str:
    return number(value, 3 if abs(value) < 100 else 2)

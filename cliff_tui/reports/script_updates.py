"""A script's moves, updates and first difference, in words."""

import math
from collections.abc import Callable, Hashable
from pathlib import Path

from cliff_tui.algorithms.catalogue import ALGORITHMS
from cliff_tui.debugging.accounts import Account, Schedule
from cliff_tui.debugging.judgement import CheckedUpdate, Difference, Method
from cliff_tui.debugging.recording import ScriptLine, ScriptStep
from cliff_tui.debugging.scenery import Scenery
from cliff_tui.reports.steps import describe_move, update_formulas
from cliff_tui.words import figures, number, printable

_DECAYS = {
    "1/N": "1/N",
    "visits": "falling with each pair's visits",
    "each pair": "falling with each pair's visits",
    "state visits": "falling with each state's visits",
}
_TRACES = {"one-a-state": "one trace for each state"}
_CAUSES = {
    "integer-table": "The table holds whole numbers, so each update loses its fraction. Make it with floats.",
    "last-update-skipped": "The move that ends an episode is never learnt from. Update before you leave the loop.",
    "update-skipped": "Some moves get no update. Every update that is made is right.",
    "terminal-bootstraps": (
        "A move that ends the episode still adds the next state's value. A terminal state is worth 0."
    ),
    "time-limit-as-ending": (
        "A step limit is taken for an ending, so the next state's value is dropped. Drop it only when the episode "
        "has terminated, not when it is truncated."
    ),
    "argmax-for-max": "The target uses the number of the best next action (argmax) in place of its value (max).",
    "min-for-max": "The target uses the lowest value of the next state in place of the highest.",
    "max-from-zero": "The search for the highest next value starts from 0, so it never finds a negative one.",
    "ending-test-inverted": "The next state's value counts only at an ending. The test is the wrong way round.",
    "reset-ignored": "Each episode begins from an old state. Take the state that reset() returns.",
    "sum-for-max": "The target uses the sum of the next state's values.",
    "same-state": "The target uses the values of the state that was left, s, in place of the next state, s′.",
    "same-action": "The target uses the next state's value for the action just taken, Q(s′,a).",
    "next-action-not-taken": (
        "The action a′ in the target is not the one that is then taken. Choose a′ once, and keep it."
    ),
    "own-table-evaluates": (
        "The table that picks the best next action also says what it is worth. The other table should."
    ),
    "other-table-picks": "The other table picks the best next action. The table that is being updated should.",
    "shared-rows": "Every state has one and the same row, as after [[0] * n] * m. Make each row separately.",
    "whole-row-updated": "Every action of the state is updated, and not only the one that was taken.",
    "other-epsilon": "The script sets {variable} to {held}, but its expectation uses an ε of {used}.",
    "wrong-sign": "Each update moves away from its target: the error has the wrong sign.",
    "old-value-not-subtracted": "α × target is added without taking away the old value: Q + α·target.",
    "old-value-replaced": "The change is stored in place of the old value, and not added to it: = for +=.",
    "old-value-dropped": "The entry becomes α × target, and its old value is lost. Look at the brackets.",
    "reward-left-out": "The target has no reward in it.",
    "next-value-ignored": "The next value is always 0, or is left out. Is it taken from the next state's own row?",
    "updated-twice": "Each update moves as far as two would. Is it made twice?",
    "reward-discounted": "γ multiplies the reward too: γ·(r + next value). Look at the brackets.",
    "old-value-discounted": "γ multiplies the old value too: γ·(next value - Q). Look at the brackets.",
    "alpha-gamma-swapped": "α and γ have changed places.",
    "other-alpha": "The script sets {variable} to {held}, but its updates use an α of {used}.",
    "other-gamma": "The script sets {variable} to {held}, but its updates use a γ of {used}.",
    "other-rule": "Its updates all follow {account}.",
    "traces-kept": "The traces outlive their episode. Set them to 0 when a new one begins.",
    "trace-decay": "The traces are multiplied by {used} at each step, and γλ is {held}.",
    "stale-state": "The script's state stays what it was when the episode began. Is state = next_state missing?",
    "next-state-updated": "The next state's entry is updated. Has the state moved on before the update?",
    "other-action-updated": "The right state is updated, but not for the action that was taken.",
}


def method_phrases(method: Method) -> list[str]:
    """As in "SARSA", "α 0.5", "γ 1"."""
    account = method.account
    phrases = [ALGORITHMS[method.algo].title, _describe_alpha(method), f"γ {number(account.gamma, 4)}"]
    if method.algo == "expected-sarsa":
        phrases.append(f"ε {number(account.epsilon.value, 4)}" if account.epsilon.law == "constant" else "ε changing")
    if method.algo == "n-step-sarsa":
        phrases.append(f"n {method.n}")
    if method.algo == "monte-carlo":
        phrases.append("first visits" if method.visits == "first" else "every visit")
    if method.lambda_ is not None:
        phrases += [f"λ {number(method.lambda_, 4)}", _TRACES.get(method.trace_kind, f"{method.trace_kind} traces")]
    return phrases


def describe_entry(scenery: Scenery | None, state: Hashable, action: Hashable) -> str:
    """As in "(2,5) right" or, in a world that we do not know, "state 29, action 1"."""
    if scenery and (cell := scenery.state(state)) is not None and action in scenery.actions:
        world = scenery.setup.world
        return f"{world.label(cell)} {world.moves[scenery.actions[action]].name}"
    return f"state {label(state)}, action {label(action)}"


def label(value: Hashable) -> str:
    return printable(value)[:40]


def describe_step(scenery: Scenery | None, step: ScriptStep) -> str:
    ending = (
        " That ends the episode." if step.terminated else " The step limit cuts it short." if step.truncated else ""
    )
    if scenery and (transition := scenery.transition(step)):
        move = describe_move(scenery.setup.world, transition)
        return f"From {scenery.setup.world.label(transition.state)}, {move[0].lower()}{move[1:]}{ending}"
    where = f"In state {label(step.state)}, action {label(step.action)} led to state {label(step.next_state)}"
    return f"{where}: reward {number(step.reward, 4)}.{ending}"


def describe_line(line: ScriptLine | None) -> str:
    return f"line {line.number} of {printable(Path(line.file).name)}" if line else "a line that cannot be watched"


def figures_to_tell_apart(update: CheckedUpdate) -> Callable[[float], str]:
    """Enough that the right value and the script's do not look the same, unless they are."""
    expected, got = update.right.new, update.got
    is_same = math.isclose(expected, got, rel_tol=2e-6)
    most = (
        4 if is_same else next((most for most in range(4, 9) if f"{expected:.{most - 1}g}" != f"{got:.{most - 1}g}"), 9)
    )
    return lambda value: f"{value + 0.0:.{max(most, 5 if abs(value) >= 100 else 0)}g}"


def right_formulas(
    update: CheckedUpdate, method: Method, difference: Difference | None = None
) -> list[tuple[str, str]]:
    """Each as the rule has it, and then in numbers."""
    shown, right = figures_to_tell_apart(update), update.right
    coin = update.table if method.algo == "double-q" else None
    target, new = update_formulas(right, ALGORITHMS[method.algo], update.n_rewards, coin, shown)
    if difference and difference.kind == "trace":
        numbers = (
            f"{shown(right.old)} + {number(right.alpha, 4)} × {shown(difference.delta)} × {shown(difference.trace)}"
        )
        return [target, ("new Q = Q + α·δ·trace", f"{numbers} = {shown(right.new)}")]
    return [] if difference and difference.kind == "extra" else [target, new]


def describe_difference(difference: Difference, scenery: Scenery | None, line: ScriptLine | None) -> str:
    """What the script did, in one sentence."""
    update, shown, where = difference.update, figures_to_tell_apart(difference.update), describe_line(line)
    entry = describe_entry(scenery, *difference.entry) if difference.entry else "an entry that is no move's"
    got, expected, where = shown(update.got), shown(update.right.new), f"{where[0].upper()}{where[1:]}"
    instead = describe_entry(scenery, *difference.instead) if difference.instead else "an entry that is no move's"
    return {
        "value": f"{where} wrote {got} for {entry}, which should have become {expected}.",
        "planned": f"{where} wrote {got} for {entry} in planning, which should have become {expected}.",
        "trace": f"{where} left {got} for {entry}, whose trace should have made it {expected}.",
        "skipped": f"{where} wrote nothing for {entry}, which should have gone from {got} to {expected}.",
        "misplaced": f"{where} wrote to {instead} in place of {entry}, which should have become {expected}.",
        "extra": f"{where} changed {entry} from {expected} to {got}, and no update was due there.",
    }[difference.kind]


def describe_cause(difference: Difference) -> str:
    facts = {name: _fact(value) for name, value in difference.cause_facts}
    return _CAUSES[difference.cause].format(**facts) if difference.cause else ""


def _fact(value: object) -> str:
    if isinstance(value, Account):
        alpha = f"α {number(value.alpha.value, 4)}" if value.alpha.law == "constant" else "an α that changes"
        return f"{ALGORITHMS[value.algo].title} with {alpha} and γ {number(value.gamma, 4)}"
    return number(value, 4) if isinstance(value, float) else printable(value).rstrip("′")


def _describe_alpha(method: Method) -> str:
    alpha: Schedule = method.account.alpha
    if alpha.law in _DECAYS:
        return f"α {_DECAYS[alpha.law]}"
    first, last = (
        figures(method.first_alpha, 4 if alpha.law == "constant" else 2),
        figures(method.last_alpha, 4 if alpha.law == "constant" else 2),
    )
    return f"α {last}" if first == last and alpha.law == "constant" else f"α from {first} to {last}"

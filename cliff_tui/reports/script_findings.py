"""What `debug` has found out about a script, a sentence each."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from cliff_tui.algorithms.catalogue import ALGORITHMS
from cliff_tui.debugging.accounts import ONE_STEP
from cliff_tui.debugging.behaviour import Remark
from cliff_tui.debugging.checker import Checker
from cliff_tui.debugging.reshaping import Reshaping
from cliff_tui.reports.script_updates import (
    describe_cause,
    describe_line,
    label,
    method_phrases,
)
from cliff_tui.words import figures, listed, number, percent, printable

_RECORD = "cliff_tui.record(Q, state, action, reward, next_state, terminated)"
_HOLD = "To hold it to a rule, give --algo."
_SENTENCES = {
    "script-failed": "The script failed{failure}",
    "reads-input": (
        "The script asked for input{line}, and has no keyboard here. Pipe the answers in with --report, or give "
        "them as arguments."
    ),
    "script-exited": "The script ended with status {status}.",
    "stalled": (
        "The script took no step for {patience} seconds, and was stopped{line}. If it needs longer, give --patience."
    ),
    "endless-episode": (
        "One episode had gone on for {steps} steps, so the script was stopped{line}. Give each episode a step limit."
    ),
    "interrupted": "You stopped the script. This is what it had done by then.",
    "no-environment": (
        "The script took no step in a Gymnasium or Gym environment, unless in another process. If it has an "
        f"environment of its own, add this line after its update: {_RECORD}"
    ),
    "no-steps": "The script reset its environment, but never took a step.",
    "empty-episodes": (
        "The environment was reset {resets} times, but only {episodes} of those episodes took a step. Is done still "
        "true from the episode before?"
    ),
    "plots-not-shown": "Plots are not shown under debug. Any that the script saves are saved.",
    "no-table": (
        "No table of action values was seen to change between steps. State values, planning without steps and a "
        "network's weights are not checked."
    ),
    "table-never-changes": (
        "{table} never changed, though there were rewards to learn from. Is the update stored in it?"
    ),
    "table-reset": (
        "{table} was made afresh {runs} times, about once an episode, so what it learns is lost. Make it once, "
        "before the loop."
    ),
    "several-tables": "{table} was checked. The script also writes to {others}; name another with --table.",
    "several-runs": "The script trained {runs} tables, and each was checked: {methods}.",
    "unknown-indexing": (
        f"{{table}} is not indexed by the environment's states and actions in a way that could be followed. Add this "
        f"line after the update, with the state as the table has it: {_RECORD}"
    ),
    "environments-take-turns": ("Several environments or threads take turns, and their updates cannot be told apart."),
    "learns-at-episode-end": f"{{table}} is updated when an episode ends, but not as Monte Carlo does it. {_HOLD}",
    "no-rule-fits": f"The updates of {{table}} are not near any rule that cliff-tui has. {_HOLD}",
    "named-relative": (
        f"The script speaks of {{relative}}, which cliff-tui does not have, so its updates are not judged. {_HOLD}"
    ),
    "other-traces": (
        f"The script keeps traces for a rule other than SARSA, such as Q(λ), which cliff-tui does not have. {_HOLD}"
    ),
    "other-average": (
        "Each target uses a next value that could be some policy's, but not one that cliff-tui has. That may be "
        f"meant. {_HOLD}"
    ),
    "other-step-sizes": (
        f"Each update moves towards its target, but by a step size that follows no pattern. That may be meant. {_HOLD}"
    ),
    "n-step-q-learning": "The updates follow n-step Q-learning, which cliff-tui does not have.",
    "replays": (f"It updates moves from its memory, and not each one as it is made, as in experience replay. {_HOLD}"),
    "not-followed": (
        "cliff-tui could not follow the script any further, and stopped it. The fault is cliff-tui's: {error}"
    ),
    "costs": "The table holds costs, and its updates are Q-learning's with the signs turned round.",
    "reshaped-rewards": "It learns from rewards of its own making: {reshaping}.",
    "steps-past-the-end": (
        "The script took {count} steps after an episode had ended, without a reset, and learnt from them."
    ),
    "no-reward": ("The environment paid no reward in {episodes} episodes. Does the agent explore enough to find one?"),
    "action-never-taken": "It never took {actions} while it learnt. Can its random choice give every action?",
    "action-never-explored": "Its random moves never include {actions}. Is the upper bound one too low?",
    "alpha-died": (
        "α fell below 0.0001 in episode {episode}, and ended at {alpha}. Next to nothing is learnt from there on."
    ),
    "no-future": (
        "Its updates pass no value back from one state to the one before, as if γ were 0. If you set another γ, the "
        "next value is always 0: look at how it is read from the table."
    ),
    "never-moves": (
        "Every step that it recorded has the same state and next state. Has the state moved on before the update?"
    ),
    "paid-to-wander": (
        "The environment charges for steps, but the updates pay for them, and the agent has not learnt to arrive. "
        "Is the number in the target really the reward?"
    ),
    "chooses-worst": "{worst} of its latest moves had the lowest value in their state. Does it take argmin for argmax?",
    "epsilon-inverted": (
        "Its ε is {epsilon}, but {latest} of its moves are random. Is the test the wrong way round? It should "
        "explore when random() < ε."
    ),
    "ignores-its-table": (
        "Its ε is {epsilon}, but it chooses as if {latest} of its moves were random. Look at its test against ε, "
        "and at which state's row it chooses from."
    ),
    "exploring": (
        "It explores: {share} of its moves were not greedy. "
        "That is like choosing at random {random} of the time{lately}."
    ),
    "never-explores": "Every move was a greedy one: it never explored.",
    "other-name": (
        "The script speaks of {named}, but its updates are those of {algo}. To hold it to {named}, give --algo {flag}."
    ),
    "rule-not-told": (
        "Its updates do not show which rule it means. The formula shown is {algo}'s; for {named}'s, give --algo {flag}."
    ),
    "one-table": "Only one table is ever updated, and Double Q needs two.",
    "world-does-not-fit": (
        "Its moves do not fit {world}, so that world is not drawn. The updates are checked all the same."
    ),
}


class ScriptFinding(NamedTuple):
    code: str
    message: str
    fault: bool


def findings_of(checker: Checker) -> list[ScriptFinding]:
    diagnosis, difference = checker.diagnosis, checker.diagnosis.difference
    remarks = sorted([*diagnosis.remarks(), *_about_the_request(checker)], key=lambda remark: not remark.is_fault)
    found = [ScriptFinding(each.code, _sentence(each, checker), each.is_fault) for each in remarks]
    if difference and difference.cause:
        found.insert(0, ScriptFinding(difference.cause, describe_cause(difference), True))
    return found


def _about_the_request(checker: Checker) -> Iterator[Remark]:
    request, diagnosis, method = checker.request, checker.diagnosis, checker.diagnosis.method
    if request.world and diagnosis.behaviour.n_steps and not diagnosis.scenery:
        yield Remark("world-does-not-fit", facts={"world": request.world.name})
    if diagnosis.difference and method and method.alike:
        rules = {"algo": ALGORITHMS[method.algo].title, "named": ALGORITHMS[method.alike[0]].title}
        yield Remark("rule-not-told", facts=rules | {"flag": method.alike[0]})
    if diagnosis.verdict != "agrees" or not method or not diagnosis.latest:
        return
    if request.algo == "double-q" and len(diagnosis.latest.stretch.slots) == 1:
        yield Remark("one-table", True)
    followed = {algo for each in diagnosis.methods for algo in (each.algo, *each.alike)}
    if not request.algo and len(checker.spoken_of) == 1 and followed <= {*ONE_STEP} - {*checker.spoken_of}:
        named, algo = ALGORITHMS[checker.spoken_of[0]].title, ALGORITHMS[method.algo].title
        yield Remark("other-name", facts={"named": named, "algo": algo, "flag": checker.spoken_of[0]})


def _sentence(remark: Remark, checker: Checker) -> str:
    facts: dict[str, Any] = {
        name: f"{value:,}" if isinstance(value, int) else value for name, value in remark.facts.items()
    }
    facts |= {name: percent(remark.facts[name]) for name in ("share", "random", "latest", "worst") if name in facts}
    facts |= {name: figures(facts[name]) for name in ("epsilon", "alpha") if name in facts}
    facts["patience"] = number(checker.request.patience or 0)
    if failure := facts.get("failure"):
        where = f" at {describe_line(failure.line)}" if failure.line else ""
        facts["line"], facts["failure"] = (
            failure.line,
            f"{where}: {failure.exception}: {failure.message}".rstrip(": .") + ".",
        )
        if failure.exception == "ModuleNotFoundError":
            facts["failure"] += f" It ran in {checker.request.python}; name another Python with --python."
    facts["line"] = f" at {describe_line(facts['line'])}" if facts.get("line") else ""
    has_changed = abs(remark.facts.get("latest", 0) - remark.facts.get("random", 0)) > 0.05
    facts["lately"] = f", and {facts.get('latest')} towards the end" if has_changed else ""
    facts["others"] = listed(facts.get("others", []))
    facts["actions"] = listed([_action(checker, each) for each in facts.get("actions", [])], "or")
    facts["methods"] = "; ".join(", ".join(method_phrases(each)) for each in facts.get("methods", []))
    facts["reshaping"] = _describe_reshaping(facts["reshaping"]) if "reshaping" in facts else ""
    facts["table"] = facts.get("table") or "The table"
    return printable(_SENTENCES[remark.code].format(**facts))


def _action(checker: Checker, action: Any) -> str:
    scenery = checker.diagnosis.scenery
    name = (
        f" ({scenery.setup.world.moves[scenery.actions[action]].name})" if scenery and action in scenery.actions else ""
    )
    return f"action {label(action)}{name}"


def _describe_reshaping(reshaping: Reshaping) -> str:
    if reshaping.kind != "ending":
        values = reshaping.rewards.values()
        return f"one for each {reshaping.kind}, from {figures(min(values))} to {figures(max(values))}"
    changes = [
        f"{figures(used, 5)} in place of {number(float(str(given)), 4)}"
        + (" when the episode ends" if terminated else " at the step limit" if truncated else "")
        for (given, terminated, truncated), used in sorted(reshaping.rewards.items(), key=str)
        if not truncated or reshaping.rewards.get((given, False, False)) != used
    ]
    return listed(changes, most=6)

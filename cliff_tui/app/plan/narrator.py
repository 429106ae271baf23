"""What Plan says at the top of the screen."""

from cliff_tui.app.plan.stepper import Stepper
from cliff_tui.app.session import Narration
from cliff_tui.reports.settings import describe_policy
from cliff_tui.words import counted, figures, number

_OPENINGS = {
    "value-iteration": "Each cell takes the value of its best move.",
    "policy-evaluation": "Each cell takes the mean value of the moves that {policy} makes.",
    "policy-iteration": "It evaluates {policy}, makes it greedy, and does that again.",
}


def narrate(stepper: Stepper, knows_exact: bool, is_running: bool, is_stepping: bool) -> Narration:
    planner, (sweep, sweep_number, round, _), noun = (
        stepper.planner,
        stepper.current,
        stepper.planner.world.definition.STATE_NOUN,
    )
    hint = "" if is_running else f"Press n for one {noun}, enter for a sweep, or space to run."
    if stepper.is_finished:
        return _about_the_end(stepper)
    if sweep.phase == "improvement":
        return _about_improvement(stepper, hint)
    if is_stepping and (state := stepper.last_state) is not None:
        old, new = number(sweep.before[state], 4), number(sweep.V[state], 4)
        change = f"stays {new}" if old == new else f"goes from {old} to {new}"
        return Narration(f"Sweep {sweep_number:,}: {planner.world.label(state)} {change}.", hint=hint)
    if not stepper.n_sweeps:
        opening = _OPENINGS[planner.method].format(policy=describe_policy(planner.policy_name)).replace("cell", noun)
        return Narration(opening, "All values begin at 0, and the rules are known.", hint)
    after = f"After {counted(stepper.n_sweeps, 'sweep')}"
    if planner.method == "policy-iteration":
        return Narration(
            f"Round {round}: evaluating the policy.", "Its arrows stay as they are until the values settle.", hint
        )
    if knows_exact and planner.is_exact(stepper.values):
        return Narration(
            f"{after} the values are exact.", "It cannot know that until a sweep changes nothing.", hint, "good"
        )
    if knows_exact and planner.is_optimal(planner.best_actions(stepper.values)):
        subject = "the policy" if planner.method == "value-iteration" else "acting greedily on these values"
        return Narration(f"{after} {subject} is optimal,", "though the values are still changing.", hint, "good")
    change = figures(stepper.changes[stepper.n_sweeps - 1])
    return Narration(f"{after} the values are still changing,", f"by up to {change} in the last.", hint)


def _about_improvement(stepper: Stepper, hint: str) -> Narration:
    round, n_changed = stepper.current.round, len(stepper.states_with_new_moves)
    noun = stepper.planner.world.definition.STATE_NOUN
    if stepper.is_sweep_done and not n_changed:
        return Narration(
            f"Round {round}: no arrow changes.", "It evaluates a little further, to be sure.", hint, "good"
        )
    detail = f"Each {noun} takes its best move; the arrows have changed in {counted(n_changed, noun)}."
    return Narration(f"Round {round}: improving the policy.", detail, hint)


def _about_the_end(stepper: Stepper) -> Narration:
    planner, sweeps = stepper.planner, counted(stepper.n_sweeps, "sweep")
    hint = "Press [ or ] for another γ, or m for another method."
    if planner.method == "policy-iteration":
        return Narration(
            "The policy is stable, and so optimal,",
            f"after {counted(stepper.current.round, 'round')} and {sweeps}.",
            hint,
            "good",
        )
    what = "changed nothing" if not stepper.changes[-1] else "changed next to nothing"
    whose = "optimal" if planner.method == "value-iteration" else f"those of {describe_policy(planner.policy_name)}"
    return Narration(f"Sweep {stepper.n_sweeps:,} {what}.", f"The values are {whose}.", hint, "good")

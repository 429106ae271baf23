"""What Play's line of narration says."""

from cliff_tui.analysis.par import Par, is_scored_by_steps
from cliff_tui.analysis.route import falls_short
from cliff_tui.app.running.rollout import Rollout
from cliff_tui.app.session import Narration
from cliff_tui.reports.steps import describe_move
from cliff_tui.reports.tasks import describe_goal, describe_rewards
from cliff_tui.words import counted, rounded

_AGAIN = "Press r for the next round."


def narrate_round(rollout: Rollout, par: Par | None, is_new_record: bool) -> Narration:
    world, last, total = rollout.world, rollout.last, rounded(rollout.total)
    if last is None:
        how = "Move with the arrow keys." if world.has_directions else "The arrows pick a door, and enter takes it."
        if par and par.is_goal_too_far:
            return Narration("No route reaches the goal within the step limit.", how)
        aim = " in as few steps as you can" if is_scored_by_steps(world) else ""
        return Narration(f"You are the agent: reach {describe_goal(world)}{aim}.", f"{how} {describe_rewards(world)}")
    if rollout.ending == "goal":
        detail = " ".join(filter(None, ["A new best!" if is_new_record else "", _against_the_best(rollout, par)]))
        return Narration(
            f"You arrived in {counted(rollout.steps, 'step')}, for a return of {total}.", detail, _AGAIN, "good"
        )
    if rollout.ending:
        why = "You fell, and that ends the round" if rollout.ending == "fall" else "The step limit ends the round"
        return Narration(f"{why} with a return of {total}.", _AGAIN, describe_move(world, last), "bad")
    if last.fell:
        return Narration(
            f"You fell! Reward {rounded(last.reward)}.", "You are back at the start, and the round goes on.", role="bad"
        )
    return Narration(describe_move(world, last))


def _against_the_best(rollout: Rollout, par: Par | None) -> str:
    """Where moves slip, one round is partly luck and says nothing against an average."""
    if par is None or rollout.world.is_stochastic:
        return ""
    if par.total is None:
        return "A cycle pays here, so a longer walk can always do better."
    if not is_scored_by_steps(rollout.world) and falls_short(rollout.total, par.total):
        return f"The best possible is {rounded(par.total)}{'' if par.steps else ', by keeping away from the goal'}."
    if par.steps and par.steps < rollout.steps:
        return f"It can be done in {counted(par.steps, 'step')}."
    return "Nobody can do better."

"""What a world asks of whoever is in it, and what it pays."""

from cliff_tui.analysis.rewards import rewards_of
from cliff_tui.words import listed, number
from cliff_tui.worlds.world import World

_MOST_REWARDS = 3


def describe_goal(world: World) -> str:
    return "the flag" if world.has_directions else world.label(int(world.goal.argmax()))


def describe_rewards(world: World) -> str:
    """As in "Each step costs 1, and a fall costs 100."."""
    rewards = [reward for reward in rewards_of(world)[0] if reward.kind != "tile"]
    step = next((reward.amount for reward in rewards if reward.kind == "step"), 0.0)
    names = {"step": "each step", "goal": "arriving", "fall": "a fall"}
    parts = [
        f"{names[reward.kind]} {'pays' if reward.amount > 0 else 'costs'} {number(abs(reward.amount))}"
        for reward in rewards
        if reward.amount
        and (reward.kind == "step" or reward.amount != step)
        and (world.has_directions or reward.kind == "goal")
    ]
    if not parts or len(parts) > _MOST_REWARDS or len({reward.kind for reward in rewards}) < len(rewards):
        return "The Rewards view shows what each tile pays." if world.has_directions else "Matrix R has the rewards."
    text = (
        f"only {parts[0]}"
        if len(parts) == 1 and not step and len(rewards_of(world)[0]) == len(rewards)
        else listed(parts)
    )
    return f"{text[0].upper()}{text[1:]}."

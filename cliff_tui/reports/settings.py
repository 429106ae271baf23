"""The settings in force, a phrase each."""

from collections.abc import Sequence

from cliff_tui.settings.combinations import differences
from cliff_tui.settings.settings import DEFAULTS, SPECS, UNREAD_IN_PREDICTION, Settings, is_read_by, names_in
from cliff_tui.settings.setup import Setup
from cliff_tui.words import number, printable
from cliff_tui.worlds.grid import Grid
from cliff_tui.worlds.policies import RANDOM, NamedPolicy

FALL_RULES = {"restart": "a fall restarts", "end": "a fall ends it"}


def rule_phrases(setup: Setup) -> list[str]:
    world, settings = setup
    phrases = [world.definition.title]
    if world.can_fall:
        phrases.append(FALL_RULES[settings.fall])
    if settings.slip:
        phrases.append(f"slip {number(settings.slip)}")
    if settings.start != "fixed":
        phrases.append(settings.describe("start"))
    if isinstance(world.definition, Grid) and world.definition.gusts and any(world.definition.wind):
        phrases.append("gusts")
    if world.late_reward is not None:
        phrases.append("paid on leaving")
    return phrases + [
        settings.describe(name) for name in SPECS if name.endswith("_reward") and settings[name] is not None
    ]


def describe_policy(policy: str) -> str:
    if isinstance(policy, NamedPolicy) and policy.is_greedy:
        return f"the greedy policy of {printable(policy)}"
    return "the random policy" if policy == RANDOM else f"the policy {printable(policy)}"


def setup_phrases(setup: Setup) -> list[str]:
    """The rules, then the algorithm, its main parameters and any unusual ones."""
    settings = setup.settings
    always = ("algo", "alpha", "gamma", "epsilon", "seed", settings.algorithm.parameter)
    unread = (*UNREAD_IN_PREDICTION, "episodes") if settings.policy else ("episodes",)
    return [
        *rule_phrases(setup),
        *([describe_policy(settings.policy)] if settings.policy else []),
        *(
            settings.describe(name)
            for name in (*names_in("learner"), "max_steps")
            if name not in unread
            if name in always or (settings[name] != DEFAULTS[name] and is_read_by(name, settings.algorithm))
        ),
    ]


def shared_phrases(setups: Sequence[Setup]) -> list[str]:
    first, *others = map(setup_phrases, setups)
    return [phrase for phrase in first if all(phrase in other for other in others)]


def learner_names(all_settings: Sequence[Settings], ignoring: str = "") -> list[str]:
    """Each one's algorithm, and whatever else tells it from the others."""
    varied = [name for name in differences(all_settings) if name not in ("algo", ignoring)]
    names = []
    for settings in all_settings:
        own = ", ".join(settings.describe(name) for name in varied if is_read_by(name, settings.algorithm))
        names.append(f"{settings.algorithm.title} ({own})" if own else settings.algorithm.title)
    return names

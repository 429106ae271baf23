"""What the presets and `rooms-bonus` reproduce, and why their numbers differ from the source's."""

from cliff_tui.settings.settings import PRESETS
from cliff_tui.settings.setup import Setup

_PRESETS = {
    "tutorial": "This is the blog tutorial that writes q_table.npy. A fall ends its episode and it starts anywhere "
    "in column 0, so its returns differ from the book's: the best are -12 to -14.",
    "textbook": "This is Sutton and Barto's Example 6.6. The curves in the book are smoothed, so one run here looks "
    "far noisier; the mean of many comes close.",
}
_ROOMS_BONUS = (
    "This is a C++ tutorial's house. Room 2 pays for staying, so it never leaves. The tutorial's own "
    "Q differs, as its max has a bug."
)


def describe_source(setup: Setup) -> str:
    """Empty unless the settings reproduce something. The first sentence says what, and the rest why they differ."""
    world, settings = setup
    if settings.world == "rooms-bonus":
        return _ROOMS_BONUS if settings.gamma == world.definition.settings.get("gamma") else ""
    if settings.preset is None or (settings.world, world.name, settings.slip) != ("cliff", "cliff", 0):
        return ""
    is_unchanged = all(
        settings[name] == value for name, value in PRESETS[settings.preset].items() if name != "episodes"
    )
    return _PRESETS[settings.preset] if is_unchanged else ""

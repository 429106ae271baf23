"""What the presets and `rooms-bonus` reproduce, and why their numbers differ from the source's."""

from cliff_tui.settings.setup import Setup

_PRESETS = {
    "tutorial": "This is the well-known blog program. A fall ends its episode and it starts anywhere in column 0, so "
    "its returns differ from the book's: the best are -12 to -14.",
    "textbook": "This is Sutton and Barto's Example 6.6. The curves in the book are smoothed, so one run here looks "
    "far noisier; the mean of many comes close.",
}
_ROOMS_BONUS = (
    "This is a C++ tutorial's house. Room 2 pays for staying, so it never leaves. The tutorial's own "
    "Q differs, as its max has a bug."
)


def describe_source(setup: Setup) -> str:
    """Empty unless the settings reproduce something. The first sentence says what, and the rest why they differ."""
    settings = setup.settings
    if settings.world == "rooms-bonus":
        return _ROOMS_BONUS
    return _PRESETS.get(settings.preset or "", "") if settings.world == "cliff" else ""

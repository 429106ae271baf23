from cliff_tui.settings import setup
from cliff_tui.settings.settings import Overrides


def set_up(flags, definition=None):
    """The world and settings that these flags give."""
    return setup.set_up(Overrides(flags), definition)

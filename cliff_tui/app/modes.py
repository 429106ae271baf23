"""The one list of modes. The tabs, the number keys and the screens all follow from it."""

import importlib
from typing import Any

# Each is a package beside this file, with its screen in `screen.py`: `train` has `TrainScreen`.
MODES = ("train", "play", "watch", "race", "plan")
# `debug` is such a package too, but has the app to itself, since there is nothing to show in it without a script.


def screen_class(mode: str) -> Any:
    """Imported when it is first shown, so that the first frame waits for only one."""
    return getattr(importlib.import_module(f"cliff_tui.app.{mode}.screen"), f"{mode.title()}Screen")

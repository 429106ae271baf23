"""Train, solve, check and compare tabular reinforcement learners on the cliff walk and other small worlds.

>>> import cliff_tui
>>> cliff_tui.solve("cliff", gamma=1).route.total
-13.0

Keywords are the commands' flags with underscores. Printing a result gives what its command prints, and bad input raises
`CliffError`. `cliff_tui.gym` offers every world as a Gymnasium environment.
"""

import importlib
from typing import TYPE_CHECKING

__version__ = "0.3.0"

if TYPE_CHECKING:
    from cliff_tui.api.checking import CheckResult, CheckResults, check, check_all
    from cliff_tui.api.comparing import CompareResult, CompareResults, compare
    from cliff_tui.api.planning import plan
    from cliff_tui.api.solving import SolveResult, solve
    from cliff_tui.api.training import TrainResult, train
    from cliff_tui.api.watching import watch
    from cliff_tui.api.worlds import LoadedWorld, load_world
    from cliff_tui.errors import CliffError

__all__ = [
    "CheckResult",
    "CheckResults",
    "CliffError",
    "CompareResult",
    "CompareResults",
    "LoadedWorld",
    "SolveResult",
    "TrainResult",
    "check",
    "check_all",
    "compare",
    "load_world",
    "plan",
    "record",
    "solve",
    "train",
    "watch",
]


def record(Q: object, state: object, action: object, reward: float, next_state: object, terminated: bool) -> None:
    """Tell `cliff-tui debug` of a step in an environment of your own. Call it after each update.

    Outside `debug` it does nothing.
    """


# Each name is imported when it is first used, so that no command or program pays for what it does not call.
_NAMES_BY_MODULE = {
    "api.checking": ("CheckResult", "CheckResults", "check", "check_all"),
    "api.comparing": ("CompareResult", "CompareResults", "compare"),
    "api.planning": ("plan",),
    "api.solving": ("SolveResult", "solve"),
    "api.training": ("TrainResult", "train"),
    "api.watching": ("watch",),
    "api.worlds": ("LoadedWorld", "load_world"),
    "errors": ("CliffError",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _NAMES_BY_MODULE.items():
            if name in names:
                return getattr(importlib.import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

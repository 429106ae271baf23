"""All that the app remembers, apart from any screen."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from cliff_tui.arrays import Floats
from cliff_tui.settings.setup import Setup
from cliff_tui.worlds.world import World

T = TypeVar("T")


class Session:
    def __init__(
        self,
        setup: Setup,
        table: Floats | None = None,
        ascii: bool = False,
        is_paused: bool = False,
        is_dark: bool = True,
    ) -> None:
        self.first_setup, self.first_table, self.ascii = setup, table, ascii
        self.opens_paused, self.opens_dark = is_paused, is_dark
        self.is_zoomed = False  # the board is shown alone
        self._states: dict[object, Any] = {}

    def state(self, kind: Callable[["Session"], T]) -> T:
        """The session's one object of this class, which is made when it is first asked for."""
        if kind not in self._states:
            self._states[kind] = kind(self)
        return self._states[kind]

    def has(self, kind: Callable[["Session"], object]) -> bool:
        return kind in self._states


class Narration(NamedTuple):
    """One line for the top of the screen. The later parts are left out where there is no room."""

    lead: str  # what the task is, or what has just happened
    detail: str = ""
    hint: str = ""  # what to try next
    role: str = "accent"  # the lead's


class ModeState(ABC):
    """What a mode's screen runs and its panels draw. It knows nothing of Textual."""

    @property
    @abstractmethod
    def world(self) -> World: ...

    @abstractmethod
    def phrases(self) -> list[str]:
        """The settings to show in the top bar."""

    @abstractmethod
    def narration(self) -> Narration: ...

    @property
    def about(self) -> str:
        """What its settings reproduce, if anything, and why their numbers differ from the source's."""
        return ""

    @abstractmethod
    def update(self) -> None:
        """Called before the panels are drawn, to follow other modes and start any analysis. Drawing only reads."""

    @property
    @abstractmethod
    def is_busy(self) -> bool:
        """Whether time passing changes anything. While it does not, no timer runs."""

    @property
    def is_running(self) -> bool:
        """Whether space would pause."""
        return False

    @property
    def is_watchable(self) -> bool:
        """Whether it goes slowly enough for single steps to be followed."""
        return True

    def take_notice(self) -> str:
        """Something that the user must be told once, and that no key of theirs asked for."""
        return ""

    def tick(self, elapsed: float) -> bool:
        """Let time pass, and say whether there may be anything new to draw."""
        return True

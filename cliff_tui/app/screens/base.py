"""What every mode's screen shares: the frame timer, the bars, and the layout for the terminal's size."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, ClassVar, cast

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import Screen
from textual.widget import Widget

from cliff_tui.app.scene import Scene, View
from cliff_tui.app.screens.keys import FAMILIES, RUN, Key
from cliff_tui.app.session import Session
from cliff_tui.app.widgets.bars import Hint, KeyBar, TopBar
from cliff_tui.app.widgets.canvas import Canvas
from cliff_tui.errors import CliffError
from cliff_tui.learning.step import Move

if TYPE_CHECKING:
    from cliff_tui.app.app import CliffApp

FRAME = 1 / 32
SMALLEST = 80, 24
_PANELS_EVERY = 0.1
_LONGEST_TICK = 0.25  # after a stall, carry on rather than catch up
_RIPPLE_FRAMES, _RIPPLE_REACH = 3, 4


class ModeScreen(Screen[None], inherit_bindings=False):
    MODE: ClassVar[str]
    KEYS: ClassVar[Sequence[Key]]
    VIEWS: ClassVar[Sequence[View]] = tuple(View)
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self.door: int | None = None
        self.view = View.VALUES
        self._ticked_at = self._panels_at = 0.0
        self._is_ticking = self._is_redraw_due = self._are_panels_stale = False
        self._splash: tuple[Move | None, int] = None, 0  # the last event, and the frames since
        self._fit(*self.app.size)

    # What a mode fills in.

    def compose_stage(self) -> Iterable[Widget]:
        raise NotImplementedError

    @property
    def is_busy(self) -> bool:
        """Whether time passing changes anything. While it does not, no timer runs."""
        raise NotImplementedError

    @property
    def is_running_on(self) -> bool:
        """Whether space would pause rather than run."""
        return False

    def tick(self, elapsed: float) -> bool:
        """Let time pass, and say whether there may be anything new to draw."""
        return True

    def phrases(self) -> list[str]:
        raise NotImplementedError

    def draw_boards(self) -> None:
        raise NotImplementedError

    def draw_panels(self) -> None:
        raise NotImplementedError

    # What they get.

    @property
    def cliff_app(self) -> "CliffApp":
        return cast("CliffApp", self.app)

    @property
    def session(self) -> Session:
        return self.cliff_app.session

    def panel(self, id: str) -> Canvas:
        return self.query_one(f"#{id}", Canvas)

    def usable_keys(self) -> list[Key]:
        return [key for key in self.KEYS if self.check_action(key.verb, ())]

    @contextmanager
    def acting(self) -> Iterator[None]:
        """Around anything that the user does: a refusal is shown, and the screen is brought up to date."""
        try:
            yield
        except CliffError as error:
            self.cliff_app.say(str(error), is_error=True)
        self.redraw()

    def rippling(self, scene: Scene) -> Scene:
        """The scene, with a splash spreading from a fall or an arrival that has just happened."""
        if scene.event is not self._splash[0]:
            self._splash = scene.event, 0
        ripple = 1 + self._splash[1] // _RIPPLE_FRAMES
        return replace(scene, ripple=ripple) if scene.event and ripple <= _RIPPLE_REACH else scene

    def redraw(self) -> None:
        if self.is_mounted and self.is_attached and self.query_one("#stage").size and not self.has_class("small"):
            self._draw(with_panels=True)

    # The machinery.

    def compose(self) -> ComposeResult:
        yield TopBar("top-bar")
        with Vertical(id="stage"):
            yield from self.compose_stage()
        yield Canvas("small", classes="")
        yield KeyBar("key-bar")

    def on_mount(self) -> None:
        self._frames = self.set_interval(FRAME, self._frame, pause=True)

    def on_resize(self, event: events.Resize) -> None:
        self._fit(*event.size)

    def on_screen_resume(self) -> None:
        self._fit(*self.app.size)
        self.redraw()

    def on_canvas_resized(self) -> None:
        if not self._is_redraw_due:
            self._is_redraw_due = True
            self.call_later(self._redraw_resized)

    def action_view(self) -> None:
        with self.acting():
            self.view = self.VIEWS[(self.VIEWS.index(self.view) + 1) % len(self.VIEWS)]

    def action_help(self) -> None:
        from cliff_tui.app.dialogs.help import Help

        self.app.push_screen(Help(type(self).__name__.removesuffix("Screen"), self.session, self.usable_keys()))

    def action_theme(self) -> None:
        self.cliff_app.action_switch_theme()
        self.redraw()

    def _redraw_resized(self) -> None:
        self._is_redraw_due = False
        self.redraw()
        if self.has_class("small") and self.is_attached:
            notice = self.panel("small")
            text = "This terminal is {}×{}. cliff-tui needs {}×{}: enlarge it, or press q.".format(
                *self.app.size, *SMALLEST
            )
            notice.show(notice.pen.notice(text))

    def _fit(self, width: int, height: int) -> None:
        self.set_class(width < SMALLEST[0] or height < SMALLEST[1], "small")
        self.set_class(height >= 32, "tall")
        self.set_class(width >= 110 and height >= 32, "wide")
        self.set_class(width >= 170 and height >= 45, "huge")

    def _frame(self) -> None:
        if not self.is_active or self.has_class("small"):
            self._keep_ticking(False)
            return
        now = time.monotonic()
        elapsed, self._ticked_at = min(now - self._ticked_at, _LONGEST_TICK), now
        self._splash = self._splash[0], self._splash[1] + 1
        try:
            has_moved = self.tick(elapsed)
        except CliffError as error:
            self.cliff_app.say(str(error), is_error=True)
            has_moved = True
        self._are_panels_stale |= has_moved
        are_panels_due = not self.is_busy or (self._are_panels_stale and now - self._panels_at >= _PANELS_EVERY)
        if has_moved or are_panels_due or self._is_rippling:
            self._draw(are_panels_due)

    @property
    def _is_rippling(self) -> bool:
        return self._splash[0] is not None and self._splash[1] <= _RIPPLE_FRAMES * _RIPPLE_REACH

    def _draw(self, with_panels: bool) -> None:
        if with_panels:
            self._panels_at, self._are_panels_stale = time.monotonic(), False
            self.draw_panels()
            self._draw_bars()
        self.draw_boards()
        self._keep_ticking(self.is_busy or self._is_rippling)

    def _draw_bars(self) -> None:
        self.query_one(TopBar).draw(self.MODE, self.phrases())
        hints = [
            Hint(FAMILIES.get(key.verb, key.shown), self.label_for(key), key.action)
            for key in self.usable_keys()
            if self.label_for(key)
        ]
        self.query_one(KeyBar).draw(hints[:-2], hints[-2:])

    def label_for(self, key: Key) -> str:
        return "Run" if key is RUN and not self.is_running_on else key.label

    def _keep_ticking(self, is_wanted: bool) -> None:
        if is_wanted and not self._is_ticking:
            self._ticked_at = time.monotonic()
            self._frames.resume()
        elif not is_wanted:
            self._frames.pause()
        self._is_ticking = is_wanted

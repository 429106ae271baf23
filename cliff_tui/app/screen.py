"""What every mode's screen shares: the frame timer, the bars, and the layout for the terminal's size."""

import inspect
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import Screen
from textual.widget import Widget

from cliff_tui.app.board.board import Board
from cliff_tui.app.board.scene import View
from cliff_tui.app.drawing.panel import Canvas, Drawing, Panel
from cliff_tui.app.drawing.themed import ThemedApp
from cliff_tui.app.keys import RUN, Key
from cliff_tui.app.panels.bars import KeyBar, KeyHint, TopBar
from cliff_tui.app.session import ModeState, Session
from cliff_tui.errors import CliffError

FRAME = 1 / 32
SMALLEST = 80, 24
_PANELS_EVERY = 0.1
_LONGEST_TICK = 0.25  # after a stall, carry on rather than catch up


class ModeScreen(Screen[None], inherit_bindings=False):
    """A mode gives `MODE`, `KEYS`, `state` and `compose_stage`, and has `style.tcss` and `help.toml` beside it."""

    MODE: ClassVar[str]  # the tab that is lit
    KEYS: ClassVar[Sequence[Key[Any]]]
    VIEWS: ClassVar[Sequence[View]] = tuple(View)
    ALLOW_SELECT = False
    app: ThemedApp

    def __init_subclass__(cls) -> None:
        cls.BINDINGS = [Binding(key.names, f"key({index})", show=False) for index, key in enumerate(cls.KEYS)]
        super().__init_subclass__()

    def __init__(self, session: Session) -> None:
        super().__init__(classes=" ".join(name for name, fits in _size_classes(*self.app.size).items() if fits))
        self.session = session
        self._ticked_at = self._panels_drawn_at = 0.0
        self._is_ticking = self._is_redraw_due = self._are_panels_stale = False
        self._panels: list[Panel[Any]] = []

    @property
    def state(self) -> ModeState:
        raise NotImplementedError

    @property
    def key_target(self) -> object:
        """What the functions in `KEYS` are called with."""
        return self.state

    def compose_stage(self) -> Iterable[Widget]:
        """The panels, each of which is drawn from `state`."""
        raise NotImplementedError

    def fit_layout(self) -> None:
        """Called before drawing, for a mode whose layout depends on its state."""

    def label_for(self, key: Key[Any]) -> str:
        return "Run" if key.names == RUN.names and not self.state.is_running else key.label

    def works(self, key: Key[Any]) -> bool:
        return bool(key.works(self.key_target))

    def usable_keys(self) -> dict[str, Key[Any]]:
        """By the Textual action that presses each."""
        return {f"key({index})": key for index, key in enumerate(self.KEYS) if key.help and self.works(key)}

    @contextmanager
    def acting(self) -> Iterator[None]:
        """Around anything that the user does: a refusal is shown, and the screen is brought up to date."""
        try:
            yield
        except CliffError as error:
            self.app.say(str(error), is_error=True)
        self.redraw()

    def redraw(self) -> None:
        if self.is_mounted and self.is_active and self.query_one("#stage").size and not self.has_class("small"):
            self._draw(every_panel=True)

    def compose(self) -> ComposeResult:
        yield TopBar()
        with Vertical(id="stage"):
            yield from self.compose_stage()
        yield Canvas(id="too-small")
        yield KeyBar()

    def on_mount(self) -> None:
        self._panels = list(self.query(Panel))
        self._frames = self.set_interval(FRAME, self._frame, pause=True)

    def on_resize(self, event: events.Resize) -> None:
        self.update_classes(_size_classes(*event.size))

    def on_screen_resume(self) -> None:
        self.state.update()
        self.update_classes(_size_classes(*self.app.size))
        self.redraw()

    def on_canvas_resized(self) -> None:
        if not self._is_redraw_due:
            self._is_redraw_due = True
            self.call_later(self._redraw_resized)

    async def action_key(self, index: int) -> None:
        key = self.KEYS[index]
        if not self.works(key):
            return
        with self.acting():
            if isinstance(key.action, str):
                await self.run_action(key.action)
            elif isinstance(result := key.action(self.key_target), Screen):
                self.app.push_screen(result)
            elif isinstance(result, str):
                self.app.say(result)

    def action_view(self) -> None:
        for board in self._boards:
            board.view = self.VIEWS[(self.VIEWS.index(board.view) + 1) % len(self.VIEWS)]

    def action_help(self) -> None:
        from cliff_tui.app.dialogs.help import Help

        texts = Path(inspect.getfile(type(self))).with_name("help.toml")
        self.app.push_screen(Help(texts, self.state.world, list(self.usable_keys().values())))

    @property
    def _boards(self) -> list[Board[Any]]:
        return [panel for panel in self._panels if isinstance(panel, Board)]

    def _redraw_resized(self) -> None:
        self._is_redraw_due = False
        self.redraw()
        if self.has_class("small") and self.is_attached:
            canvas = self.query_one("#too-small", Canvas)
            text = "This terminal is {}×{}. cliff-tui needs {}×{}: enlarge it, or press q."
            canvas.show(Drawing(canvas.pen.notice(text.format(*self.app.size, *SMALLEST))))

    def _frame(self) -> None:
        if not self.is_active or self.has_class("small"):
            self._keep_ticking(False)
            return
        now = time.monotonic()
        elapsed, self._ticked_at = min(now - self._ticked_at, _LONGEST_TICK), now
        for board in self._boards:
            board.next_frame()
        try:
            has_changed = self.state.tick(elapsed)
        except CliffError as error:
            self.app.say(str(error), is_error=True)
            has_changed = True
        self._are_panels_stale |= has_changed
        are_panels_due = self._are_panels_stale and now - self._panels_drawn_at >= _PANELS_EVERY
        are_panels_due |= not self.state.is_busy
        if has_changed or are_panels_due or self._is_animating:
            self._draw(are_panels_due)

    @property
    def _is_animating(self) -> bool:
        return any(board.is_animating for board in self._boards)

    def _draw(self, every_panel: bool) -> None:
        state = self.state
        if every_panel:
            self._panels_drawn_at, self._are_panels_stale = time.monotonic(), False
            state.update()
            self.fit_layout()
            self.query_one(TopBar).draw(self.MODE, state.phrases())
            hints = [KeyHint(key.in_footer, self.label_for(key), action) for action, key in self.usable_keys().items()]
            hints = [hint for hint in hints if hint.label]
            self.query_one(KeyBar).draw(hints[:-2], hints[-2:])
        for panel in self._panels:
            if (every_panel or panel.EVERY_FRAME) and panel.is_shown:
                panel.show(panel.draw(panel.pen, state))
        self._keep_ticking(state.is_busy or self._is_animating)

    def _keep_ticking(self, is_wanted: bool) -> None:
        if is_wanted and not self._is_ticking:
            self._ticked_at = time.monotonic()
            self._frames.resume()
        elif not is_wanted:
            self._frames.pause()
        self._is_ticking = is_wanted


def _size_classes(width: int, height: int) -> dict[str, bool]:
    """The stylesheets choose a layout by these."""
    return {
        "small": width < SMALLEST[0] or height < SMALLEST[1],
        "tall": height >= 32,
        "wide": width >= 110 and height >= 32,
        "huge": width >= 170 and height >= 45,
    }

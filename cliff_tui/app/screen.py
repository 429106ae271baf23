"""What every mode's screen shares: the frame timer, the bars, and the layout for the terminal's size."""

import inspect
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.geometry import Region
from textual.screen import Screen

from cliff_tui.app.board.board import Board
from cliff_tui.app.board.scene import View
from cliff_tui.app.drawing.panel import Canvas, Drawing, Panel
from cliff_tui.app.drawing.themed import ThemedApp
from cliff_tui.app.keys import RUN, Key
from cliff_tui.app.layout import Places, Stage
from cliff_tui.app.panels.bars import KeyBar, KeyHint, TopBar
from cliff_tui.app.panels.narration import NarrationPanel
from cliff_tui.app.session import ModeState, Session
from cliff_tui.errors import CliffError

FRAME = 1 / 32
SMALLEST = 80, 24
_SLOW_PANELS_EVERY = 0.1
_LONGEST_TICK = 0.25  # after a stall, carry on rather than catch up


class ModeScreen(Screen[None], inherit_bindings=False):
    """A mode gives `MODE`, `KEYS`, `state`, `make_panels` and `place_panels`, and has `help.toml` beside it."""

    MODE: ClassVar[str]  # the tab that is lit
    KEYS: ClassVar[Sequence[Key[Any]]]
    VIEWS: ClassVar[Sequence[View]] = tuple(View)
    NARRATION_ROWS: ClassVar[int] = 1  # on a short screen
    ALLOW_SELECT = False
    app: ThemedApp

    def __init_subclass__(cls) -> None:
        cls.BINDINGS = [Binding(key.names, f"key({index})", show=False) for index, key in enumerate(cls.KEYS)]
        super().__init_subclass__(inherit_bindings=False)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._ticked_at = self._slow_panels_drawn_at = 0.0
        self._is_ticking = self._are_slow_panels_stale = self._has_been_shown = self._has_given_way = False
        self._drawn_size = self.app.size
        self._top_bar, self._key_bar, self._too_small = TopBar(), KeyBar(), Canvas()
        self.narration_panel = NarrationPanel()
        self._panels: list[Panel[Any]] = []

    @property
    def state(self) -> ModeState:
        raise NotImplementedError

    @property
    def key_target(self) -> object:
        """What the functions in `KEYS` are called with."""
        return self.state

    @property
    def is_wide(self) -> bool:
        return self.app.size.width >= 110 and self.app.size.height >= 32

    def make_panels(self) -> Iterable[Panel[Any]]:
        """Each is drawn from `state`."""
        raise NotImplementedError

    def place_panels(self, stage: Stage) -> Places:
        """Those that are left out are hidden."""
        raise NotImplementedError

    def zoom_panels(self, stage: Stage) -> Places:
        return {self._boards[0]: stage.region}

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
        if self.is_mounted and self.is_active:
            self._draw(with_slow_panels=True)

    def compose(self) -> ComposeResult:
        panels = list(self.make_panels())
        self._panels = [self.narration_panel, *panels]
        self._draw_panels(with_slow_panels=True)  # so that the first frame is whole
        yield from (self._top_bar, *self._panels, self._key_bar, self._too_small)

    def on_mount(self) -> None:
        self._frames = self.set_interval(FRAME, self._frame, pause=True)

    def on_resize(self) -> None:
        if self.app.size != self._drawn_size:
            self.redraw()

    def on_screen_resume(self) -> None:
        """The first time, it has only just been drawn."""
        if self._has_been_shown:
            self.redraw()
        self._has_been_shown = True
        self._after_drawing()

    async def action_key(self, index: int) -> None:
        key = self.KEYS[index]
        if not self.works(key) or (self._is_too_small and key.action != "app.quit"):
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

    def action_zoom(self) -> None:
        self.session.is_zoomed = not self.session.is_zoomed

    def action_help(self) -> None:
        from cliff_tui.app.dialogs.help import Help

        texts = Path(inspect.getfile(type(self))).with_name("help.toml")
        self.app.push_screen(Help(texts, self.state.world, list(self.usable_keys().values()), self.state.about))

    @property
    def _boards(self) -> list[Board[Any]]:
        return [panel for panel in self._panels if isinstance(panel, Board)]

    @property
    def _is_too_small(self) -> bool:
        return self.app.size.width < SMALLEST[0] or self.app.size.height < SMALLEST[1]

    @property
    def _is_animating(self) -> bool:
        return any(board.place and board.motion.is_moving for board in self._boards)

    def _frame(self) -> None:
        if not self.is_active or self._is_too_small:
            self._keep_ticking(False)
            return
        # A key that is on its way goes before this frame, but a held key must not stop the frames.
        self._has_given_way = self.app.is_taking_a_key and not self._has_given_way
        if self._has_given_way:
            return
        now = time.monotonic()
        elapsed, self._ticked_at = min(now - self._ticked_at, _LONGEST_TICK), now
        self.pass_time(elapsed, are_slow_panels_due=now - self._slow_panels_drawn_at >= _SLOW_PANELS_EVERY)

    def pass_time(self, elapsed: float, are_slow_panels_due: bool) -> None:
        """All that shows a step is drawn in the same frame, so the board and the panels never disagree."""
        for board in self._boards:
            board.motion.advance(elapsed)
        try:
            has_changed = self.state.is_busy and self.state.tick(elapsed)
        except CliffError as error:
            self.app.say(str(error), is_error=True)
            has_changed = True
        self._are_slow_panels_stale |= has_changed
        is_due = self._are_slow_panels_stale and (are_slow_panels_due or self.state.is_watchable)
        if has_changed or is_due:
            self._draw(with_slow_panels=is_due or not self.state.is_busy)
            return
        for board in (board for board in self._boards if board.place and not board.IS_SLOW):
            board.show(board.draw(board.pen, self.state))
        self._keep_ticking(self.state.is_busy or self._is_animating)

    def _draw(self, with_slow_panels: bool) -> None:
        self._draw_panels(with_slow_panels)
        self._after_drawing()

    def _after_drawing(self) -> None:
        if notice := self.state.take_notice():
            self.app.say(notice, is_error=True)
        self._keep_ticking(self.state.is_busy or self._is_animating)

    def _draw_panels(self, with_slow_panels: bool) -> None:
        state = self.state
        state.update()
        if with_slow_panels:
            self._slow_panels_drawn_at, self._are_slow_panels_stale = time.monotonic(), False
            self._lay_out()
        for panel in self._panels:
            if panel.place and (with_slow_panels or not panel.IS_SLOW):
                panel.show(panel.draw(panel.pen, state))

    def _lay_out(self) -> None:
        """Place everything, and draw the bars, since the top one's height depends on what it says."""
        width, height = self._drawn_size = self.app.size
        is_zoomed = self.session.is_zoomed
        self._too_small.move_to(Region(0, 0, width, height) if self._is_too_small else Region())
        if self._is_too_small:
            text = "This terminal is {}×{}. cliff-tui needs {}×{}: enlarge it, or press q."
            self._too_small.show(Drawing(self._too_small.pen.notice(text.format(width, height, *SMALLEST))))
            for each in (self._top_bar, self._key_bar, *self._panels):
                each.move_to(Region())
            return
        top = self._top_bar.draw(0 if is_zoomed else width, self.MODE, self.state.phrases())
        hints = [KeyHint(key.in_footer, self.label_for(key), action) for action, key in self.usable_keys().items()]
        self._key_bar.move_to(Region(0, height - 1, width, 1))
        self._key_bar.draw([hint for hint in hints if hint.label], is_zoomed)
        rows = self.NARRATION_ROWS if is_zoomed or height < 28 else 2 if height < 34 else 3
        region = Region(0, top + rows, width, height - top - rows - 1)
        stage = Stage(region, self.is_wide, is_huge=width >= 170 and height >= 45)
        places = self.zoom_panels(stage) if is_zoomed else self.place_panels(stage)
        places[self.narration_panel] = Region(0, top, width, rows)
        for panel in self._panels:
            panel.move_to(places.get(panel, Region()))

    def _keep_ticking(self, is_wanted: bool) -> None:
        if is_wanted and not self._is_ticking:
            self._ticked_at = time.monotonic()
            self._frames.resume()
        elif not is_wanted:
            self._frames.pause()
        self._is_ticking = is_wanted

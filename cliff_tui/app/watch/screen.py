"""The Watch screen: its layout and its keys."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from cliff_tui.app import keys
from cliff_tui.app.board.board import Board
from cliff_tui.app.board.scene import View
from cliff_tui.app.dialogs.choosers import table_chooser
from cliff_tui.app.dialogs.picker import Item
from cliff_tui.app.dialogs.saving import save_table_dialog
from cliff_tui.app.dialogs.worlds import WorldPicker
from cliff_tui.app.drawing.panel import Panel
from cliff_tui.app.keys import Key
from cliff_tui.app.layout import Places, Share, Stage, compact, in_column, q_rows, wide
from cliff_tui.app.panels.q_values import ExactBoard, QValuesPanel
from cliff_tui.app.screen import ModeScreen
from cliff_tui.app.watch.panels import (
    FindingsPanel,
    RoutePanel,
    UnknownWorldPanel,
    WalkPanel,
    WatchBoard,
)
from cliff_tui.app.watch.watcher import Watcher
from cliff_tui.app.watch.watching import Watching

_POLL_SECONDS = 0.1
_AGENT_IN_TRAIN = Item("your agent", "The table in Train, as it is now", "\0")  # no file can have this name


def save_dialog(watching: Watching) -> object:
    return save_table_dialog(f"{watching.reading.world_name} table", watching.as_saveable())


OPEN: Key[Watching] = Key("o", "Open", "Open a table", "open")
WORLD: Key[Watching] = Key("w", "World", "Read the table in another world", "world")


class WatchScreen(ModeScreen):
    MODE = "watch"
    KEYS: ClassVar[Sequence[Key[Watching]]] = (
        Key("c", "Reading", "Try the next candidate reading", Watching.next_reading, lambda it: it.table.readings[1:]),
        keys.RUN,
        Key("r", "Restart", "Walk again from the start", Watching.walk_from),
        Key("a", "Random", "Walk from one random ground cell after another", Watching.roam),
        Key("tab", "Finding", "Show the next finding, and mark its cells", Watching.next_finding, Watching.findings),
        OPEN,
        keys.VIEW,
        Key("n", "Step", "Take one step", Watching.step),
        keys.FASTER,
        keys.SLOWER,
        Key(
            "s",
            "Save",
            "Save the table in the standard layout",
            save_dialog,
            lambda it: it.reading.layout.holds == "q-values",
        ),
        keys.ZOOM,
        WORLD,
        *keys.MODE_KEYS,
        *keys.ALWAYS,
    )
    VIEWS = (View.VALUES, View.Q, View.ERROR, View.TILES)

    @property
    def state(self) -> Watcher:
        return self.session.state(Watcher)

    def make_panels(self) -> Iterable[Panel[Any]]:
        self._board, self._walk, self._q, self._findings = WatchBoard(), WalkPanel(), QValuesPanel(), FindingsPanel()
        self._route, self._exact, self._unknown = RoutePanel(), ExactBoard(), UnknownWorldPanel()
        return self._board, self._walk, self._q, self._findings, self._route, self._exact, self._unknown

    def place_panels(self, stage: Stage) -> Places:
        if self.state.unknown:
            return in_column(stage.region, [(self._board, 1), (self._unknown, 8)], has_gaps=False)
        if not self.state.has_table:
            return {self._board: stage.region}
        definition = self.state.world.definition
        if not stage.is_wide:
            return compact(
                stage, definition, self._board, [(self._walk, 0.27), (self._q, 0.32), (self._findings, 0.41)]
            )
        side: list[Share] = [(self._walk, 8), (self._q, q_rows(self.state.world, stage)), (self._findings, 1)]
        below: list[Share] = [(self._exact, 0.58), (self._route, 0.42)] if stage.is_huge else [(self._route, 1)]
        return wide(stage, definition, self._board, below, side)

    @property
    def key_target(self) -> Watching:
        return self.state.watching

    def works(self, key: Key[Watching]) -> bool:
        if key is WORLD:
            return self.state.path is not None
        return key in (OPEN, *keys.MODE_KEYS, *keys.ALWAYS) or (self.state.has_table and super().works(key))

    def on_mount(self) -> None:
        if self.state.has_table:
            self._say_notices()
        elif self.state.follower:
            self._polls = self.set_interval(_POLL_SECONDS, self._poll)
        elif self.state.asks_for_table:
            self.call_after_refresh(self.action_open)

    def on_board_clicked(self, event: Board.Clicked) -> None:
        if self.state.has_table and not event.is_drag and not self.state.world.terminal[event.state]:
            with self.acting():
                self.state.watching.walk_from(event.state)

    def action_open(self) -> None:
        self.app.push_screen(table_chooser("Watch a table", self._open, _AGENT_IN_TRAIN))

    def action_world(self) -> None:
        path = self.state.path or ""
        self.app.push_screen(WorldPicker(lambda world: self._open(path, world), opened={}))

    def _open(self, name: str, world: str | None = None) -> None:
        if name == _AGENT_IN_TRAIN.value:
            self.state.open_run(self.state.trainings.current.run, _AGENT_IN_TRAIN.label)
        else:
            self.state.open(name, world)
        self._say_notices()

    def _say_notices(self) -> None:
        for notice in self.state.watching.table.notices if self.state.has_table else ():
            self.app.say(notice)

    def _poll(self) -> None:
        if self.state.follower is None:
            self._polls.stop()
        elif self.state.poll(self.state.follower):
            self.redraw()

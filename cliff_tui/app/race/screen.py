"""The Race screen: its layout and its keys."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from textual.containers import Horizontal
from textual.widget import Widget

from cliff_tui.algorithms.catalogue import ALGORITHMS
from cliff_tui.app import keys
from cliff_tui.app.board.board import RENDERERS, Board
from cliff_tui.app.dialogs.parameters import Parameters
from cliff_tui.app.dialogs.saving import save_run_dialog
from cliff_tui.app.keys import Key
from cliff_tui.app.race.averaging import RUNS
from cliff_tui.app.race.panels import ContestantBoard, RaceChartPanel, StandingsPanel
from cliff_tui.app.race.racing import FEWEST, LETTERS, MOST, Racing
from cliff_tui.app.screen import ModeScreen
from cliff_tui.app.watch.watcher import Watcher
from cliff_tui.errors import CliffError
from cliff_tui.settings.settings import Overrides

_BOARD_WIDTH, _STACKING_HEIGHT = 40, 36


def parameters_dialog(racing: Racing) -> Parameters:
    title = f"Contestant {LETTERS[racing.selected]}; its table is kept, and r starts the race again"
    return Parameters(title, racing.chosen.run.setup, racing.change_chosen)


def add_dialog(racing: Racing) -> Parameters:
    if len(racing.contestants) == MOST:
        raise CliffError(f"A race takes at most {MOST} contestants; x drops one.")
    taken = {setup.settings.algo for setup in racing.setups}
    fresh = racing.chosen.run.setup.changed(Overrides(algo=next(algo for algo in ALGORITHMS if algo not in taken)))
    title = f"New contestant {LETTERS[len(racing.contestants)]}; the race starts again"
    return Parameters(title, fresh, lambda typed: racing.add(fresh.changed(typed)), ["learner"])


class RaceScreen(ModeScreen):
    MODE = "race"
    KEYS: ClassVar[Sequence[Key[Racing]]] = (
        keys.RUN,
        Key("tab", "Next", "Choose the next contestant, paging the grids if need be", Racing.choose_next),
        Key("m", "Mean", f"Lay the mean of {RUNS:,} runs and its band behind each curve", Racing.toggle_means),
        Key("p", "Parameters", "Change the chosen contestant, keeping its table", parameters_dialog),
        keys.FASTER,
        Key("a", "Add", "Add a contestant, and start the race again", add_dialog),
        keys.SLOWER,
        Key("x", "Drop", "Drop the chosen contestant", Racing.drop_chosen, lambda racing: len(racing.runs) > FEWEST),
        Key("o", "Watch it", "Open the chosen contestant in Watch", "watch"),
        Key("s", "Save", "Save the chosen contestant's table", lambda racing: save_run_dialog(racing.chosen.run)),
        keys.TRAIN,
        Key("r", "Reset", "Start the race again", lambda racing: racing.restart(racing.setups)),
        keys.VIEW,
        Key("n", "Step", "Take one step each", Racing.step),
        Key("enter", "Finish", "Finish the episode", lambda racing: racing.train_at_once(1)),
        keys.WORLD,
        keys.EDIT,
        *keys.MODE_KEYS,
        *keys.ALWAYS,
    )
    _heights: tuple[int, int | None] | None = None

    @property
    def state(self) -> Racing:
        return self.session.state(Racing)

    def compose_stage(self) -> Iterable[Widget]:
        yield Horizontal(*map(ContestantBoard, range(MOST)), id="top")
        yield StandingsPanel()
        yield RaceChartPanel()

    def fit_layout(self) -> None:
        count, selected = len(self.state.contestants), self.state.selected
        is_stacked = count > FEWEST and self.size.height >= _STACKING_HEIGHT
        self.set_class(is_stacked, "stacked")
        shown = count if is_stacked or count * _BOARD_WIDTH <= self.size.width else FEWEST
        first = min(selected // shown * shown, count - shown)
        for board in self.query(ContestantBoard):
            board.page = range(first, first + shown)
            board.display = board.index in board.page
            board.set_class(board.index == selected, "chosen")

        # On a short screen the chart has whatever height the boards do not need.
        standings, definition = 3 + count + (3 if self.size.width < 110 else 2), self.state.world.definition
        spare = (
            self.query_one("#stage").size.height - standings - 2 - RENDERERS[type(definition)].rows_needed(definition)
        )
        heights = standings, None if self.has_class("tall") else min(max(spare, 5), 10)
        if heights != self._heights:  # clearing a height lays the screen out again even if it was clear
            self._heights = heights
            self.query_one(StandingsPanel).styles.height, self.query_one(RaceChartPanel).styles.height = heights

    def label_for(self, key: Key[Racing]) -> str:
        return "" if key.action is add_dialog and len(self.state.contestants) == MOST else super().label_for(key)

    def on_board_clicked(self, event: Board.Clicked) -> None:
        if isinstance(event.board, ContestantBoard):
            with self.acting():
                self.state.selected = min(event.board.index, len(self.state.contestants) - 1)

    def on_screen_suspend(self) -> None:
        self.state.averaging.stop()

    def on_unmount(self) -> None:
        self.state.averaging.stop()

    async def action_watch(self) -> None:
        name = f"{self.state.names[self.state.selected]}, from Race"
        self.session.state(Watcher).open_run(self.state.chosen.run, name)
        await self.run_action("app.show('watch')")

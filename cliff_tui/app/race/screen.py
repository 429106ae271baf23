"""The Race screen: its layout and its keys."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, ClassVar

from textual.geometry import Region

from cliff_tui.app import keys
from cliff_tui.app.board.board import Board, measure
from cliff_tui.app.dialogs.parameters import Parameters
from cliff_tui.app.dialogs.saving import save_run_dialog
from cliff_tui.app.drawing.panel import Panel
from cliff_tui.app.keys import Key
from cliff_tui.app.layout import Places, Stage, in_column, in_row
from cliff_tui.app.race.averaging import RUNS
from cliff_tui.app.race.panels import ContestantBoard, RaceChartPanel, StandingsPanel
from cliff_tui.app.race.racing import FEWEST, LETTERS, MOST, Racing
from cliff_tui.app.screen import ModeScreen
from cliff_tui.app.watch.watcher import Watcher
from cliff_tui.errors import CliffError
from cliff_tui.settings.settings import Overrides
from cliff_tui.settings.setup import algos_for

_CARD_COLUMNS = 31


def parameters_dialog(racing: Racing) -> Parameters:
    title = f"Contestant {LETTERS[racing.selected]}; its table is kept, and r starts the race again"
    return Parameters(title, racing.chosen.run.setup, racing.change_chosen)


def add_dialog(racing: Racing) -> Parameters:
    if len(racing.contestants) == MOST:
        raise CliffError(f"A race takes at most {MOST} contestants; x drops one.")
    taken = {setup.settings.algo for setup in racing.setups}
    fresh = racing.chosen.run.setup.changed(
        Overrides(algo=min(algos_for(racing.chosen.run.settings), key=list(taken).count))
    )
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
        keys.LESS_EXPLORING,
        keys.MORE_EXPLORING,
        keys.ZOOM,
        keys.TRAIN,
        Key("r", "Reset", "Start the race again", Racing.reset),
        Key("u", "", "Bring back the race from before a restart", Racing.bring_back, lambda racing: racing.earlier),
        keys.VIEW,
        Key("n", "Step", "Take one step each", Racing.step),
        Key("enter", "Finish", "Finish the episode", lambda racing: racing.train_at_once(1)),
        keys.WORLD,
        keys.EDIT,
        *keys.MODE_KEYS,
        *keys.ALWAYS,
    )
    NARRATION_ROWS = 2

    @property
    def state(self) -> Racing:
        return self.session.state(Racing)

    def make_panels(self) -> Iterable[Panel[Any]]:
        self._contestants = [ContestantBoard(index) for index in range(MOST)]
        self._standings, self._chart = StandingsPanel(), RaceChartPanel()
        return *self._contestants, self._standings, self._chart

    def place_panels(self, stage: Stage) -> Places:
        """The cards go beside the boards or below them, whichever shows the worlds larger."""
        rows = StandingsPanel.rows_needed(self.state, has_strips=stage.is_wide)
        region = stage.region.shrink((0, 0, int(stage.is_wide), 0))
        left, right = region.split_vertical(-(stage.side_width if stage.is_wide else _CARD_COLUMNS))
        above, below = region.split_horizontal(-max(rows + 1, region.height // 3))
        left = left.shrink((0, 1, 0, int(stage.is_wide)))
        if self._place_boards(left)[0] >= self._place_boards(above)[0]:
            return self._place_boards(left)[1] | in_column(
                right, [(self._standings, rows), (self._chart, 1)], stage.is_wide
            )
        return self._place_boards(above)[1] | in_row(below, [(self._standings, 0.45), (self._chart, 0.55)])

    def zoom_panels(self, stage: Stage) -> Places:
        return self._place_boards(stage.region)[1]

    def _place_boards(self, region: Region) -> tuple[float, Places]:
        """In as many columns as suits the world. If they would all be tiny, two show at a time."""
        count, definition = len(self.state.contestants), self.state.world.definition

        def quality(shown: int, columns: int) -> float:
            return measure(definition, (region.width + 1) // columns - 1, region.height // -(-shown // columns))[0]

        best = {shown: max(range(1, shown + 1), key=partial(quality, shown)) for shown in (count, FEWEST)}
        is_large_enough = quality(count, best[count]) >= min(
            quality(FEWEST, best[FEWEST]), 6 * self.state.world.n_states
        )
        shown = count if is_large_enough else FEWEST
        columns, first = best[shown], min(self.state.selected // shown * shown, count - shown)
        width = (region.width + 1) // columns - 1
        n_rows = -(-shown // columns)
        height = min(region.height // n_rows, measure(definition, width, region.height // n_rows)[1] + 1)
        top, places = region.y + (region.height - n_rows * height) // 2, Places()
        for place, board in enumerate(self._contestants[first : first + shown]):
            board.page = range(first, first + shown)
            places[board] = Region(
                region.x + place % columns * (width + 1), top + place // columns * height, width, height
            )
        return quality(shown, columns) * shown, places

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

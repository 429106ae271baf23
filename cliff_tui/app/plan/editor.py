"""The editor, over a plan that is made afresh after each stroke."""

from collections.abc import Iterable
from typing import Any

from cliff_tui.app import keys
from cliff_tui.app.drawing.panel import Panel
from cliff_tui.app.editor.panels import EditorBoard, EditorNarration, TilesPanel
from cliff_tui.app.editor.screen import EDITING_KEYS, EditorScreen
from cliff_tui.app.layout import Places, Stage, compact, wide
from cliff_tui.app.plan.panels import VIEWS, ChangesPanel, ProgressPanel
from cliff_tui.app.plan.planning import Planning
from cliff_tui.app.session import Session

_SWEEPS_A_SECOND = 20


class PlanEditorScreen(EditorScreen):
    MODE = "plan"
    VIEWS = VIEWS
    KEYS = (*EDITING_KEYS, keys.VIEW, keys.ZOOM, *keys.ALWAYS)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.narration_panel = EditorNarration(self.editing, "Paint, and watch it plan again.", "")
        self.state.pace.running = True
        self.state.pace.go_at_least(_SWEEPS_A_SECOND * self.state.world.n_states)

    @property
    def state(self) -> Planning:  # type: ignore[override]
        return self.session.state(Planning)

    def make_panels(self) -> Iterable[Panel[Any]]:
        self._board, self._tiles = EditorBoard(self.editing), TilesPanel(self.editing)
        self._progress, self._changes = ProgressPanel(), ChangesPanel()
        return self._board, self._tiles, self._progress, self._changes

    def place_panels(self, stage: Stage) -> Places:
        grid = self.editing.draft
        if stage.is_wide:
            return wide(stage, grid, self._board, [(self._changes, 1)], [(self._progress, 8), (self._tiles, 1)])
        return compact(stage, grid, self._board, [(self._tiles, 0.29), (self._progress, 0.31), (self._changes, 0.4)])

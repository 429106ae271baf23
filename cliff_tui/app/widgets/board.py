"""The world, with its agent in it."""

from textual import events
from textual.message import Message

from cliff_tui.app.draw.grid import Window, draw_grid, fit_window
from cliff_tui.app.scene import Scene
from cliff_tui.app.widgets.canvas import Canvas
from cliff_tui.worlds.plans import Grid


class Board(Canvas):
    class Clicked(Message):
        def __init__(self, board: "Board", state: int, is_drag: bool) -> None:
            super().__init__()
            self.board, self.state, self.is_drag = board, state, is_drag

    def __init__(self, id: str = "board", with_key: bool = True) -> None:
        super().__init__(id, "panel board")
        self._with_key = with_key
        self._window: Window | None = None
        self._columns = 0
        self._rooms_at: dict[tuple[int, int], int] = {}

    def draw(self, scene: Scene, title: str, status: str = "") -> None:
        if not self.is_shown:
            return
        pen, plan = self.pen, scene.plan
        if isinstance(plan, Grid):
            self._window = fit_window(scene, plan, pen.width, pen.height - self._with_key, self._window)
            self._columns = plan.shape[1]
            lines = draw_grid(pen, scene, plan, self._window, self._with_key)
            status = status if self._with_key else " · ".join(filter(None, [self._window.span(plan), status]))
        else:
            from cliff_tui.app.draw.rooms import draw_rooms

            self._window = None
            lines, self._rooms_at = draw_rooms(pen, scene, plan, self._with_key)
            if not self._with_key and not self._rooms_at and scene.agent is not None:
                status = " · ".join(filter(None, [f"in {scene.world.label(scene.agent)}", status]))
        self.show(lines[: pen.height], title, status)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._report(event, is_drag=False)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button:
            self._report(event, is_drag=True)

    def _report(self, event: events.MouseEvent, is_drag: bool) -> None:
        offset = event.get_content_offset(self)
        if offset is None:
            return
        cell = self._window.cell_at(*offset) if self._window else None
        state = cell[0] * self._columns + cell[1] if cell else None if self._window else self._rooms_at.get(offset)
        if state is not None:
            self.post_message(self.Clicked(self, state, is_drag))

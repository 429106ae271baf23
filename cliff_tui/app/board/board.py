"""The world, with its agent in it."""

from dataclasses import replace
from typing import Any, Protocol

import numpy as np
from rich.cells import cell_len
from textual import events
from textual.message import Message

from cliff_tui.app.board.grid import GridRenderer
from cliff_tui.app.board.motion import Motion
from cliff_tui.app.board.scene import WATCHABLE, Scene, View
from cliff_tui.app.drawing.panel import Drawing, Panel, State
from cliff_tui.app.drawing.pen import Line, Pen
from cliff_tui.arrays import Floats, Ints
from cliff_tui.worlds.grid import Grid
from cliff_tui.worlds.world import Definition

_FADING = 0.85  # the share of its footprints that is left after a frame


class Renderer(Protocol):
    """Draws one kind of world."""

    HELP: str  # its section of dialogs/help.toml

    @staticmethod
    def measure(definition: Any, width: int, height: int) -> tuple[float, int]:
        """How well it would show in this space, to compare with another; and how many rows it would use."""

    def draw(self, pen: Pen, scene: Scene, definition: Any) -> list[Line]: ...

    def legend(self, pen: Pen, scene: Scene) -> Line:
        """For what was last drawn."""

    def state_at(self, x: int, y: int) -> int | None: ...


def renderer_for(definition: Definition) -> type[Renderer]:
    if isinstance(definition, Grid):
        return GridRenderer
    from cliff_tui.app.board.rooms import RoomsRenderer  # the first frame of a grid does not wait for it

    return RoomsRenderer


def measure(definition: Definition, width: int, height: int) -> tuple[float, int]:
    """As a renderer's, but for a whole board with its caption."""
    quality, rows = renderer_for(definition).measure(definition, width, height - 1)
    return quality, rows + 1


class Board(Panel[State]):
    """A mode's board gives `draw`, and passes its scene to `draw_scene`."""

    class Clicked(Message):
        def __init__(self, board: "Board[Any]", state: int, is_drag: bool) -> None:
            super().__init__()
            self.board, self.state, self.is_drag = board, state, is_drag

    def __init__(self) -> None:
        super().__init__()
        self.view = View.VALUES
        self.renderer: Renderer | None = None
        self.motion = Motion()
        self.top = 0  # the row that its renderer's lines begin at
        self._visits: Ints | None = None
        self._footfall: Floats | None = None

    def draw_scene(
        self, pen: Pen, scene: Scene, title: str, status: str = "", heading_role: str | None = None
    ) -> Drawing:
        """The title goes below the world, with its legend; or, given a `heading_role`, above it and alone."""
        renderer = renderer_for(scene.definition)
        if self.renderer is None or type(self.renderer) is not renderer:
            self.renderer = renderer()
        scene, self.top = self._animated(scene), int(heading_role is not None)
        lines = self.renderer.draw(pen.resized(pen.width, pen.height - 1), scene, scene.definition)[: pen.height - 1]
        title, status = pen.plain(f"{title} " if title else ""), pen.plain(status)
        status = status if cell_len(title + status) < pen.width else ""
        room = pen.width - cell_len(title) - (cell_len(status) + 2 if status else 0)
        legend = [] if heading_role else self.renderer.legend(pen.resized(room, 1), scene)
        caption = pen.spread([pen(title, heading_role or "strong"), *legend], [pen(status, "dim")])
        return Drawing([caption, *lines] if heading_role else [*lines, caption])

    def _animated(self, scene: Scene) -> Scene:
        """At a speed that no eye could follow, the character waits at the start and footprints show where it goes."""
        is_blur = scene.speed > WATCHABLE and scene.visits is not None
        last = None if is_blur else scene.last
        move = scene.world.moves[last.action] if last else None
        self.motion.follow(last, move, scene.n_steps, scene.speed, scene.overlay.is_near_miss)
        before, self._visits = self._visits, scene.visits if is_blur else None
        if self._visits is None or before is None or len(before) != len(self._visits):
            self._footfall = np.zeros(scene.world.n_states) if is_blur else None
        elif self._footfall is not None and (gone := (self._visits - before).clip(0)).any():
            self._footfall = _FADING * self._footfall + gone / gone.sum()
        footfall = None if self._footfall is None else (self._footfall / (self._footfall.max() or 1)) ** 0.7
        agent = scene.world.origin if is_blur else scene.agent
        pose = None if agent is None else self.motion.pose(agent)
        return replace(scene, agent=agent, pose=pose, burst=self.motion.burst, footfall=footfall)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._report(event, is_drag=False)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button:
            self._report(event, is_drag=True)

    def _report(self, event: events.MouseEvent, is_drag: bool) -> None:
        state = self.renderer.state_at(event.x, event.y - self.top) if self.renderer else None
        if state is not None:
            self.post_message(self.Clicked(self, state, is_drag))

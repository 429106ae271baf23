"""The world, with its agent in it."""

from dataclasses import replace
from typing import Any, Protocol

from textual import events
from textual.message import Message

from cliff_tui.app.board.grid import GridRenderer
from cliff_tui.app.board.rooms import RoomsRenderer
from cliff_tui.app.board.scene import Scene, View
from cliff_tui.app.drawing.panel import Drawing, Panel, State
from cliff_tui.app.drawing.pen import Line, Pen
from cliff_tui.worlds.grid import Grid
from cliff_tui.worlds.moves import Transition
from cliff_tui.worlds.rooms import Rooms

_FRAMES_PER_RING, _RINGS = 3, 4  # of the ripple


class Renderer(Protocol):
    """Draws one kind of world."""

    HELP: str  # its section of dialogs/help.toml

    @staticmethod
    def rows_needed(definition: Any) -> int: ...

    def draw(self, pen: Pen, scene: Scene, definition: Any, with_legend: bool) -> tuple[list[Line], str]:
        """The lines, and a note of anything that a board without a legend should still say."""

    def state_at(self, x: int, y: int) -> int | None: ...


RENDERERS: dict[type, type[Renderer]] = {Grid: GridRenderer, Rooms: RoomsRenderer}


class Board(Panel[State]):
    """A mode's board gives `draw`, and passes its scene to `draw_scene`."""

    EVERY_FRAME = True
    HAS_LEGEND = True

    class Clicked(Message):
        def __init__(self, board: "Board[Any]", state: int, is_drag: bool) -> None:
            super().__init__()
            self.board, self.state, self.is_drag = board, state, is_drag

    def __init__(self) -> None:
        super().__init__()
        self.view = View.VALUES
        self.renderer: Renderer | None = None
        self._event: Transition | None = None
        self._frames_since_event = 0

    @property
    def is_animating(self) -> bool:
        return self._event is not None and self._frames_since_event <= _FRAMES_PER_RING * _RINGS

    def next_frame(self) -> None:
        self._frames_since_event += 1

    def with_ripple(self, scene: Scene) -> Scene:
        """The scene, with a splash spreading from a fall or an arrival that has just happened."""
        if scene.event is not self._event:
            self._event, self._frames_since_event = scene.event, 0
        ring = 1 + self._frames_since_event // _FRAMES_PER_RING
        return replace(scene, ripple=ring) if scene.event and ring <= _RINGS else scene

    def draw_scene(self, pen: Pen, scene: Scene, title: str, status: str = "") -> Drawing:
        renderer = RENDERERS[type(scene.definition)]
        if self.renderer is None or type(self.renderer) is not renderer:
            self.renderer = renderer()
        lines, note = self.renderer.draw(pen, scene, scene.definition, self.HAS_LEGEND)
        return Drawing(
            lines[: pen.height], title, status if self.HAS_LEGEND else " · ".join(filter(None, [note, status]))
        )

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._report(event, is_drag=False)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button:
            self._report(event, is_drag=True)

    def _report(self, event: events.MouseEvent, is_drag: bool) -> None:
        offset = event.get_content_offset(self)
        state = self.renderer.state_at(*offset) if self.renderer and offset is not None else None
        if state is not None:
            self.post_message(self.Clicked(self, state, is_drag))

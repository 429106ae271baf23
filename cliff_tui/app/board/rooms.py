"""A world of rooms: a house or a diagram, with the R and Q matrices below it."""

from collections.abc import Callable

from rich.cells import cell_len
from rich.segment import Segment

from cliff_tui.app.board import house
from cliff_tui.app.board.diagram import diagram_rows, draw_diagram
from cliff_tui.app.board.floor_plan import floor_plan
from cliff_tui.app.board.house import House
from cliff_tui.app.board.matrices import draw_matrices
from cliff_tui.app.board.scene import Scene, View
from cliff_tui.app.board.shading import Shading, shade
from cliff_tui.app.drawing.pen import Line, Pen
from cliff_tui.words import aligned
from cliff_tui.worlds.rooms import Rooms

_MOST_ROWS, _ENOUGH_COLUMNS = 36, 50


class RoomsRenderer:
    HELP = "rooms"

    def __init__(self) -> None:
        self._room_at: Callable[[int, int], int | None] = lambda x, y: None

    @staticmethod
    def measure(rooms: Rooms, width: int, height: int) -> tuple[float, int]:
        return min(width, _ENOUGH_COLUMNS) * height, min(height, _MOST_ROWS)

    def draw(self, pen: Pen, scene: Scene, rooms: Rooms) -> list[Line]:
        """Without room for both, a house keeps its picture, and any other world its matrices."""
        count, shading = scene.world.n_states, shade(scene, pen.palette)
        is_house = floor_plan(scene.world) is not None and pen.width >= house.SMALLEST[0]
        needed = house.SMALLEST[1] if is_house and pen.height >= house.SMALLEST[1] else diagram_rows(count)
        if needed is None or pen.height < needed or (count > 7 and pen.height < needed + 6):
            self._room_at = lambda x, y: None
            return pen.centred(draw_matrices(pen, scene, rooms, shading))
        matrix_rows = min(count + 2, pen.height - needed) if pen.height >= needed + 6 else 0
        gap = [Line()] if matrix_rows and pen.height - matrix_rows > needed + 2 else []
        top = self._draw_rooms(pen.resized(pen.width, pen.height - matrix_rows - len(gap)), scene, rooms, shading)
        matrices = draw_matrices(pen.resized(pen.width, matrix_rows), scene, rooms, shading) if matrix_rows else []
        return [*top, *gap, *pen.centred(matrices)]

    def legend(self, pen: Pen, scene: Scene) -> Line:
        rooms = scene.definition
        assert isinstance(rooms, Rooms)
        if scene.picked_action is not None:
            return [pen(f"enter takes the door to {rooms.labels[scene.picked_action]}", "accent")]
        line = [] if scene.agent is None else [pen(f" the agent is in {rooms.label(scene.agent)}", "dim")]
        route, width = (
            " → ".join(rooms.labels[each] for each in scene.route),
            pen.width - Segment.get_line_length(line) - 8,
        )
        if cell_len(route) > width:
            route = aligned(route, max(width - 4, 0)).rpartition("→")[0] + "→ …"
        is_shown = route and width > 8 and scene.view is not View.TILES
        return [*line, pen("  route ", "dim"), pen(route, "accent")] if is_shown else line

    def state_at(self, x: int, y: int) -> int | None:
        return self._room_at(x, y)

    def _draw_rooms(self, pen: Pen, scene: Scene, rooms: Rooms, shading: Shading | None) -> list[Line]:
        plan = floor_plan(scene.world)
        if plan is None or pen.width < house.SMALLEST[0] or pen.height < house.SMALLEST[1]:
            lines, boxes = draw_diagram(pen, scene, rooms, shading)
            self._room_at = lambda x, y: boxes.get((x, y))
            return lines
        drawn = House(scene, rooms, plan, (pen.width, pen.height), pen.palette)
        left = (pen.width - drawn.picture.width) // 2
        self._room_at = lambda x, y: drawn.room_at(x - left, y)
        return pen.centred(drawn.draw(shading).lines())

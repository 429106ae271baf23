"""How each cell of a scene looks. Whatever a colour says, a character says too."""

from typing import NamedTuple

from cliff_tui.app.draw.palette import Palette
from cliff_tui.app.draw.shading import Shading
from cliff_tui.app.draw.tiles import CROSS_WIDTH, Look, Size
from cliff_tui.app.scene import Scene, View
from cliff_tui.words import number
from cliff_tui.worlds.plans import GROUND, START, Grid, Tile, standard_tiles
from cliff_tui.worlds.world import ARROWS

STANDARD = standard_tiles().keys()


class Marks(NamedTuple):
    arrows: str
    route: str
    agent: str
    trail: str
    fall: str
    arrival: str
    trap: str
    wall: str
    slip: str = "~"
    lit: str = "+"
    finding: str = "!"


UNICODE = Marks(ARROWS, "▲▼◄►", "●", "·", "╳", "★", "░", "▓")  # noqa: RUF001
ASCII = Marks("^v<>", "UDLR", "@", ".", "X", "*", ":", "#")


def marks_for(palette: Palette) -> Marks:
    return ASCII if palette.ascii else UNICODE


class Painter:
    def __init__(self, palette: Palette, scene: Scene, grid: Grid, size: Size, shading: Shading | None) -> None:
        self.palette, self.scene, self.grid, self.size, self.shading = palette, scene, grid, size, shading
        self.marks, self.symbols = marks_for(palette), grid.symbols
        shows_policy = scene.policy is not None and scene.view is not View.TILES
        self.policy = scene.policy.tolist() if scene.policy is not None and shows_policy else None
        self.shades = shading.shades.tolist() if shading else None
        self.route = set(scene.route[:-1])
        self.trail = {state: (place + 1) / len(scene.trail) for place, state in enumerate(scene.trail)}
        touched = [scene.agent, scene.cursor, scene.event.landing if scene.event else None]
        self.special = {*touched, *self.trail, *scene.lit, *scene.marks}

    def look(self, state: int) -> Look:
        symbol = self.symbols[state]
        tile = self.grid.tiles[symbol]
        look = self._ground(state, symbol, tile) if tile.kind == "ground" else self._fixture(symbol, tile)
        if self.scene.ripple and self.scene.event:
            look = self._rippled(look, state, self.scene.event.landing, self.scene.event.fell)
        return self._touched(look, state) if state in self.special else look

    def _fixture(self, symbol: str, tile: Tile) -> Look:
        colours, width, is_own = self.palette.colours, self.size.inner_width, symbol not in STANDARD
        if tile.kind == "wall":
            return Look(colours["wall"], symbol * is_own, ink=colours["dim"], fill=self.marks.wall)
        name = tile.name.upper() if tile.kind == "goal" else tile.name
        centre = name if len(name) <= width else symbol if is_own or tile.kind == "goal" else ""
        below = number(tile.reward) if is_own or self.scene.view is View.TILES else ""
        below = below if len(below) <= width else ""
        if tile.kind == "goal":
            return Look(colours["goal"], centre, below=below, bold=True)
        return Look(colours["trap"], centre, below=below, ink=colours["bad"], fill=self.marks.trap)

    def _ground(self, state: int, symbol: str, tile: Tile) -> Look:
        scene, palette, size, shading = self.scene, self.palette, self.size, self.shading
        badge = "" if symbol == GROUND else symbol
        paper = palette.colours["ground" if symbol in (GROUND, START) else "special"]
        if self.policy is None or not scene.world.active[state]:
            name = tile.name if len(tile.name) <= size.inner_width else symbol
            return Look(paper, name * bool(badge), below=number(tile.reward) * (symbol not in STANDARD), bold=True)
        action, on_route = self.policy[state], state in self.route
        arrow = "" if action < 0 else (self.marks.route if on_route else self.marks.arrows)[action]
        ink, crest = (palette.colours["route"], palette.colours["crest"]) if on_route else (None, None)
        if shading is None or self.shades is None or scene.q is None:
            return Look(paper, arrow, badge, ink=ink, crest=crest)
        # A cell that has learnt nothing stays plain, so that learning is seen to spread.
        paper = palette.ramp[self.shades[state]] if action >= 0 or scene.view is View.ERROR else paper
        if scene.view is View.Q:
            # Without seams, a darker row parts each cell from the next.
            is_banded = not size.has_seam and state // self.grid.shape[1] % 2
            paper = palette.blend(paper, palette.paper, 0.35) if is_banded else paper
            quad = self._quad(scene.q[state].tolist(), shading, action)
            return Look(paper, arrow, badge, ink=ink, quad=quad, best=action, crest=crest)
        has_room = size.inner_height > 1 and size.inner_width >= 3
        below = shading.text(shading.numbers[state], size.inner_width) if has_room else ""
        return Look(paper, arrow, badge, below, ink, crest=crest)

    def _quad(self, values: list[float], shading: Shading, best: int) -> tuple[str, ...]:
        width = self.size.inner_width
        if width >= CROSS_WIDTH:
            return tuple(shading.text(value, (width - 1) // 2) for value in values)
        arrows = [(self.marks.route if action == best else self.marks.arrows)[action] for action in range(4)]
        room = min(width - 1, 6)
        return tuple(arrow + shading.text(value, room).rjust(room) for arrow, value in zip(arrows, values, strict=True))

    def _rippled(self, look: Look, state: int, source: int, fell: bool) -> Look:
        (row, column), (from_row, from_column) = (divmod(each, self.grid.shape[1]) for each in (state, source))
        if max(abs(row - from_row), abs(column - from_column)) != self.scene.ripple:
            return look
        splash = self.palette.colours["crash" if fell else "cheer"]
        return look._replace(paper=self.palette.blend(look.paper, splash, 0.7 - 0.12 * self.scene.ripple))

    def _touched(self, look: Look, state: int) -> Look:
        scene, palette, marks, colours = self.scene, self.palette, self.marks, self.palette.colours
        width, event = self.size.inner_width, scene.event
        look = (
            look if self.size.has_seam or (state in self.trail and state != scene.agent) else look._replace(crest=None)
        )
        if event and state == event.landing:
            mark, word = (marks.fall, "FELL") if event.fell else (marks.arrival, "GOAL")
            below = number(event.reward) if len(number(event.reward)) <= width else ""
            centre = f"{mark} {word}" if width >= 6 else mark * min(width, 3)
            look = Look(colours["crash" if event.fell else "cheer"], centre, below=below, bold=True)
        elif state == scene.agent:
            look = self._with_agent(look)
        elif state in scene.marks:
            look = look._replace(paper=palette.blend(look.paper, colours["mark"], 0.75), badge=marks.finding)
        elif state in scene.lit:
            look = look._replace(
                paper=palette.blend(look.paper, colours["lit"], 0.2 + 0.55 * scene.lit[state]), badge=marks.lit
            )
        elif state in self.trail:
            paper = palette.blend(look.paper, colours["agent"], 0.3 * self.trail[state])
            look = look._replace(paper=paper, badge=look.badge or marks.trail)
        if state == scene.cursor:
            inside = (look.centre or " ")[: max(width - 2, 1)]
            paper = look.paper if state == scene.agent else palette.blend(look.paper, colours["series1"], 0.6)
            look = look._replace(paper=paper, centre=f"[{inside}]" if width > 2 else "[]", ink=None, bold=True)
        return look

    def _with_agent(self, look: Look) -> Look:
        last, agent = self.scene.last, self.marks.agent
        look = look._replace(paper=self.palette.colours["agent"], ink=None, bold=True, fill=" ")
        if look.quad and self.size.inner_width < CROSS_WIDTH:
            at = max(look.best, 0)
            return look._replace(quad=(*look.quad[:at], agent + look.quad[at][1:], *look.quad[at + 1 :]))
        arrow = look.centre if len(look.centre) == 1 and self.policy else ""
        beside = self.marks.slip if last and last.heading != last.action else arrow
        return look._replace(centre=agent if look.quad else agent + beside)

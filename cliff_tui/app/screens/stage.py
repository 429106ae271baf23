"""The layout that Train, Watch and the editor share."""

from collections.abc import Iterable

from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from cliff_tui.analysis.route import meant_route
from cliff_tui.analysis.solve import Solution
from cliff_tui.app.scene import Scene, View
from cliff_tui.app.screens.base import ModeScreen
from cliff_tui.app.widgets.board import Board
from cliff_tui.app.widgets.canvas import Canvas


def table_stage() -> Iterable[Widget]:
    """The board with its panels round it. The stylesheet says which of them show at which size."""
    main = Vertical(Board(), Canvas("update"), Canvas("chart"), id="main")
    yield Horizontal(
        main,
        Vertical(Canvas("run"), Canvas("q"), Canvas("verdict"), Board("exact", with_key=False), id="side"),
        id="top",
    )
    yield Canvas("story")


def draw_exact(screen: ModeScreen, exact: Solution | None, name: str) -> None:
    """On a very large screen, the exact policy has a board of its own."""
    board = screen.query_one("#exact", Board)
    if exact is None:
        board.show([], "The exact answer")
    elif board.is_shown:
        world = exact.world
        route = meant_route(world, exact.policy, world.origin).path
        board.draw(Scene(world, None, View.VALUES, exact.q, exact.policy, route=route), "The exact answer", name)

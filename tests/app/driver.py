"""Runs the app without a terminal, on a clock that the test winds."""

from contextlib import asynccontextmanager

from cliff_tui.app.app import CliffApp
from cliff_tui.app.screens.base import FRAME
from cliff_tui.app.session import Session
from cliff_tui.learning.setup import set_up


class Driver:
    def __init__(self, pilot):
        self.pilot, self.app, self.session = pilot, pilot.app, pilot.app.session

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def words(self):
        """The screen's text without its borders and spacing."""
        return " ".join(self.text.translate(dict.fromkeys(map(ord, "│─┃━"), " ")).split())

    @property
    def agent(self):
        return self.session.training.agent

    async def press(self, keys):
        for key in keys.split():
            await self.pilot.press(key)
            await self.settle()

    async def settle(self):
        """Until a screen that was opened or closed has been laid out and drawn."""
        quiet = 0
        while quiet < 4 and self.app.is_running:
            await self.pilot.pause(0)
            # Textual lays out on a timer of its own, and a new size asks for a new drawing.
            is_pending = any(node._layout_required for node in self.app.screen.walk_children(with_self=True))
            quiet = 0 if is_pending and self.app.return_code is None else quiet + 1

    async def type(self, text):
        """Into the field in focus, and then enter."""
        self.app.focused.value = text
        await self.press("enter")

    async def wait(self, seconds):
        for _ in range(int(seconds / FRAME)):
            if self.app.screen.is_busy:
                self.app.screen.tick(FRAME)
        self.app.screen.redraw()
        await self.settle()

    async def finish(self):
        """Let the screen do whatever it was asked to do at once."""
        while self.app.screen.is_busy:
            await self.wait(FRAME)

    async def click_cell(self, row, column):
        board = self.app.screen.query_one("#board")
        window = board._window
        x = 1 + window.left + window.columns.index(column) * window.size.width
        await self.pilot.click(board, (x, 1 + window.top + window.rows.index(row) * window.size.height))
        await self.settle()


@asynccontextmanager
async def started(mode="train", size=(80, 24), prepare=lambda session: None, **flags):
    session = Session(set_up({"seed": 1} | flags), ascii=flags.get("ascii", False))
    prepare(session)
    async with CliffApp(session, mode).run_test(size=size, notifications=True) as pilot:
        driver = Driver(pilot)
        await driver.settle()
        yield driver

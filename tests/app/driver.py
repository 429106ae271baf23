"""Runs the app without a terminal, on a clock that the test winds."""

import asyncio
from contextlib import asynccontextmanager, contextmanager
from typing import NamedTuple

import numpy as np
import pytest
from rich.cells import cell_len
from textual import events
from textual.strip import Strip

from cliff_tui.app.app import CliffApp
from cliff_tui.app.race.racing import Racing
from cliff_tui.app.screen import FRAME, ModeScreen
from cliff_tui.app.session import Session
from cliff_tui.app.train.trainings import Trainings
from cliff_tui.app.watch.watcher import Watcher
from tests.setups import set_up

_SPELT = {"+": "plus", "-": "minus", "?": "question_mark", "[": "left_square_bracket", "]": "right_square_bracket"}


class Patch(NamedTuple):
    """A rectangle of the screen."""

    strips: list[Strip]

    @property
    def lines(self):
        return [strip.text for strip in self.strips]

    @property
    def words(self):
        return " ".join(" ".join(self.lines).replace("▀", " ").split())

    @property
    def pixels(self):
        """Colours by row and column, two rows to a line. Where there is text, both are its background."""
        rows = []
        for strip in self.strips:
            places = [(char, each.style) for each in strip for char in each.text for _ in range(cell_len(char))]
            rows.append([(style.color if char == "▀" else style.bgcolor).get_truecolor() for char, style in places])
            rows.append([style.bgcolor.get_truecolor() for _, style in places])
        return np.array(rows)

    @property
    def brightness(self):
        """Of its commonest colour, from 0 to 255."""
        colours, counts = np.unique(self.pixels.reshape(-1, 3), axis=0, return_counts=True)
        return float(colours[counts.argmax()] @ [0.299, 0.587, 0.114])

    def where(self, colour):
        return (self.pixels == colour).all(axis=2)


class Driver:
    def __init__(self, pilot):
        self.pilot, self.app, self.session = pilot, pilot.app, pilot.app.session

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def words(self):
        """The screen's text without its borders and spacing."""
        return " ".join(self.text.translate(dict.fromkeys(map(ord, "│─┃━▀"), " ")).split())

    @property
    def training(self):
        return self.session.state(Trainings).current

    @property
    def run(self):
        return self.training.run

    @property
    def racing(self):
        return self.session.state(Racing)

    @property
    def watching(self):
        return self.session.state(Watcher).watching

    @property
    def board(self):
        return next(each for each in self.app.screen.query("Board") if each.place)

    def colour(self, role):
        return self.app.palette.colours[role]

    async def press(self, keys, then=2.0):
        """After each key, the character has `then` seconds to move, though nothing else does."""
        for key in keys.split():
            await self.send(key)
            await self.settle()
            await self.animate(then)

    async def send(self, *keys):
        """All at once, as from a quick typist or a slow connection."""
        for key in keys:
            self.app.post_message(events.Key(_SPELT.get(key, key), key if len(key) == 1 else None))
        await self._take_keys()

    async def _take_keys(self):
        """Not with the pilot, which would wait on the widgets of a dialog that closes meanwhile."""
        while (self.app.typeahead.is_busy or self.app.message_queue_size) and self.app.return_code is None:
            await asyncio.sleep(0)

    async def animate(self, seconds):
        if self.app.is_running and isinstance(self.app.screen, ModeScreen):
            for board in self.app.screen.query("Board"):
                board.motion.advance(seconds)
            self.app.screen.redraw()
            await self.settle()

    async def settle(self):
        """Until a screen that was opened or closed has been laid out and drawn."""
        quiet = 0
        while quiet < 4 and self.app.is_running:
            await self.pilot.pause(0)
            # Textual lays out on a timer of its own, and a new size asks for a new drawing.
            is_pending = any(node._layout_required for node in self.app.screen.walk_children(with_self=True))
            quiet = 0 if is_pending and self.app.return_code is None else quiet + 1

    async def until(self, condition):
        """For what Textual does on timers of its own. However slow the machine, only a hang fails."""
        async with asyncio.timeout(120):
            while not condition():
                await self.pilot.pause(0.01)

    async def type(self, text):
        """Into the field in focus, and then enter."""
        self.app.focused.value = text
        await self.press("enter")

    async def wait(self, seconds):
        for _ in range(int(seconds / FRAME)):
            if self.app.screen.state.is_busy:
                self.app.screen.state.tick(FRAME)
        self.app.screen.redraw()
        await self.settle()

    async def finish(self):
        """Let the screen do whatever it was asked to do at once."""
        while self.app.screen.state.is_busy:
            await self.wait(FRAME)

    def patch(self, x, y, width, height):
        return Patch(
            [strip.crop(x, x + width) for strip in self.app.screen._compositor.render_strips()[y : y + height]]
        )

    def panel(self, title):
        """What is below the title, and inside the margins, of the card whose title begins so."""
        card = next(each for each in self.app.screen.query("Card") if each.place and each.title.startswith(title))
        return self.patch(*card.place.shrink((1, 1, 0, 1)))

    @property
    def narration(self):
        return self.patch(*self.app.screen.narration_panel.place).words

    @property
    def grid(self):
        """All of the tiles that show."""
        viewport = self.board.renderer.viewport
        return self.patch(*self._cell_region(viewport.rows[0], viewport.columns[0])[:2], *viewport.part[2:])

    def cell(self, row, column):
        return self.patch(*self._cell_region(row, column))

    async def click_cell(self, row, column):
        await self.pilot.click(offset=self._cell_region(row, column)[:2])
        await self.settle()

    def _cell_region(self, row, column):
        board, viewport = self.board, self.board.renderer.viewport
        x = board.place.x + viewport.left + viewport.columns.index(column) * viewport.tile.width
        y = board.place.y + board.top + viewport.top + viewport.rows.index(row) * viewport.tile.height
        return x, y, *viewport.tile


@contextmanager
def _time_standing_still():
    """Only the driver moves time on."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ModeScreen, "_frame", lambda screen: None)
        patch.setattr("textual.app.wait_for_idle", lambda *_: asyncio.sleep(0))
        yield


@asynccontextmanager
async def started(mode="train", size=(80, 24), prepare=lambda session: None, table=None, paused=False, **flags):
    session = Session(set_up({"seed": 1} | flags), table, flags.get("ascii", False), paused)
    prepare(session)
    with _time_standing_still():
        async with CliffApp(session, mode).run_test(size=size, notifications=True) as pilot:
            driver = Driver(pilot)
            await driver.settle()
            yield driver

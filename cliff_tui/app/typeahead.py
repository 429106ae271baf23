"""Keys that arrive together take effect one at a time, each on the screen that the one before it has left."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable

from textual import events
from textual.app import App
from textual.message_pump import MessagePump
from textual.screen import ModalScreen

# A key in a dialog goes to the focus, comes back to the app as a binding, and sends a message that has its own answer.
_ROUNDS_IN_A_DIALOG = 3
_LONGEST_WAIT = 5


class Typeahead:
    """Textual sends each key to whatever has the focus as it arrives, though the key before may be opening a dialog."""

    def __init__(self, app: App[None], deliver: Callable[[events.Event], Awaitable[None]]) -> None:
        self._app, self._deliver = app, deliver
        self._waiting: deque[events.Event] = deque()
        self.is_busy = False

    async def add(self, event: events.Event) -> None:
        self._waiting.append(event)
        if not self.is_busy:
            await self._deliver_next()

    async def _deliver_next(self) -> None:
        self.is_busy = bool(self._waiting)
        if self.is_busy:
            event = self._waiting.popleft()
            await self._deliver(event)
            self._task = asyncio.create_task(self._go_on_after(event))

    async def _go_on_after(self, event: events.Event) -> None:
        try:
            if not isinstance(event, events.MouseMove):
                await asyncio.wait_for(self._settle(), _LONGEST_WAIT)
        except TimeoutError:
            pass  # a key that is early is better than a keyboard that is dead
        finally:
            self._app.call_later(self._deliver_next)

    async def _settle(self) -> None:
        app, settled = self._app, None
        while app.screen_stack and app.screen is not settled:
            settled, is_dialog = app.screen, isinstance(app.screen, ModalScreen)
            for _ in range(_ROUNDS_IN_A_DIALOG if is_dialog else 1):
                for node in (*(settled.walk_children(reverse=True) if is_dialog else ()), settled, app):
                    await _caught_up(node)


async def _caught_up(node: MessagePump) -> None:
    """Until it has handled the messages that it has now, or has closed."""
    done = asyncio.get_running_loop().create_future()
    if node.call_later(done.set_result, None):
        await asyncio.wait([done, node.task], return_when=asyncio.FIRST_COMPLETED)

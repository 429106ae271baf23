import asyncio

import pytest

from cliff_tui.app.running import learning
from cliff_tui.app.screen import ModeScreen
from cliff_tui.engine.jit.kernel import Kernel


@pytest.fixture(autouse=True)
def _time_stands_still(monkeypatch):
    """Only the driver moves time on, and a busy machine never costs a frame its steps."""
    monkeypatch.setattr(ModeScreen, "_frame", lambda screen: None)
    monkeypatch.setattr(Kernel, "load_in_background", lambda kernel: None)
    monkeypatch.setattr("textual.app.wait_for_idle", lambda *_: asyncio.sleep(0))
    monkeypatch.setattr(learning, "FRAME_BUDGET", 0.1)

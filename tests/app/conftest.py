import asyncio

import pytest

from cliff_tui.app.modes import pace, racing, training
from cliff_tui.app.screens.base import ModeScreen
from cliff_tui.learning.kernels import Kernel


@pytest.fixture(autouse=True)
def _time_stands_still(monkeypatch):
    """Only the driver moves time on, and a busy machine never costs a frame its steps."""
    monkeypatch.setattr(ModeScreen, "_frame", lambda screen: None)
    monkeypatch.setattr(Kernel, "request", lambda kernel: None)
    monkeypatch.setattr("textual.app.wait_for_idle", lambda *_: asyncio.sleep(0))
    for module in (pace, racing, training):
        monkeypatch.setattr(module, "FRAME_BUDGET", 0.1)

import pytest

from cliff_tui.app.running import learning
from cliff_tui.engine.jit.kernel import Kernel


@pytest.fixture(autouse=True)
def _nothing_hurries(monkeypatch):
    """A busy machine never costs a frame its steps."""
    monkeypatch.setattr(Kernel, "load_in_background", lambda kernel: None)
    monkeypatch.setattr(learning, "FRAME_BUDGET", 0.1)

import sys

import pytest


@pytest.fixture
def debug(cli, write):
    def run(script, flags="--json", name="agent.py"):
        return cli(f"debug {flags} --python", sys.executable, write(name, script))

    return run

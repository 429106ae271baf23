"""The benchmark: python -m tests.benchmarks [learning] [commands] [api] [debug] [planning] [app] [soak]"""

import compileall
import sys
import tempfile
from pathlib import Path

import cliff_tui
from tests.benchmarks import api, app, commands, debug, learning, planning
from tests.worlds_for_tests import corridor_matrix, scattered_map

PARTS = {
    "learning": learning.main,
    "commands": commands.main,
    "api": api.main,
    "debug": debug.main,
    "planning": planning.main,
    "app": app.main,
    "soak": lambda _: app.soak(10),
}

# An install has its byte code compiled, and a checkout may not.
compileall.compile_dir(Path(cliff_tui.__file__).parent, quiet=1)

with tempfile.TemporaryDirectory() as temporary:
    folder = Path(temporary)
    for rows, columns in ((4, 12), (20, 24), (50, 50)):
        (folder / f"{rows}x{columns}.txt").write_text(scattered_map(rows, columns))
    (folder / "64-rooms.txt").write_text(corridor_matrix(64))
    for part in sys.argv[1:] or ("learning", "commands", "api", "debug", "planning", "app"):
        print(f"\n== {part}", flush=True)
        PARTS[part](folder)

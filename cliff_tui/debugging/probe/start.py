"""`python start.py SCRIPT ARGUMENTS…` loads this folder as a package, under a name that no script will want."""

import importlib
import sys
from pathlib import Path
from types import ModuleType

if __name__ == "__main__":
    package = sys.modules["_cliff_tui_probe"] = ModuleType("_cliff_tui_probe")
    package.__path__ = [str(Path(__file__).parent)]
    probe = importlib.import_module("_cliff_tui_probe.running").Probe()
    sys.exit(probe.run(Path(sys.argv[1]), sys.argv[2:]))

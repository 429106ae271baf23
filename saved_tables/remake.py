"""Trains the tables that tables.toml lists, into this folder or the one given."""

import subprocess
import sys
import tomllib
from pathlib import Path

here = Path(__file__).parent
folder = Path(sys.argv[1]) if sys.argv[1:] else here
for name, entry in tomllib.loads((here / "tables.toml").read_text(encoding="utf-8")).items():
    table = folder / f"{name}.npy"
    # Its description would otherwise keep an entry for the table that it replaces.
    table.unlink(missing_ok=True)
    command = [sys.executable, "-m", "cliff_tui", "train", *entry["flags"].split(), "--out", str(table), "--force"]
    subprocess.run(command, check=True)

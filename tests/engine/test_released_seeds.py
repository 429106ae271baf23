"""A seed gives the bytes that it gave in version 0.1.0, whose own `train --out` made these checksums."""

import hashlib
import json
from pathlib import Path

import pytest

from tests.conftest import ROOT

CHECKSUMS = json.loads((ROOT / "tests" / "fixtures" / "seeded-tables-0.1.0.json").read_text())
FLAGS = "--seed 7 --episodes 40 --max-steps 100 --initial-q 0.5 --epsilon-decay 0.99"


@pytest.mark.parametrize(("world", "algo"), [(world, algo) for world in CHECKSUMS for algo in CHECKSUMS[world]])
def test_the_saved_table(cli, world, algo):
    cli(f"train --world {world} --algo {algo} {FLAGS} --out q.npy")
    assert hashlib.sha256(Path("q.npy").read_bytes()).hexdigest()[:16] == CHECKSUMS[world][algo]

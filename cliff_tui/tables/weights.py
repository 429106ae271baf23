"""The log-odds that a unit of each kind of evidence is worth. `python -m tests.corpus.fit_weights` remakes them."""

import tomllib
from functools import cache
from pathlib import Path

import numpy as np

from cliff_tui.arrays import Floats

WEIGHTS_FILE = Path(__file__).with_suffix(".toml")


@cache
def weights_for(section: str, kinds: tuple[str, ...]) -> Floats:
    weights = tomllib.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))[section]
    return np.array([weights[kind] for kind in kinds])

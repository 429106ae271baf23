import contextlib
import json
import os
import pickle
import random
import sys
import tracemalloc
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from dataclasses import dataclass
from enum import Enum, IntEnum
from pathlib import Path

import numpy as np
import pytest

from cliff_tui.errors import CliffError
from tests.saved_files import Q, archive, found_in, npy, only_table, torch_file, zipped

Cell = namedtuple("Cell", "row column")
Action = IntEnum("Action", "UP DOWN LEFT RIGHT", start=0, module=__name__)
Heading = Enum("Heading", {name.upper(): name for name in ("up", "down", "left", "right")}, module=__name__)
PAIRS = [(state, action) for state in range(48) for action in range(4)]


@dataclass(frozen=True)
class Position:
    row: int
    column: int


class Agent:
    def __init__(self):
        self.me, self.random, self.memory = self, np.random.default_rng(0), deque([(0, 1, -1.0, 2)] * 48)
        self.visits, self.q = np.ones((48, 4)), Q


class Table(dict):
    pass


VALUES = {
    "array": Q,
    "by column": np.asfortranarray(Q),
    "big-endian": Q.astype(">f4"),
    "strided": np.repeat(Q, 2, axis=1)[:, ::2],
    "transposed": np.ascontiguousarray(Q.reshape(4, 12, 4).transpose(1, 0, 2)).transpose(1, 0, 2),
    "matrix": Q.view(np.matrix),
    "objects": np.asfortranarray(Q.astype(object)),
    "lists": Q.tolist(),
    "rows": list(Q),
    "defaultdict": defaultdict(list, {np.int64(state): Q[state] for state in range(48)}),
    "ordered": OrderedDict(enumerate(Q.tolist())),
    "counter": Counter({pair: Q[pair] for pair in PAIRS}),
    "subclass": Table(enumerate(Q)),
    "named tuples": {(Cell(*divmod(s, 12)), Action(a)): Q[s, a] for s, a in PAIRS},
    "data classes": {Position(*divmod(s, 12)): dict(zip(Heading, Q[s], strict=True)) for s in range(48)},
    "numpy strings": {s: dict(zip(np.array(["u", "d", "l", "r"]), Q[s], strict=True)) for s in range(48)},
    "agent": Agent(),
    "tuple": (0.9, {1, 2}, b"", bytearray(b"a"), 2**200, None, True, Q),
}


@pytest.mark.parametrize("protocol", range(6))
@pytest.mark.parametrize("name", VALUES)
def test_every_protocol_and_kind_of_value(name, protocol):
    np.testing.assert_array_equal(only_table(pickle.dumps(VALUES[name], protocol)).values.reshape(48, 4), Q)


def python_2(string):
    """An array as NumPy 1 pickled it there, with its bytes in a plain string."""
    start = b"cnumpy.core.multiarray\n_reconstruct\np1\n(cnumpy\nndarray\n(I0\ntS'b'\ntRp2\n(I1\n(L48L\nL4L\nt"
    return start + b"cnumpy\ndtype\n(S'f8'\nI0\nI1\ntR(I3\nS'<'\nNNNI-1\nI-1\nI0\ntbI00\n" + string + b"tb."


QUOTED = b"S" + repr(Q.tobytes())[1:].encode() + b"\n"
FILES = {
    "Python 2, text": python_2(QUOTED),
    "Python 2, Windows": python_2(QUOTED).replace(b"\n", b"\r\n"),
    "Python 2, binary": python_2(b"T" + Q.nbytes.to_bytes(4, "little") + Q.tobytes()),
    "npy of a dictionary": npy(dict(enumerate(Q))),
    "tensor": torch_file(Q, 0, (48, 4), (4, 1)),
    "view of a tensor": torch_file(np.append([7, 7], Q.T), 2, (48, 4), (1, 48)),
    "array in torch's zip": zipped({"a/data.pkl": pickle.dumps({"q": Q}, 2)}),
}


@pytest.mark.parametrize("name", FILES)
def test_pickles_from_elsewhere(name):
    np.testing.assert_array_equal(only_table(FILES[name]).values, Q)


def test_objects_in_an_npz():
    found = found_in(archive(q=npy(dict(enumerate(Q))), settings=npy({"gamma": 0.9})))
    np.testing.assert_array_equal(found["q"].read()[0].values, Q)
    with pytest.raises(CliffError, match="holds 'gamma'"):
        found["settings"].read()


class Trap:
    def __reduce__(self):
        return os.mkdir, ("it-ran",)


@pytest.mark.parametrize("saved", [pickle.dumps, npy, lambda value: zipped({"a/data.pkl": pickle.dumps(value, 2)})])
def test_nothing_that_a_pickle_names_is_called(saved):
    np.testing.assert_array_equal(only_table(saved({"trap": Trap(), "q": Q})).values, Q)
    assert not Path("it-ran").exists()


def test_nothing_that_a_pickle_names_is_imported(write, monkeypatch):
    write("homework.py", "def run(): pass")
    monkeypatch.syspath_prepend(Path.cwd())
    with pytest.raises(CliffError, match="made by 'run'"):
        found_in(b"chomework\nrun\n(tR.")
    assert "homework" not in sys.modules


def doubled(times, kind):
    value = kind([0.5, 0.5])
    for _ in range(times):
        value = kind([value, value])
    return value


def circle():
    value = []
    value.append(value)
    return value


START = b"\x80\x04"
DOUBLED_TUPLE = b"K\x00" + b"2\x86" * 200
HOSTILE = {
    "far memo": START + b"Nr\xff\xff\xff\x7f.",
    "long bytes": START + b"\x8e" + (2**40).to_bytes(8, "little") + b".",
    "long bytearray": START + b"\x96" + (2**33).to_bytes(8, "little") + b".",
    "huge number": pickle.dumps({2**100_000: 2**100_000}),
    "doubled list": pickle.dumps(doubled(200, list)),
    "doubled in a table": pickle.dumps({0: doubled(200, list)}),
    "doubled key": START + b"}" + DOUBLED_TUPLE + b"Ns.",
    "doubled in a set": START + b"\x8f(" + DOUBLED_TUPLE + b"\x90.",
    "doubled name": START + DOUBLED_TUPLE + b"2\x93.",
    "deep key": START + b"})" + b"\x85" * 100_000 + b"Ns.",
    "deep list": START + b"]" * 100_000 + b"a" * 99_999 + b".",
    "wide": pickle.dumps([[[[0.5] * 999] * 999] * 999] * 999),
    "circle": pickle.dumps(circle()),
    "shape beyond the bytes": python_2(QUOTED).replace(b"L48L", b"L48000000000L"),
    "tensor beyond its storage": torch_file(Q, 1, (48, 4), (4, 1)),
    "backward tensor": torch_file(Q, 0, (48, 4), (-4, 1)),
    "endless tensor": torch_file(Q, 0, (2**30, 2**30), (0, 0)),
    "zip bomb": zipped({"a/data.pkl": bytes(17 << 20)}),
}


@pytest.mark.parametrize("name", HOSTILE)
def test_a_hostile_file_is_refused_in_little_memory(name):
    tracemalloc.start()
    try:
        with pytest.raises(CliffError) as refusal:
            found_in(HOSTILE[name])
        assert tracemalloc.get_traced_memory()[1] < 30 << 20
    finally:
        tracemalloc.stop()
    assert len(str(refusal.value)) < 300


def test_copying_one_string_again_and_again_is_stopped():
    text = b"X" + (1 << 20).to_bytes(4, "little") + bytes(1 << 20)
    program = START + b"c_codecs\nencode\n\x94" + text + b"N\x86\x94" + b"h\x00h\x01R0" * 1000 + b"."
    with pytest.raises(CliffError, match="too many separate values"):
        found_in(program)


def mutated(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 5])):
        at = rng.randrange(min(len(data), rng.choice([200, len(data)])) + 1)
        elsewhere = rng.randrange(len(data) + 1)
        piece = rng.choice([b"", rng.randbytes(1), data[elsewhere : elsewhere + rng.choice([1, 4, 30])]])
        data[at : at + rng.choice([0, len(piece), len(piece), 3])] = piece
    return bytes(data)


SMALL = {"gamma": 0.9, "Q1": dict(enumerate(Q[:16].tolist())), "Q2": Q[:16].tolist(), "policy": [list("↓→HG")] * 4}
ORIGINALS = {
    **{f"agent {protocol}": pickle.dumps(Agent(), protocol) for protocol in (0, 2, 5)},
    **{name: pickle.dumps(VALUES[name]) for name in ("objects", "named tuples", "numpy strings")},
    **FILES,
    "npy of text": npy(np.array(SMALL["policy"])),
    "json": json.dumps(SMALL).encode(),
    "printed": str(SMALL | {"V": Q[:16, 0]}).encode(),
    "arrows": "Policy:\nS↓ [→] ↓ ←\n ↓  H  ↓ H\n".encode() * 2,
}


@pytest.mark.parametrize("name", ORIGINALS)
def test_a_damaged_file_is_a_table_or_a_refusal(name):
    rng = random.Random(name)
    for _ in range(100):
        with contextlib.suppress(CliffError):
            for found in found_in(mutated(ORIGINALS[name], rng)).values():
                assert all(numbers.values.dtype == np.float64 for numbers in found.read())

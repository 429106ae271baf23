"""Files as people save them, and what the product finds in them."""

import io
import pickle
import zipfile
from collections import OrderedDict

import numpy as np

from cliff_tui.tables.sources import tables_in_file
from tests.setups import set_up

WORLDS = [set_up({"world": name}).world for name in ("cliff", "lake", "lake8", "maze", "windy", "rooms")]
Q = -np.arange(1, 193).reshape(48, 4) / 8  # every entry differs, and is exact in any type of float


def found_in(data):
    return tables_in_file(data.encode() if isinstance(data, str) else data, WORLDS, False)


def only_table(data):
    found = found_in(data)
    assert list(found) == [None]
    return found[None].read()[0]


def npy(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


def header(shape):
    stream = io.BytesIO()
    np.lib.format.write_array_header_1_0(stream, {"descr": "<f8", "fortran_order": False, "shape": shape})
    return stream.getvalue()


def zipped(members, method=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as file:
        for name, data in members.items():
            file.writestr(zipfile.ZipInfo(name), data, method)
    return stream.getvalue()


def archive(**members):
    return zipped({f"{name}.npy": data for name, data in members.items()})


def torch_file(numbers, offset, shape, strides):
    """What torch.save writes for {"q": a float32 tensor}."""

    def pushed(*values):
        return b"".join(pickle.dumps(value, 2)[2:-1] for value in values)

    storage = b"(" + pushed("storage") + b"ctorch\nFloatStorage\n" + pushed("0", "cpu", numbers.size) + b"tQ"
    arguments = storage + pushed(offset, shape, strides, False, OrderedDict())
    program = b"\x80\x02}" + pushed("q") + b"ctorch._utils\n_rebuild_tensor_v2\n(" + arguments + b"tRs."
    return zipped({"q/data.pkl": program, "q/data/0": numbers.astype("<f4").tobytes(), "q/version": "3"})

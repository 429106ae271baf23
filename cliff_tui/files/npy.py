"""NumPy's own files, with the header checked before any array is made. Nothing here unpickles."""

import io
import math
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cliff_tui.errors import CliffError, errors_about
from cliff_tui.files.disk import LIMIT, MAX_BYTES

NPY_MAGIC, ZIP_MAGIC = b"\x93NUMPY", b"PK\x03\x04"
MAX_ARRAYS = 1000
FROM_DICTIONARY = "for a dictionary of states, np.save('q.npy', [Q[s] for s in range(STATES)])"


def read_npy(data: bytes) -> NDArray[np.float64]:
    stream = io.BytesIO(data)
    try:
        with warnings.catch_warnings(action="ignore"):
            major, _ = np.lib.format.read_magic(stream)
            read_header = np.lib.format.read_array_header_1_0 if major == 1 else np.lib.format.read_array_header_2_0
            shape, by_column, dtype = read_header(stream)
    except Exception as error:  # the header is parsed as a Python literal, which fails in many ways
        raise CliffError("the .npy header is cut short or damaged") from error
    if dtype.hasobject:
        raise CliffError(
            "this .npy holds pickled Python objects, which are never loaded because they can run code. If you trust "
            f"it, re-save it: Q = np.load(FILE, allow_pickle=True).tolist(); np.save('q.npy', Q); {FROM_DICTIONARY}"
        )
    count = math.prod(shape)
    if count * dtype.itemsize > MAX_BYTES:
        raise CliffError(f"the header declares shape {shape}, {count * dtype.itemsize // 2**20:,} MB; {LIMIT}")
    _check_can_hold_table(shape, dtype)
    found = (len(data) - stream.tell()) // dtype.itemsize
    if found < count:
        raise CliffError(f"the file is cut short: shape {shape} needs {count:,} numbers and it holds {found:,}")
    if data.startswith(NPY_MAGIC, stream.tell() + count * dtype.itemsize):
        raise CliffError("the file holds several arrays, one after another; give np.save the name, not an open file")
    return as_real_array(
        np.frombuffer(data, dtype, count, stream.tell()).reshape(shape, order="F" if by_column else "C")
    )


def as_real_array(values: Any) -> NDArray[np.float64]:
    """A copy, in float64."""
    try:
        array = np.asarray(values)
    except (ValueError, TypeError, RuntimeError) as error:
        raise CliffError(f"it cannot be made into an array: {str(error).partition('. ')[0]}") from error
    if array.nbytes > MAX_BYTES:
        raise CliffError(f"the array is {array.nbytes // 2**20:,} MB; {LIMIT}")
    _check_can_hold_table(array.shape, array.dtype)
    with np.errstate(all="ignore"):
        return array.astype(np.float64, order="C")


def _check_can_hold_table(shape: tuple[int, ...], dtype: np.dtype[Any]) -> None:
    if dtype.kind not in "iuf":
        kinds = {"b": "true/false values", "c": "complex numbers", "U": "text", "S": "text", "O": "Python objects"}
        raise CliffError(f"the array holds {kinds.get(dtype.kind, dtype)}; expected real numbers")
    if min(shape, default=1) < 1 or len(shape) > 8:
        raise CliffError(f"the array has shape {shape}, which holds no table")


def split_npz(data: bytes) -> dict[str, bytes]:
    """The .npy files inside an archive, by name."""
    import zipfile

    with errors_about("the archive"):
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                members = [member for member in archive.infolist() if member.filename.endswith(".npy")]
                size = sum(member.file_size for member in members)
                if size > MAX_BYTES:
                    raise CliffError(f"its arrays unpack to {size // 2**20:,} MB; {LIMIT}")
                if len(members) > MAX_ARRAYS:
                    raise CliffError(f"it holds {len(members):,} arrays; the limit is {MAX_ARRAYS:,}")
                if not members and any(name.endswith(".pkl") for name in archive.namelist()):
                    raise CliffError(
                        "it is a PyTorch pickle, which is never loaded because it can run code. "
                        "If you trust it, re-save it: np.save('q.npy', torch.load(FILE).numpy())"
                    )
                if not members:
                    raise CliffError("it holds no .npy arrays; save a spreadsheet as CSV, and unpack a zip file")
                return {member.filename[:-4]: archive.open(member).read(member.file_size) for member in members}
        except CliffError:
            raise
        except Exception as error:  # each compression method has errors of its own
            raise CliffError("it is cut short or damaged") from error


def npy_bytes(array: NDArray[np.float64]) -> bytes:
    stream = io.BytesIO()
    np.save(stream, np.ascontiguousarray(array))
    return stream.getvalue()

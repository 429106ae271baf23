"""NumPy's own files, with the header checked before any array is made."""

import io
import math
import sys
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cliff_tui.errors import CliffError
from cliff_tui.files.disk import LIMIT, MAX_BYTES

NPY_MAGIC, ZIP_MAGIC = b"\x93NUMPY", b"PK\x03\x04"
_LONGEST_TEXT = 200  # of a string in an array, which is at most one row of a map


def read_npy(data: bytes) -> NDArray[np.float64]:
    contents = npy_contents(data)
    return as_real_array(None if isinstance(contents, bytes) else contents)


def npy_contents(data: bytes) -> NDArray[Any] | bytes:
    """The array as it was saved or, if it is of Python objects, the pickle that holds them."""
    stream = io.BytesIO(data)
    try:
        with warnings.catch_warnings(action="ignore"):
            major, _ = np.lib.format.read_magic(stream)
            read_header = np.lib.format.read_array_header_1_0 if major == 1 else np.lib.format.read_array_header_2_0
            shape, by_column, dtype = read_header(stream)
    except Exception as error:  # the header is parsed as a Python literal, which fails in many ways
        raise CliffError("the .npy header is cut short or damaged") from error
    if dtype.hasobject:
        return data[stream.tell() :]
    count = math.prod(shape)
    if count * dtype.itemsize > MAX_BYTES:
        raise CliffError(f"the header declares shape {shape}, {count * dtype.itemsize // 2**20:,} MB; {LIMIT}")
    _check_shape(shape)
    if dtype.itemsize == 0 or dtype.subdtype:
        raise CliffError("the .npy header is damaged")
    found = (len(data) - stream.tell()) // dtype.itemsize
    if found < count:
        raise CliffError(f"the file is cut short: shape {shape} needs {count:,} numbers and it holds {found:,}")
    if data.startswith(NPY_MAGIC, stream.tell() + count * dtype.itemsize):
        raise CliffError("the file holds several arrays, one after another; give np.save the name, not an open file")
    return np.frombuffer(data, dtype, count, stream.tell()).reshape(shape, order="F" if by_column else "C")


def as_real_array(values: Any) -> NDArray[np.float64]:
    """A copy, in float64."""
    try:
        array = np.asarray(values)
    except (ValueError, TypeError, RuntimeError) as error:
        raise CliffError(f"it cannot be made into an array: {str(error).partition('. ')[0]}") from error
    if array.nbytes > MAX_BYTES:
        raise CliffError(f"the array is {array.nbytes // 2**20:,} MB; {LIMIT}")
    if array.dtype.kind not in "iuf":
        kinds = {"b": "true/false values", "c": "complex numbers", "U": "text", "S": "text", "O": "Python objects"}
        raise CliffError(f"the array holds {kinds.get(array.dtype.kind, array.dtype)}; expected real numbers")
    _check_shape(array.shape)
    with np.errstate(all="ignore"):
        return array.astype(np.float64, order="C")


def as_lists(array: NDArray[Any]) -> Any:
    """Like `tolist`, for an array whose text may be bytes, very long, or damaged."""
    if array.dtype.kind == "S":
        array = np.char.decode(array.astype(f"S{min(array.itemsize, _LONGEST_TEXT)}"), "latin-1")
    elif array.dtype.kind == "U":
        array = array.astype(f"U{min(array.itemsize // 4, _LONGEST_TEXT)}", order="C")
        if np.frombuffer(array.tobytes(), np.uint32).max(initial=0) > sys.maxunicode:
            raise CliffError("the array's text is damaged")
    return array.tolist()


def _check_shape(shape: tuple[int, ...]) -> None:
    if min(shape, default=1) < 1 or len(shape) > 8:
        raise CliffError(f"the array has shape {shape}, which holds no table")


def npy_bytes(array: NDArray[np.float64]) -> bytes:
    stream = io.BytesIO()
    np.save(stream, np.ascontiguousarray(array))
    return stream.getvalue()

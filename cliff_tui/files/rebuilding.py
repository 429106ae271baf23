"""What the names in a pickle stand for. Arrays are built here from their shape, type and bytes; nothing is called."""

import math
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from cliff_tui.errors import CliffError
from cliff_tui.files.forms import JOBLIB, PANDAS, SPARSE, TENSOR
from cliff_tui.files.npy import as_lists
from cliff_tui.files.saved import Allowance, StandIn, Unread, key_text

_BYTES_A_STEP = 64
_PLAIN_TYPE = re.compile(r"[biufcSUO]\d{1,4}")
_TORCH_TYPES = {"Double": "f8", "Float": "f4", "Half": "f2", "Long": "i8", "Int": "i4", "Short": "i2"}
_TORCH_TYPES |= {"Char": "i1", "Byte": "u1", "Bool": "b1"}
_UNREAD = {"pandas.core.frame": PANDAS, "pandas.core.series": PANDAS, "pandas DataFrame": PANDAS}
_UNREAD |= {"pandas Series": PANDAS, "scipy.sparse": SPARSE, "torch.storage _load_from_bytes": TENSOR}


class Rebuilder:
    def __init__(self, allowance: Allowance, storages: Mapping[str, bytes]) -> None:
        self._allowance, self._storages = allowance, storages

    def named(self, module: str, name: str) -> StandIn | Unread:
        self._allowance.spend(10)
        full_name = f"{key_text(module)} {key_text(name)}"
        if full_name.startswith("joblib.numpy_pickle"):
            raise CliffError(JOBLIB)  # raw bytes follow, which are no part of the pickle
        reasons = [reason for start, reason in _UNREAD.items() if full_name.startswith(start)]
        return Unread(reasons[0]) if reasons else StandIn(key_text(name))

    def called(self, function: StandIn | Unread, arguments: tuple[Any, ...]) -> Any:
        """What the call would have given, if that is data, and otherwise a stand-in for it."""
        if not isinstance(function, StandIn):
            return function if isinstance(function, Unread) else StandIn("object")
        match function.name, arguments:
            case "scalar", (np.dtype() as dtype, data):
                scalar = self._array((1,), dtype, data, False)
                return (as_lists(scalar) if isinstance(scalar, np.ndarray) else scalar)[0]
            case "encode", (str(text), _):
                return self._bytes(text)
            case "bytes", ():
                return b""
            case "_frombuffer", (data, dtype, shape, "C" | "F" as order):
                return self._array(shape, dtype, data, order == "F")
            case "_frombuffer", (data, dtype, shape, "K", axes):
                return self._array(shape, dtype, data, False).transpose(_sizes(axes))
            case "_create_array", (_, _, state, *_):  # dill's way
                return self.with_state(StandIn("_reconstruct"), state)
            case "_rebuild_tensor_v2" | "_rebuild_tensor_v3", (storage, offset, shape, strides, *_):
                return self._tensor(storage, _sizes((offset,))[0], _sizes(shape), _sizes(strides))
            case "_rebuild_parameter" | "Counter", (value, *_):
                return value
            case "getattr", (StandIn(), str(member)):  # of an Enum
                return member
            case "_reconstructor", (kind, _, contents):  # how protocols 0 and 1 make any object
                return contents if isinstance(contents, dict | list) and contents else self.called(kind, (contents,))
            case "OrderedDict", (list(pairs),):  # Python 2's way
                self._allowance.spend(8 * len(pairs))
                return {key_text(key): value for key, value in pairs}
        return StandIn(function.name, arguments if isinstance(arguments, tuple) else ())

    def with_state(self, blank: Any, state: Any) -> Any:
        """An object is pickled in two parts: a call that makes a blank one, and then its state."""
        if not isinstance(blank, StandIn):
            return blank
        match blank.name, state:
            case "dtype", (_, "<" | ">" | "|" | "=" as byte_order, *_):
                code = key_text(blank.arguments[0])
                if _PLAIN_TYPE.fullmatch(code):
                    return np.dtype(object) if code[0] == "O" else np.dtype(byte_order + code)
            case "_reconstruct", (_, shape, dtype, by_column, data):
                return self._array(shape, dtype, data, bool(by_column))
            case _ if not blank:  # a dictionary of a class of its own keeps its items, and not its attributes
                for attributes in state[:2] if isinstance(state, tuple) else [state]:  # the second are its slots
                    if isinstance(attributes, dict):
                        self._allowance.spend(len(attributes) + 4)
                        blank.update(attributes)
        return blank

    def _array(self, shape: Any, dtype: Any, data: Any, by_column: bool) -> Any:
        """An array of Python objects becomes lists, which unlike arrays are safe to nest deeply."""
        shape = _sizes(shape)
        if not isinstance(dtype, np.dtype):
            return Unread("it holds an array of records or dates; expected real numbers")
        if not dtype.hasobject:
            return np.frombuffer(self._bytes(data), dtype).reshape(shape, order="F" if by_column else "C")
        if not isinstance(data, list) or len(data) != math.prod(shape):
            raise ValueError("the items do not fill the shape")
        for size in reversed(shape[1:]) if data else ():
            self._allowance.spend(2 * len(data))
            data = [data[start : start + size] for start in range(0, len(data), size)]
        return data if shape else data[0]

    def _bytes(self, data: Any) -> bytes:
        if isinstance(data, bytes):
            return data
        if not isinstance(data, str | bytearray):
            raise TypeError("these are not an array's bytes")
        self._allowance.spend(len(data) // _BYTES_A_STEP)
        return data.encode("latin-1") if isinstance(data, str) else bytes(data)

    def _tensor(self, storage: Any, offset: int, shape: tuple[int, ...], strides: tuple[int, ...]) -> Any:
        if isinstance(storage, Unread):
            return storage
        _, kind, key = storage.arguments[0][:3]
        code = _TORCH_TYPES.get(kind.name.removesuffix("Storage"))
        if code is None:
            return Unread(TENSOR)
        numbers = np.frombuffer(self._storages[key_text(key)], f"<{code}")
        if 0 in shape:
            return numbers[:0]
        if offset + sum((size - 1) * stride for size, stride in zip(shape, strides, strict=True)) >= len(numbers):
            raise ValueError("the tensor reaches beyond its storage")
        steps = [stride * numbers.itemsize for stride in strides]
        return np.ndarray(shape, numbers.dtype, numbers, offset * numbers.itemsize, steps)


def _sizes(sizes: Any) -> tuple[int, ...]:
    if len(sizes) > 8 or not all(isinstance(size, int) and 0 <= size < 2**40 for size in sizes):
        raise ValueError("these are not an array's sizes")
    return tuple(sizes)

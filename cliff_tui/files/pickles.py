"""Reading a pickle without importing or calling anything that it names.

A pickle is a program for a small stack machine. Python's own machine trusts the program, even with stand-ins for what
it names: ten bytes can make it ask for gigabytes, and a deep tuple as a key crashes it. This one only builds data.
"""

import codecs
import io
import pickletools
import re
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from cliff_tui.errors import CliffError
from cliff_tui.files.rebuilding import Rebuilder
from cliff_tui.files.saved import Allowance, StandIn, key_text

_OBJECT_COST = 3  # in steps: a list or a dictionary takes several times the memory of a number
_OPCODES = {opcode.code.encode("latin-1"): opcode for opcode in pickletools.opcodes}
_LITERALS = {name for each in pickletools.opcodes if re.search("STRING|BYTE|UNICODE|FLOAT", name := each.name)}
_LITERALS |= {"INT", "BININT", "BININT1", "BININT2", "LONG", "LONG1", "LONG4", "NONE"}
_MORE_FLOATS = re.compile(rb"(?:G.{8}){8,1000}", re.DOTALL)


def read_pickle(data: bytes, allowance: Allowance, storages: Mapping[str, bytes] | None = None) -> Any:
    """The value, or a list of those that were dumped one after another. `storages` holds PyTorch's tensors."""
    if re.match(rb"[ -~]*\r\n", data) and data.count(b"\n") == data.count(b"\r\n"):
        data = data.replace(b"\r\n", b"\n")  # protocol 0 is text, so Windows and Git change its line ends
    stream, end = io.BytesIO(data), len(data.rstrip())
    values: list[Any] = []
    rebuilder = Rebuilder(allowance, storages or {})
    try:
        with warnings.catch_warnings(action="ignore"):  # of bad escapes in strings
            while not values or stream.tell() < end:
                values.append(_Machine(rebuilder, allowance).run(data, stream))
    except CliffError:
        raise
    except Exception as error:  # a damaged program can give any instruction a value of any type
        raise CliffError("the pickle is cut short or damaged; save or copy it again") from error
    return values[0] if len(values) == 1 else values


class _Machine:
    def __init__(self, rebuilder: Rebuilder, allowance: Allowance) -> None:
        self._rebuilder, self._allowance = rebuilder, allowance
        self._stack: list[Any] = []
        self._marks: list[int] = []  # places in the stack where a run of items begins
        self._memo: list[Any] = []  # values that may be referred to again

    def run(self, data: bytes, stream: io.BytesIO) -> Any:
        stack, memo = self._stack, self._memo
        while True:
            self._allowance.spend(1)
            opcode = _OPCODES[stream.read(1)]
            name = opcode.name
            argument: Any = None
            if name == "STRING":  # pickletools expects ASCII, but Python 2 kept an array's bytes in one of these
                argument = codecs.decode(stream.readline()[1:-2], "unicode-escape")
            elif opcode.arg:
                argument = opcode.arg.reader(stream)
            if name in _LITERALS:
                stack.append(argument)
                if name == "BINFLOAT" and (more := _MORE_FLOATS.match(data, stream.tell())):  # a log, read at once
                    stack += np.frombuffer(stream.read(len(more[0])), "u1,>f8")["f1"].tolist()
            elif name in ("MEMOIZE", "BINPUT", "LONG_BINPUT", "PUT"):
                self._remember(len(memo) if argument is None else argument, len(data))
            elif name in ("BINGET", "LONG_BINGET", "GET"):
                stack.append(memo[argument])
            elif name == "STOP":
                return stack.pop()
            else:
                self._obey(name, argument)

    def _obey(self, name: str, argument: Any) -> None:
        stack = self._stack
        match name:
            case "APPEND" | "APPENDS" | "ADDITEMS":
                items = self._take(1) if name == "APPEND" else self._take_marked()
                if not isinstance(stack[-1], StandIn):  # such as a deque, which holds a log
                    stack[-1].extend(items)
            case "SETITEM" | "SETITEMS":
                items = self._take(2) if name == "SETITEM" else self._take_marked()
                stack[-1].update(self._paired(items))
            case "MARK":
                self._marks.append(len(stack))
            case "BUILD":
                state, blank = stack.pop(), stack.pop()
                stack.append(self._rebuilder.with_state(blank, state))
                if isinstance(blank, StandIn) and blank.memo_index is not None:
                    self._memo[blank.memo_index] = stack[-1]
            case "POP_MARK":
                self._take_marked()
            case "POP":
                (self._marks if self._marks[-1:] == [len(stack)] else stack).pop()
            case "DUP":
                stack.append(stack[-1])
            case "PROTO" | "FRAME" | "READONLY_BUFFER":
                pass
            case _:
                self._allowance.spend(_OBJECT_COST - 1)
                stack.append(self._made(name, argument))

    def _made(self, name: str, argument: Any) -> Any:
        rebuilder = self._rebuilder
        match name:
            case "TUPLE1" | "TUPLE2" | "TUPLE3":
                return tuple(self._take(int(name[-1])))
            case "REDUCE" | "NEWOBJ":
                return rebuilder.called(*self._take(2))
            case "NEWOBJ_EX":
                return rebuilder.called(*self._take(3)[:2])
            case "TUPLE":
                return tuple(self._take_marked())
            case "LIST" | "FROZENSET":
                return self._take_marked()
            case "DICT":
                return self._paired(self._take_marked())
            case "EMPTY_TUPLE":
                return ()
            case "EMPTY_LIST" | "EMPTY_SET":
                return []
            case "EMPTY_DICT":
                return {}
            case "NEWTRUE" | "NEWFALSE":
                return name == "NEWTRUE"
            case "GLOBAL":
                return rebuilder.named(*argument.split(" "))
            case "STACK_GLOBAL":
                return rebuilder.named(*self._take(2))
            case "INST" | "OBJ":  # Python 2's old kind of class
                return StandIn("object", tuple(self._take_marked()))
            case "BINPERSID":
                return StandIn("storage", tuple(self._take(1)))
        raise ValueError(name)

    def _remember(self, index: int, file_size: int) -> None:
        memo, value = self._memo, self._stack[-1]
        if index == len(memo):
            memo.append(value)
        elif 0 <= index < file_size:
            self._allowance.spend(max(index - len(memo), 0))
            memo += [None] * (index + 1 - len(memo))
            memo[index] = value
        else:
            raise IndexError(index)
        if isinstance(value, StandIn):
            value.memo_index = index

    def _paired(self, items: list[Any]) -> dict[str, Any]:
        self._allowance.spend(sum(1 if isinstance(key, str | int) else 2 * _OBJECT_COST for key in items[::2]))
        return dict(zip(map(key_text, items[::2]), items[1::2], strict=True))

    def _take(self, count: int) -> list[Any]:
        start = len(self._stack) - count
        if start < 0 or count < 0:
            raise IndexError(count)
        items = self._stack[start:]
        del self._stack[start:]
        return items

    def _take_marked(self) -> list[Any]:
        return self._take(len(self._stack) - self._marks.pop())

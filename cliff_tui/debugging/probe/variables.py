"""Looks through the script's locals, attributes and globals, without running any of its code."""

from __future__ import annotations

import re
import sys
from itertools import islice
from numbers import Real
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any, Iterator

_DEEPEST, _MOST_ITEMS, _MOST_ATTRIBUTES = 3, 12, 200
_PARAMETER = re.compile(
    r"_*(?:cur(?:rent)?_)?(?:"
    r"(?P<alpha>alpha|α|lr|learn(?:ing)?_?rate|step_?size)"
    r"|(?P<gamma>gamma|γ|discount(?:_?(?:factor|rate))?)"
    r"|(?P<epsilon>eps(?:ilon)?|ε|explor(?:e|ation)_?(?:rate|prob))"
    r"|(?P<lambda>lam(?:b?da|bd?)?|lmb?da?|λ|trace_?decay)"
    r")(?:_t|_now)?_*",
    re.IGNORECASE,
)


class Variables:
    def __init__(self, own_files: set[str]) -> None:
        self._own_files = own_files
        # By function: the role, the variable and any attribute of each parameter that it can see.
        self._parameters_in: dict[CodeType, list[tuple[str, str, str]]] = {}
        self._readings = 0

    def everything(self) -> Iterator[tuple[str, Any]]:
        """Each value with its name, such as `agent.Q`. The outermost names come first."""
        for frame in reversed(self._frames()):
            for name, value in [*frame.f_globals.items(), *frame.f_locals.items()]:
                if not name.startswith("__"):
                    yield from self._within(name, value, _DEEPEST)

    def parameters(self) -> list[tuple[str, str, float]]:
        """The role, name and value of each number that is named like α, γ, ε or λ. The innermost come first."""
        self._readings += 1
        if not self._readings & (self._readings - 1):  # variables come into being as a script goes on
            self._parameters_in.clear()
        found = []
        for frame in self._frames():
            if frame.f_code not in self._parameters_in:
                self._parameters_in[frame.f_code] = list(self._parameters_seen_from(frame))
            wanted = self._parameters_in[frame.f_code]
            own = frame.f_locals if wanted else {}
            for role, name, attribute in wanted:
                value: Any = own[name] if name in own else frame.f_globals.get(name)
                if attribute:
                    value = _attributes(value).get(attribute)
                if type(value) is float or _is_number(value):
                    found.append((role, attribute or name, float(value)))
        return found

    def other_numbers(self) -> dict[str, float]:
        """Any of them may be α or γ under a name of the script's own."""
        scopes = [scope for frame in self._frames()[:1] for scope in (frame.f_globals, frame.f_locals)]
        scopes = [
            *(_attributes(value) for scope in scopes for value in scope.values() if not isinstance(value, ModuleType)),
            *scopes,
        ]
        items = (item for scope in scopes for item in islice(scope.items(), _MOST_ATTRIBUTES))
        return {
            name: float(value)
            for name, value in items
            if isinstance(name, str) and isinstance(value, float) and 0 < value <= 1 and not _PARAMETER.fullmatch(name)
        }

    def _frames(self) -> list[FrameType]:
        frames = []
        frame: FrameType | None = sys._getframe(2)
        while frame:
            if frame.f_code.co_filename in self._own_files:
                frames.append(frame)
            frame = None if frame.f_code.co_name == "<module>" else frame.f_back
        return frames

    def _parameters_seen_from(self, frame: FrameType) -> Iterator[tuple[str, str, str]]:
        used_globals = {name: frame.f_globals[name] for name in frame.f_code.co_names if name in frame.f_globals}
        for name, value in [*frame.f_locals.items(), *used_globals.items()]:
            attributes = {} if isinstance(value, ModuleType) and not self._is_own(value) else _attributes(value)
            for attribute in ["", *islice(attributes, _MOST_ATTRIBUTES)]:
                match = isinstance(attribute, str) and _PARAMETER.fullmatch(attribute or name)
                if match:
                    yield str(match.lastgroup), name, attribute

    def _within(self, name: str, value: Any, depth: int) -> Iterator[tuple[str, Any]]:
        if isinstance(value, (int, float, str, type, FunctionType, ModuleType)):
            return
        yield name, value
        if depth and isinstance(value, (list, tuple, dict)):
            if len(value) <= _MOST_ITEMS:
                for key, item in list(value.items() if isinstance(value, dict) else enumerate(value)):
                    if isinstance(key, (int, str)):
                        yield from self._within(f"{name}[{key!r}]", item, depth - 1)
        elif depth and (type(value).__module__ == "types" or self._is_own(sys.modules.get(type(value).__module__))):
            for attribute, item in list(_attributes(value).items()):
                yield from self._within(f"{name}.{attribute}", item, depth - 1)

    def _is_own(self, module: ModuleType | None) -> bool:
        return module is not None and vars(module).get("__file__") in self._own_files


def _attributes(value: Any) -> Any:
    return value if isinstance(value, dict) else getattr(value, "__dict__", {})


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)

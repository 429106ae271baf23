"""Reports each step of a Gymnasium or Gym environment, as the script sees it: outside all of its wrappers."""

from __future__ import annotations

import functools
import threading
from numbers import Integral
from typing import Any

from . import messages
from .channel import Channel
from .containers import plain
from .writes import WriteWatcher

_LONGEST_STATE = 16  # an image is no state of a table


class StepWatcher:
    def __init__(self, channel: Channel, writes: WriteWatcher) -> None:
        self._send, self._writes = channel.send, writes
        self._is_inside = False  # a wrapper calls the environment inside it
        self._is_recorded = False
        self._n_steps = 0

    def watch_subclasses(self, base: Any) -> None:
        """Of `Env`: those that there are, and those that are defined later."""

        def on_new_subclass(subclass: Any, /, **keywords: Any) -> None:
            super(base, subclass).__init_subclass__(**keywords)
            self._watch(subclass)

        base.__init_subclass__ = classmethod(on_new_subclass)
        waiting = base.__subclasses__()
        while waiting:
            self._watch(waiting[-1])
            waiting += waiting.pop().__subclasses__()

    def record(self, Q: Any, state: Any, action: Any, reward: Any, next_state: Any, terminated: Any) -> None:
        """What `cliff_tui.record` does under `debug`."""
        self._is_recorded = True
        self._writes.watch(Q)
        self._writes.between_steps(has_stepped=True)
        move = _simple(state), _simple(action), float(reward), _simple(next_state), bool(terminated), False
        self._send((messages.RECORD, 0, *move))

    def _watch(self, kind: Any) -> None:
        for name, report in (("step", self._step), ("reset", self._reset)):
            if callable(vars(kind).get(name)):
                setattr(kind, name, self._watched(vars(kind)[name], report))

    def _watched(self, method: Any, report: Any) -> Any:
        @functools.wraps(method)
        def watched(*arguments: Any, **keywords: Any) -> Any:
            if self._is_inside or self._is_recorded:
                return method(*arguments, **keywords)
            self._is_inside = True
            try:
                return report(method, arguments, keywords)
            finally:
                self._is_inside = False

        return watched

    def _reset(self, method: Any, arguments: Any, keywords: Any) -> Any:
        self._writes.between_episodes()
        result = method(*arguments, **keywords)
        has_info = isinstance(result, tuple) and len(result) == 2 and isinstance(result[1], dict)
        seen = self._seen(arguments[0])
        seen.state, seen.inner_state = _simple(result[0] if has_info else result), seen.read_inner_state()
        self._send((messages.RESET, seen.number))
        return result

    def _step(self, method: Any, arguments: Any, keywords: Any) -> Any:
        seen = self._seen(arguments[0])
        if not self._n_steps:
            self._writes.look_for_arrays()
        self._n_steps += 1
        self._writes.between_steps(has_stepped=True)
        inner_state = seen.read_inner_state()
        if inner_state != seen.inner_state and seen.state == seen.inner_state:  # the script has set `env.s` itself
            seen.state = inner_state
        result = method(*arguments, **keywords)
        if len(result) == 4:
            truncated = isinstance(result[3], dict) and bool(result[3].get("TimeLimit.truncated"))
            terminated = bool(result[2]) and not truncated
        else:
            terminated, truncated = bool(result[2]), bool(result[3])
        action = _simple(arguments[1] if len(arguments) > 1 else next(iter(keywords.values())))
        state, seen.state, seen.inner_state = seen.state, _simple(result[0]), seen.read_inner_state()
        self._send((messages.STEP, seen.number, state, action, float(result[1]), seen.state, terminated, truncated))
        return result

    def _seen(self, environment: Any) -> SeenEnvironment:
        inner = environment.unwrapped
        seen = vars(inner).get("_cliff_tui")
        if seen is None or seen.number != id(inner):  # a copy of an environment is another one
            seen = vars(inner)["_cliff_tui"] = SeenEnvironment(id(inner), vars(inner))
            facts = _facts(environment)
            self._writes.table_size = (facts["n_states"] or 0) * (facts["n_actions"] or 0)
            self._send((messages.ENVIRONMENT, seen.number, facts, threading.get_ident()))
        return seen


class SeenEnvironment:
    def __init__(self, number: int, attributes: dict[str, Any]) -> None:
        self.number, self._attributes = number, attributes
        self.state: Any = None
        self.inner_state: Any = None

    def read_inner_state(self) -> Any:
        """The toy-text environments keep theirs in `s`."""
        return _simple(self._attributes.get("s"))

    def __reduce__(self) -> Any:
        """A script that copies or pickles its environment gets nothing of ours with it."""
        return type(None), ()


def _simple(value: Any) -> Any:
    if type(value) is int or value is None:
        return value
    if getattr(value, "size", 0) > _LONGEST_STATE:
        return int(value.argmax()) if value.ndim == 1 and value.sum() == value.max() == 1 else None
    parts = plain(value)
    return parts[0] if len(parts) == 1 else parts


def _facts(environment: Any) -> dict[str, Any]:
    inner, spec = environment.unwrapped, getattr(environment.unwrapped, "spec", None)
    sizes = [getattr(getattr(environment, space, None), "n", None) for space in ("observation_space", "action_space")]
    n_states, n_actions = (int(size) if isinstance(size, Integral) else None for size in sizes)
    facts: dict[str, Any] = {
        "name": str(getattr(spec, "id", type(inner).__name__)),
        "n_states": n_states,
        "n_actions": n_actions,
    }
    own = vars(inner)
    if getattr(own.get("desc"), "ndim", 0) == 2:
        facts["map"] = "\n".join("".join(row) for row in own["desc"].astype(str).tolist())
    if isinstance(own.get("P"), dict):
        first = own["P"].get(0)
        outcomes = first.get(0) if isinstance(first, dict) else None
        if isinstance(outcomes, list) and all(isinstance(each, tuple) and len(each) == 4 for each in outcomes):
            facts["chances"] = [float(each[0]) for each in outcomes]
    if type(inner).__module__ == "cliff_tui.gym":
        facts["world"] = inner.world._as_text()
    return facts

"""The types of value that a setting can take. Each checks text from a flag or a dialog, or a Python value."""

import os
from collections.abc import Collection, Mapping
from typing import NamedTuple, TypeAlias

from cliff_tui.errors import CliffError
from cliff_tui.words import listed
from cliff_tui.worlds.legend import format_legend, parse_legend
from cliff_tui.worlds.moves import format_order, parse_order
from cliff_tui.worlds.policies import RANDOM, NamedPolicy, PolicyInMemory

AVERAGING = "1/n"


def _refusal(expected: str, value: object) -> CliffError:
    return CliffError(f"must be {expected}; got '{str(value)[:40]}'")


def _as_text(value: object) -> str:
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


class Real(NamedTuple):
    low: float
    high: float
    above_low: bool = False
    metavar: str = "X"

    def parse(self, value: object) -> float:
        bounds = f"above {self.low:g} and at most" if self.above_low else f"from {self.low:g} to"
        refusal = _refusal(f"a number {bounds} {self.high:g}", value)
        top, slash, bottom = str(value).partition("/")
        try:
            parsed = float(top) / float(bottom if slash else 1)
        except (ValueError, ZeroDivisionError):
            raise refusal from None
        if not self.low <= parsed <= self.high or (self.above_low and parsed == self.low):
            raise refusal
        return parsed


class StepSize(Real):
    def parse(self, value: object) -> float | str:  # type: ignore[override]
        if str(value).strip().lower() == AVERAGING:
            return AVERAGING
        try:
            return super().parse(value)
        except CliffError:
            raise _refusal(f"a number above 0 and at most 1, or {AVERAGING}", value) from None


class PolicyName:
    metavar = "random|FILE"

    def parse(self, value: object) -> str:
        if isinstance(value, NamedPolicy | PolicyInMemory):
            return value
        if isinstance(value, str | os.PathLike):
            return RANDOM if str(value).strip().lower() == RANDOM else os.fsdecode(value)
        policy = PolicyInMemory("given")
        policy.values = value
        return policy


class Whole(NamedTuple):
    low: int
    high: int
    metavar: str = "N"

    def parse(self, value: object) -> int:
        refusal = _refusal(f"a whole number from {self.low:,} to the limit of {self.high:,}", value)
        text = str(value).strip()
        try:
            parsed = int(text) if text.isdigit() else float(text)
        except ValueError:
            raise refusal from None
        if not self.low <= parsed <= self.high or parsed % 1:
            raise refusal
        return int(parsed)


class Choice(NamedTuple):
    names: Collection[str]

    @property
    def metavar(self) -> str:
        return "|".join(self.names) if len(self.names) < 4 else "NAME"

    def parse(self, value: object) -> str:
        name = str(value).strip().lower().replace("_", "-")
        if name not in self.names:
            raise _refusal(listed([f"'{each}'" if "," in each else each for each in self.names], "or"), value)
        return name


class Order:
    metavar = "URDL"

    def parse(self, value: object) -> str:
        return format_order(parse_order(_as_text(value)))


class Tiles:
    metavar = "0=KIND,..."

    def parse(self, value: object) -> str:
        if isinstance(value, Mapping):
            value = format_legend({str(symbol) or " ": str(kind) for symbol, kind in value.items()})
        return format_legend(parse_legend(_as_text(value)))


class Text(NamedTuple):
    """Its meaning depends on the world or the disk, so it is checked where it is used."""

    metavar: str

    def parse(self, value: object) -> str:
        return _as_text(value)


class Switch:
    metavar = ""

    def parse(self, value: object) -> bool:
        if not isinstance(value, bool):
            raise _refusal("True or False", value)
        return value


ValueType: TypeAlias = Real | PolicyName | Whole | Choice | Order | Tiles | Text | Switch

"""The one description of the settings. Flags, the dialog, validation, JSON and saved metadata follow from it."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple, Self

from cliff_tui.algorithms.catalogue import ALGORITHMS, Algorithm
from cliff_tui.errors import CliffError
from cliff_tui.settings.value_types import (
    Choice,
    Order,
    PolicyName,
    Real,
    StepSize,
    Switch,
    Text,
    Tiles,
    ValueType,
    Whole,
)
from cliff_tui.words import number, printable, unknown_name
from cliff_tui.worlds.world import MAX_REWARD, Rules

PRESETS: dict[str, dict[str, object]] = {
    name: dict(zip(("alpha", "gamma", "epsilon", "fall", "start", "ties", "episodes"), values, strict=True))
    for name, values in {
        "tutorial": (0.1, 0.95, 0.1, "end", "left-column", "first", 4000),
        "textbook": (0.5, 1.0, 0.1, "restart", "fixed", "random", 500),
    }.items()
}


class Spec(NamedTuple):
    value_type: ValueType
    group: str  # "world" settings shape the world, "learner" ones the agent; the rest concern files and the screen
    label: str
    help: str


def _setting(default: Any, value_type: ValueType, group: str, label: str, help: str) -> Any:
    return field(default=default, metadata={"spec": Spec(value_type, group, label, help)})


_FRACTION, _REWARD = Real(0, 1), Real(-MAX_REWARD, MAX_REWARD)


@dataclass(frozen=True)
class Settings:
    world: str = _setting("cliff", Text("NAME|FILE"), "source", "world", "A built-in world, or a file.")
    tiles: str | None = _setting(
        None, Tiles(), "source", "tiles", "What a map's symbols are: ground, wall, trap, start or goal."
    )
    preset: str | None = _setting(
        None, Choice(PRESETS), "source", "preset", "Copy the settings of a well-known example."
    )
    algo: str = _setting("q-learning", Choice(ALGORITHMS), "learner", "algorithm", "The update rule.")
    alpha: float | str = _setting(0.1, StepSize(0, 1, True), "learner", "α", "Step size of an update; 1/n averages.")
    gamma: float = _setting(0.95, _FRACTION, "learner", "γ", "Discount: how much later rewards count.")
    epsilon: float = _setting(0.1, _FRACTION, "learner", "ε", "Exploration: chance of a random move.")
    epsilon_decay: float = _setting(1.0, _FRACTION, "learner", "ε decay", "Multiplies epsilon after each episode.")
    epsilon_min: float = _setting(0.0, _FRACTION, "learner", "ε min", "Epsilon does not decay below this.")
    n: int = _setting(5, Whole(1, 1000), "learner", "n", "Rewards in each update of n-step SARSA.")
    lambda_: float = _setting(0.9, _FRACTION, "learner", "λ", "How long SARSA(lambda)'s traces last.")
    planning: int = _setting(10, Whole(0, 1000), "learner", "planning", "Dyna-Q's planned updates after a move.")
    visits: str = _setting(
        "first", Choice(("first", "every")), "learner", "visits", "The visits that Monte Carlo learns from."
    )
    initial_q: float = _setting(0.0, Real(-1e9, 1e9), "learner", "initial Q", "First value of every entry.")
    ties: str = _setting("random", Choice(("random", "first")), "learner", "ties", "How equal values are broken.")
    fall: str = _setting(
        "restart", Choice(("restart", "end")), "world", "fall", "Back to the start, or the episode ends."
    )
    slip: float = _setting(0.0, _FRACTION, "world", "slip", "Chance of sliding sideways, as 0.2 or 2/3.")
    start: str = _setting("fixed", Text("WHERE"), "world", "start", "fixed, left-column, anywhere, 2,0, a room.")
    goal: str | None = _setting(None, Text("WHERE"), "world", "goal", "A room, else the last; or a map's cell.")
    step_reward: float | None = _setting(None, _REWARD, "world", "step reward", "In place of the world's own.")
    trap_reward: float | None = _setting(None, _REWARD, "world", "trap reward", "In place of the world's own.")
    goal_reward: float | None = _setting(None, _REWARD, "world", "goal reward", "In place of the world's own.")
    policy: str | None = _setting(
        None, PolicyName(), "source", "policy", "Find this policy's values, not the best policy."
    )
    from_: str | None = _setting(None, Text("TABLE"), "source", "from", "Go on learning from a saved table.")
    episodes: int = _setting(4000, Whole(1, 10**7), "learner", "episodes", "Episodes to train at once.")
    max_steps: int = _setting(10_000, Whole(1, 10**9), "world", "max steps", "An episode is cut short after this.")
    seed: int = _setting(0, Whole(0, 2**64), "learner", "seed", "Repeats a run; random unless given.")
    order: str | None = _setting(None, Order(), "layout", "order", "Action order of a table read or written.")
    flat: bool = _setting(False, Switch(), "layout", "flat", "Write (states, actions), not (rows, columns, actions).")
    ascii: bool = _setting(False, Switch(), "screen", "ascii", "Draw with ASCII only.")

    @property
    def algorithm(self) -> Algorithm:
        return ALGORITHMS[self.algo]

    @property
    def updates_per_step(self) -> int:
        return self.algorithm.updates_per_step(self)

    @property
    def rules(self) -> Rules:
        return Rules(
            self.fall,
            self.slip,
            self.start.strip().lower(),
            self.goal,
            self.step_reward,
            self.trap_reward,
            self.goal_reward,
        )

    def __getitem__(self, name: str) -> Any:
        return getattr(self, _ATTRIBUTES[name])

    def as_dict(self) -> dict[str, Any]:
        return {name: self[name] for name in SPECS}

    def only(self, *names: str) -> "Overrides":
        return Overrides({name: self[name] for name in names})

    def changed(self, overrides: "Overrides") -> Self:
        return replace(self, **{_ATTRIBUTES[name]: value for name, value in overrides.checked.items()})

    def describe(self, name: str) -> str:
        """One setting in a few characters: "α 0.1"."""
        value = self[name]
        if name == "algo":
            return self.algorithm.title
        if name == "visits":
            return "first visits" if value == "first" else "every visit"
        return f"{SPECS[name].label} {number(value, 4) if isinstance(value, float) else printable(value)}"


# Settings go by their flags' names; `lambda` and `from` need an underscore only as attributes and keywords.
_ATTRIBUTES = {each.name.rstrip("_"): each.name for each in fields(Settings)}
SPECS: dict[str, Spec] = {each.name.rstrip("_"): each.metadata["spec"] for each in fields(Settings)}
DEFAULTS = Settings()
UNREAD_IN_PREDICTION = ("epsilon", "epsilon_decay", "epsilon_min", "ties")


class Overrides:
    """The settings that somebody gave, in flags, keywords, a dialog or a file.

    Making one checks them, and `Settings` changes in no other way, so code that holds either can trust it.
    """

    def __init__(self, given: Mapping[str, object] = {}, allowed: Collection[str] = SPECS, /, **more: object) -> None:
        self.checked: dict[str, Any] = {}
        for key, value in {**given, **more}.items():
            name = setting_named(key, allowed)
            is_unset = value is None and DEFAULTS[name] is None
            try:
                self.checked[name] = None if is_unset else SPECS[name].value_type.parse(value)
            except CliffError as error:
                joint = " " if str(error).startswith("must") else ": "
                raise CliffError(f"{name.replace('_', '-')}{joint}{error}") from None

    @property
    def values(self) -> Settings:
        """With the defaults for whatever was not given."""
        return DEFAULTS.changed(self)

    def __iter__(self) -> Iterator[str]:
        return iter(self.checked)

    def __or__(self, other: "Overrides") -> "Overrides":
        return self._trusting(self.checked | other.checked)

    def without(self, *names: str) -> "Overrides":
        return self._trusting({name: value for name, value in self.checked.items() if name not in names})

    @staticmethod
    def _trusting(checked: dict[str, Any]) -> "Overrides":
        overrides = Overrides()
        overrides.checked = checked
        return overrides


def setting_named(key: str, allowed: Collection[str]) -> str:
    name = key.lower().replace("-", "_").rstrip("_")
    if name not in allowed:
        raise CliffError(unknown_name("setting", key, allowed))
    return name


def names_in(*groups: str) -> list[str]:
    return [name for name, spec in SPECS.items() if spec.group in groups]


def is_read_by(name: str, algorithm: Algorithm) -> bool:
    """False for a parameter that belongs to some other algorithm."""
    return name == algorithm.parameter or all(name != other.parameter for other in ALGORITHMS.values())

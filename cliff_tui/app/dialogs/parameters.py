"""The settings as a form, made from their one description."""

from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Input, Label, Static

from cliff_tui.algorithms.catalogue import ALGORITHMS, CONTROL, PREDICTION
from cliff_tui.app.dialogs.base import Dialog
from cliff_tui.settings.settings import PRESETS, SPECS, UNREAD_IN_PREDICTION, Overrides, is_read_by, names_in
from cliff_tui.settings.setup import Setup
from cliff_tui.settings.value_types import Choice
from cliff_tui.worlds.grid import GOAL, GROUND, TRAP, Grid

_NO_PRESET = "none"


class Chooser(Static, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [("right,space,l", "turn(1)"), ("left,h", "turn(-1)")]

    class Turned(Message):
        def __init__(self, chooser: "Chooser") -> None:
            super().__init__()
            self.chooser = chooser

    def __init__(self, names: Sequence[str], value: str, id: str) -> None:
        super().__init__(id=id, markup=False)
        self._names, self.value = names, value

    @property
    def value(self) -> str:
        return self._value

    @value.setter
    def value(self, value: str) -> None:
        self._value = value
        self.update(f"< {value} >")

    def on_click(self) -> None:
        self.action_turn(1)

    def action_turn(self, by: int) -> None:
        self.value = self._names[(self._names.index(self.value) + by) % len(self._names)]
        self.post_message(self.Turned(self))


class Parameters(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "app.focus_next", priority=True),
        Binding("up", "app.focus_previous", priority=True),
        Binding("enter", "apply"),
    ]

    def __init__(
        self,
        heading: str,
        setup: Setup,
        apply: Callable[[Overrides], None],
        groups: Sequence[str] = (),
        first: Sequence[str] = (),
    ) -> None:
        super().__init__(heading, "↑ ↓ move · ← → choose · enter: apply · esc: cancel")
        unused = setup.world.definition.UNUSED_RULES
        unused += UNREAD_IN_PREDICTION if setup.settings.policy else ()
        names = [*first, *(name for name in names_in(*groups or ("learner", "world")) if name not in unused)]
        self._algos = PREDICTION if setup.settings.policy else CONTROL
        if not groups and {"fall", "epsilon"}.isdisjoint(unused):  # each preset has a fall rule
            names.append("preset")
        values = setup.settings.as_dict() | {"preset": _NO_PRESET}
        if isinstance(grid := setup.world.definition, Grid):
            values |= {
                f"{name}_reward": grid.tiles[symbol].reward
                for name, symbol in (("step", GROUND), ("trap", TRAP), ("goal", GOAL))
            }
        self._before, self._apply = {name: _as_typed(values[name]) for name in names}, apply
        self._fields: dict[str, Input | Chooser] = {}

    def compose_box(self) -> Iterable[Widget]:
        for name, value in self._before.items():
            spec = SPECS[name]
            if isinstance(spec.value_type, Choice):
                choices = [_NO_PRESET, *PRESETS] if name == "preset" else list(spec.value_type.names)
                self._fields[name] = Chooser(self._algos if name == "algo" else choices, value, name)
            else:
                self._fields[name] = Input(value, id=name, compact=True)
            about = Static(self.plain(spec.help), classes="about")
            yield Horizontal(Label(self.plain(spec.label)), self._fields[name], about, classes="field")

    def on_mount(self) -> None:
        self._show_own_parameter()

    def on_chooser_turned(self, event: Chooser.Turned) -> None:
        if event.chooser.id == "preset":
            for name in next(iter(PRESETS.values())):
                self._fields[name].value = _as_typed(PRESETS.get(event.chooser.value, self._before)[name])
        self._show_own_parameter()

    def on_input_submitted(self) -> None:
        self.action_apply()

    def action_apply(self) -> None:
        typed = {name: field.value.strip() for name, field in self._fields.items()}
        changed = {name: text for name, text in typed.items() if text != self._before[name]}
        self.attempt(lambda: self._apply(Overrides(changed)))

    def _show_own_parameter(self) -> None:
        for name, row in zip(self._fields, self.query(".field"), strict=True):
            row.display = "algo" not in self._fields or is_read_by(name, ALGORITHMS[self._fields["algo"].value])


def _as_typed(value: object) -> str:
    return "" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)

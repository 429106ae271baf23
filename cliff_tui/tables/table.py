"""An opened table: the ways that it may be read, and what is known of it."""

from dataclasses import dataclass

from cliff_tui.analysis.examination import Examination, examine
from cliff_tui.arrays import Floats, Ints
from cliff_tui.engine.run import Run
from cliff_tui.settings.settings import SPECS
from cliff_tui.settings.setup import Setup
from cliff_tui.tables.layout import Layout
from cliff_tui.tables.recognise import SURE
from cliff_tui.words import number, printable


@dataclass(frozen=True, eq=False)
class Reading:
    setup: Setup
    layout: Layout
    probability: float
    q: Floats  # (states, the world's actions), with whatever the file holds in terminal states
    policy: Ints

    def __str__(self) -> str:
        return f"{self.world_name}, {self.layout}"

    @property
    def world_name(self) -> str:
        world, slip = self.setup.world, self.setup.settings.slip
        if slip:
            return f"{world.name} with slip {number(slip)}"
        return f"{world.name} without slip" if world.definition.settings.get("slip") else world.name

    @property
    def short_name(self) -> str:
        """Enough to tell it from the other candidates."""
        name = self.layout.order or self.world_name
        if self.setup.settings.slip:
            name += ", slip"
        return f"{name}, flipped" if self.layout.row_zero == "bottom" else name


@dataclass(frozen=True)
class Table:
    label: str
    path: str | None  # the name that opens it again, if it came from a file
    readings: tuple[Reading, ...]  # the likeliest first
    known: frozenset[str] = frozenset()  # the settings that its description or a flag gave
    notices: tuple[str, ...] = ()
    is_described: bool = False

    @property
    def name(self) -> str:
        return printable(self.label)

    @property
    def is_sure(self) -> bool:
        return self.readings[0].probability >= SURE

    def examine(self, choice: int = 0) -> Examination:
        reading = self.readings[choice]
        return examine(reading.setup, reading.q, reading.policy, self.known, has_values=not reading.layout.is_policy)


def table_of(run: Run, label: str) -> Table:
    setup = run.current_setup
    reading = Reading(setup, Layout.for_saving(setup.world), 1.0, run.q.copy(), run.q.argmax(axis=1))
    return Table(label, None, (reading,), frozenset(SPECS))

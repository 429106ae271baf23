"""An opened table: the ways that it may be read, and what is known of it."""

from dataclasses import dataclass

from cliff_tui.analysis.findings import Report, examine
from cliff_tui.learning.agent import Agent
from cliff_tui.learning.settings import SPECS
from cliff_tui.learning.setup import Setup
from cliff_tui.tables.layout import Layout
from cliff_tui.tables.recognise import SURE
from cliff_tui.words import number, printable
from cliff_tui.worlds.world import Floats, Ints


@dataclass(frozen=True, eq=False)
class Reading:
    setup: Setup
    layout: Layout
    chance: float
    q: Floats  # (states, our actions), with whatever the file holds in terminal cells
    policy: Ints

    def __str__(self) -> str:
        return f"{self.world_name}, {self.layout}"

    @property
    def world_name(self) -> str:
        world, slip = self.setup.world, self.setup.settings.slip
        ice = f" with slip {number(slip)}" if slip else " without slip" if world.plan.settings.get("slip") else ""
        return world.plan.name + ice

    @property
    def brief(self) -> str:
        """Enough to tell it from the other candidates."""
        layout, slip = self.layout, self.setup.settings.slip
        parts = [layout.order or self.world_name, "slip" * bool(slip), "flipped" * (layout.row_zero == "bottom")]
        return ", ".join(filter(None, parts))

    @property
    def flags(self) -> str:
        """What to type to settle on this reading."""
        layout = self.layout
        if layout.order is None:
            return f"--world {self.setup.settings.world}"
        slip = "2/3" if self.setup.settings.slip == 2 / 3 else number(self.setup.settings.slip, 6)
        return f"--order {layout.order} --slip {slip} --row-zero {layout.row_zero} --axes {layout.axes}"


@dataclass(frozen=True)
class Table:
    source: str  # the name that opens it again, if it came from a file
    readings: tuple[Reading, ...]  # the likeliest first
    known: frozenset[str] = frozenset()  # the settings that its description or a flag gave
    notices: tuple[str, ...] = ()
    is_described: bool = False
    label: str = ""

    @property
    def name(self) -> str:
        return self.label or printable(self.source)

    @property
    def sure(self) -> bool:
        return self.readings[0].chance >= SURE

    def report(self, choice: int = 0) -> Report:
        reading = self.readings[choice]
        return examine(reading.setup, reading.q, reading.policy, self.known, has_values=not reading.layout.is_policy)


def table_of(agent: Agent, label: str) -> Table:
    setup = agent.setup.changed({"epsilon": agent.epsilon})
    reading = Reading(setup, Layout.for_saving(setup.world), 1.0, agent.q.copy(), agent.q.argmax(axis=1))
    return Table("", (reading,), frozenset(SPECS), label=label)

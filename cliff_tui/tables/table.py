"""An opened table: the ways that it may be read, and what is known of it."""

from dataclasses import dataclass, field

import numpy as np

from cliff_tui.analysis.examination import Examination, examine
from cliff_tui.analysis.inference import Inference
from cliff_tui.analysis.planning import action_values_of
from cliff_tui.analysis.specimen import Specimen
from cliff_tui.arrays import Bools, Floats, Ints
from cliff_tui.engine.run import Run
from cliff_tui.settings.settings import Overrides, names_in
from cliff_tui.settings.setup import Setup
from cliff_tui.tables.layout import Layout
from cliff_tui.words import number, printable

SURE = 0.98
_DOUBT = 0.1


@dataclass(frozen=True, eq=False)
class Reading:
    layout: Layout
    q: Floats  # (states, the world's actions), with whatever the file holds in terminal states
    specimen: Specimen
    probability: float = 1.0
    layout_probability: float = 1.0  # the same, but supposing that the world and its slip are right
    tied_moves: Bools | None = None  # laid out as `q`: those drawn together in a cell of a map of arrows

    def __str__(self) -> str:
        return f"{self.world_name}, {self.layout}"

    @property
    def setup(self) -> Setup:
        return self.specimen.setup

    @property
    def policy(self) -> Ints:
        return self.specimen.policy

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
        if self.layout.order and self.setup.settings.slip:
            name += f", slip {number(self.setup.settings.slip)}"
        return f"{name}, flipped" if self.layout.row_zero == "bottom" else name


@dataclass(frozen=True)
class Table:
    label: str
    readings: tuple[Reading, ...]  # the likeliest first
    asked: Overrides = field(default_factory=Overrides)  # what flags say that it should be
    notices: tuple[str, ...] = ()
    is_described: bool = False
    is_half: bool = False  # one of Double Q's two tables; the agent acts on their sum
    other_map_probability: float = 0.0
    evaluated_policy: str | None = None  # it holds this policy's values, which need not be the best

    @property
    def name(self) -> str:
        return printable(self.label)

    @property
    def is_sure(self) -> bool:
        return self.readings[0].probability >= SURE

    @property
    def is_map_in_doubt(self) -> bool:
        return self.other_map_probability > _DOUBT

    @property
    def fingerprint(self) -> bytes:
        """The same for a copy, even one saved in another layout, type or kind of file."""
        reading = self.readings[0]
        # Many people arrive at the same policy by themselves, so only one that is written the same way counts.
        way = str(reading.layout) if reading.layout.is_policy else ""
        with np.errstate(over="ignore"):
            return way.encode() + (reading.q[reading.setup.world.reachable].astype(np.float32) + 0).tobytes()

    def examine(self, choice: int = 0) -> Examination:
        examination = examine(self.readings[choice].specimen, self.asked)
        if self.is_half or self.evaluated_policy:
            return examination.while_learning()
        return examination.on_a_doubtful_map() if self.is_map_in_doubt else examination


def table_of(run: Run, label: str) -> Table:
    setup, q = run.current_setup.for_control, action_values_of(run)
    inference = Inference(setup, q, q.argmax(axis=1), setup.settings.initial_q)
    described = setup.settings.only(*(["gamma"] if run.settings.policy else names_in("learner")), *names_in("world"))
    specimen = Specimen.of_q_values(inference, described)
    return Table(label, (Reading(Layout.for_saving(setup.world), q, specimen),), evaluated_policy=run.settings.policy)

"""Watch: which table is open, if any, and how it was opened."""

from cliff_tui.analysis.solve import Solution
from cliff_tui.app.board.scene import Scene, View
from cliff_tui.app.session import ModeState, Narration, Session
from cliff_tui.app.train.trainings import Trainings
from cliff_tui.app.watch.following import Follower
from cliff_tui.app.watch.watching import Watching
from cliff_tui.engine.run import Run
from cliff_tui.reports.examinations import describe_exact, describe_greedy_route
from cliff_tui.reports.routes import describe_route
from cliff_tui.reports.verdicts import describe_best
from cliff_tui.settings.settings import Overrides
from cliff_tui.tables.layout import LayoutHints
from cliff_tui.tables.opening import Opener, TableSource
from cliff_tui.tables.table import Reading, Table, table_of
from cliff_tui.tables.unknown import UnknownWorldError
from cliff_tui.words import counted, percent, printable, shortened
from cliff_tui.worlds.world import Definition, World


class Watcher(ModeState):
    def __init__(self, session: Session) -> None:
        self.trainings = session.state(Trainings)
        self._opens_paused = session.opens_paused
        self.asks_for_table = False  # it was opened from the command line without one
        # How the user asked for tables to be read.
        self.given, self.hints = Overrides(), LayoutHints()
        self.definition: Definition | None = None
        self.follower: Follower | None = None
        self.path: str | None = None  # the name that opens the table again, if it came from a file
        self.unknown: UnknownWorldError | None = (
            None  # in place of a table, if that is from a world that we do not know
        )
        self._watching: Watching | None = None

    @property
    def has_table(self) -> bool:
        return self._watching is not None

    @property
    def watching(self) -> Watching:
        assert self._watching is not None, "without a table, the keys and panels that need one are hidden"
        return self._watching

    @property
    def world(self) -> World:
        return self.watching.reading.setup.world if self.has_table else self.trainings.current.world

    @property
    def is_running(self) -> bool:
        return self.has_table and self.watching.is_running

    @property
    def is_busy(self) -> bool:
        return self.has_table and (self.is_running or not self.watching.is_examined)

    @property
    def inspected_state(self) -> int:
        rollout = self.watching.rollout
        return rollout.origin if rollout.world.terminal[rollout.state] else rollout.state

    @property
    def exact(self) -> Solution | None:
        return self.watching.exact

    @property
    def exact_name(self) -> str:
        return describe_exact(self.exact) if self.exact else ""

    def scene(self, view: View) -> Scene:
        return self.watching.scene(view)

    def phrases(self) -> list[str]:
        following = [f"following, {counted(self.follower.saves, 'save')}"] if self.follower else []
        if self.unknown:
            return [shortened(printable(self.unknown.label), 40), *following, "from an unknown world"]
        if not self.has_table:
            return following
        table, reading = self.watching.table, self.watching.reading
        rank = f"{self.watching.choice + 1} of {len(table.readings)}, {percent(reading.probability)}"
        doubt = [] if table.is_sure else [f"UNSURE: reading {rank}"]
        return [shortened(table.name, 40), *following, *_reading_phrases(reading), *doubt]

    def narration(self) -> Narration:
        if self.unknown:
            return Narration("This table is from a world that we do not know.", "Press w to give its map.")
        if self.follower and not self.has_table:
            return Narration(f"{printable(self.follower.name)}:", f"{self.follower.problem or 'reading'}.")
        if not self.has_table:
            return Narration("Watch walks a saved table's greedy policy.", "Press o to open one.")
        examination, route = self.watching.examination, self.watching.route
        if examination is None or route is None:
            return Narration("This is the table's greedy policy:", "always the move that looks best.")
        role = "good" if route.outcome == "goal" else "accent" if self.watching.is_training else "bad"
        if route.path[0] != self.world.origin:
            lead = f"Greedy route from {self.world.label(route.path[0])}: {describe_route(route)}."
            return Narration(lead, "Press r for the start.", role=role)
        best = describe_best(examination.best)
        detail = "That is the best possible." if best == describe_route(route) else f"The best possible: {best}."
        return Narration(
            f"Greedy route: {describe_greedy_route(examination)}.", detail, "Click a cell to start there.", role
        )

    def update(self) -> None:
        if self.has_table:
            self.watching.update()

    def tick(self, elapsed: float) -> bool:
        return self.has_table and self.watching.tick(elapsed)

    def open(self, source: TableSource, world: str | None = None) -> None:
        given, definition = (self.given | Overrides(world=world), None) if world else (self.given, self.definition)
        opener = Opener(given, self.hints, definition, preferred=self.trainings.current.world.definition)
        try:
            self._show(opener.open(source))
        except UnknownWorldError as error:
            if error.grid is None:
                raise
            self._show(error)
        self.path, self.follower = source if isinstance(source, str) else None, None

    def open_run(self, run: Run, name: str) -> None:
        self._show(table_of(run, name))
        self.path = self.follower = None

    def follow(self, name: str) -> None:
        self.path, self.follower = name, Follower(name, Opener(self.given, self.hints, self.definition))

    def poll(self, follower: Follower) -> bool:
        """Take up any newer save of the followed file, and say whether there is anything new to show."""
        before, table = (follower.problem, self.has_table and self.watching.is_training), follower.poll()
        if isinstance(table, Table) and self.has_table:
            self.watching.replace_table(table)
        elif table:
            self._show(table)
        if self.has_table:
            self.watching.is_training = follower.is_training
        return table is not None or before != (follower.problem, self.has_table and self.watching.is_training)

    def _show(self, table: Table | UnknownWorldError) -> None:
        self._watching, self.unknown = (
            (Watching(table, self._opens_paused), None) if isinstance(table, Table) else (None, table)
        )


def _reading_phrases(reading: Reading) -> list[str]:
    """The order of eight moves takes a line to itself."""
    whole = f"read as {reading}"
    return [whole] if len(whole) < 76 else [f"read as {reading.world_name}", str(reading.layout.order)]

"""All that the app remembers. Screens come and go; this stays."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from cliff_tui.analysis.solve import check_finite
from cliff_tui.app.modes.playing import Playing
from cliff_tui.app.modes.training import Training
from cliff_tui.errors import CliffError
from cliff_tui.learning.agent import Agent
from cliff_tui.learning.settings import names_in
from cliff_tui.learning.setup import Setup, set_up
from cliff_tui.words import printable
from cliff_tui.worlds.catalogue import load_plan
from cliff_tui.worlds.plans import Grid
from cliff_tui.worlds.world import Floats
from cliff_tui.worlds.worldfile import format_world

if TYPE_CHECKING:
    from cliff_tui.app.modes.editing import Editing
    from cliff_tui.app.modes.following import Follower
    from cliff_tui.app.modes.racing import Racing
    from cliff_tui.app.modes.watching import Watching
    from cliff_tui.tables.recognise import Hints

USUAL_RACE = ("q-learning", "sarsa")
TRAINING_AGENT = "\0training"  # stands for a table's name, which it can never be


class Session:
    def __init__(self, setup: Setup, table: Floats | None = None, ascii: bool = False) -> None:
        self.ascii = ascii
        self.training = Training(setup, table, touring=table is None)
        # One a world, so that choosing another loses neither a table nor an edit.
        self.trainings = {setup.settings.world: self.training}
        self.editors: dict[Training, Editing] = {}
        self.watching: Watching | None = None
        self.follower: Follower | None = None
        self.reading_flags: dict[str, Any] = {}
        self.hints: Hints | None = None
        self.racing: Racing | None = None
        self._playing: Playing | None = None
        self._raced, self._raced_world = self.training, setup.world

    @property
    def setup(self) -> Setup:
        return self.training.setup

    @property
    def playing(self) -> Playing:
        played = self._playing and (self._playing.setup.world, self._playing.setup.settings.max_steps)
        if self._playing is None or played != (self.setup.world, self.setup.settings.max_steps):
            self._playing = Playing(self.setup)
        return self._playing

    @property
    def editing(self) -> "Editing":
        from cliff_tui.app.modes.editing import Editing

        plan = self.setup.world.plan
        if self.training not in self.editors and isinstance(plan, Grid):
            self.editors[self.training] = Editing(self.training, plan)
        return self.editors[self.training]

    @property
    def unsaved_edits(self) -> list["Editing"]:
        return [editor for editor in self.editors.values() if editor.is_unsaved]

    def choose_world(self, name: str) -> None:
        """The algorithm and seed come along. Other settings are the world's own, since they suit it."""
        known = self.trainings.get(name)
        if known and not self._has_changed_on_disk(name, known):
            self.training = known
            return
        settings = self.setup.settings.as_dict()
        carried = {key: settings[key] for key in ("algo", "seed", *names_in("layout", "screen"))}
        setup = set_up({**carried, "world": name})
        check_finite(setup)
        self.training = self.trainings[name] = Training(setup)

    def _has_changed_on_disk(self, name: str, training: Training) -> bool:
        try:
            on_disk = format_world(load_plan(name))
        except CliffError:
            return False
        return training not in self.editors and on_disk != format_world(training.setup.world.plan)

    def resume(self, name: str) -> str:
        """Go on learning from a table, in its own world, and say how it was read."""
        from cliff_tui.tables.resuming import resume_beside

        setup, table, notices = resume_beside(name, self.setup)
        check_finite(setup)
        if format_world(setup.world.plan) == format_world(self.setup.world.plan):
            self.training.restart(setup.changed({}, self.setup.world.plan), table)
            self.training.pace.end_tour()
        else:
            key = setup.world.plan.name
            key = f"{key}, from {name}" if key in self.trainings else key
            self.training = self.trainings[key] = Training(setup, table, touring=False)
        return "; ".join([f"Learning on from {printable(name)}", *notices])

    def watch(self, name: str, world: str | None = None) -> "Watching":
        """Open a table in Watch."""
        from cliff_tui.app.modes.watching import Watching
        from cliff_tui.tables.opening import Opener

        if name == TRAINING_AGENT:
            return self.watch_agent(self.training.agent, "your agent")
        flags = self.reading_flags | ({"world": world} if world else {})
        opener = Opener(flags, self.hints, also=self.setup.world.plan)
        self.watching, self.follower = Watching(opener.open(name)), None
        return self.watching

    def watch_agent(self, agent: Agent, name: str) -> "Watching":
        from cliff_tui.app.modes.watching import Watching
        from cliff_tui.tables.table import table_of

        self.watching, self.follower = Watching(table_of(agent, name)), None
        return self.watching

    def follow(self, name: str) -> None:
        from cliff_tui.app.modes.following import Follower
        from cliff_tui.tables.opening import Opener

        self.follower = Follower(name, Opener(self.reading_flags, self.hints))

    def race(self, setups: Sequence[Setup] = (), table: Floats | None = None) -> "Racing":
        """The race, begun with `setups` or else Q-learning against SARSA, and kept in the world at hand."""
        from cliff_tui.app.modes.racing import Racing

        racing, world = self.racing, self.setup.world
        algos = [setup.settings.algo for setup in racing.setups] if racing else USUAL_RACE
        if racing and self._raced is self.training and self._raced_world is not world:
            try:
                racing.change(racing.under_rules_of(self.setup))
            except CliffError:  # the edit has no finite answer at some contestant's γ
                racing = None
        if racing is None or self._raced is not self.training:
            racing = Racing(setups or [self.setup.changed({"algo": algo}) for algo in algos], table)
        self.racing = racing
        self._raced, self._raced_world = self.training, self.setup.world
        return racing

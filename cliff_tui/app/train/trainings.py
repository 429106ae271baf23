"""An agent for each world that has been opened, so that choosing another loses neither a table nor an edit."""

from itertools import chain, count

from cliff_tui.analysis.solve import check_finite
from cliff_tui.app.session import Session
from cliff_tui.app.train.training import Training
from cliff_tui.engine.run import Run
from cliff_tui.errors import CliffError
from cliff_tui.settings.settings import Overrides, names_in
from cliff_tui.settings.setup import set_up
from cliff_tui.words import printable
from cliff_tui.worlds.policies import RANDOM
from cliff_tui.worlds.world import World
from cliff_tui.worlds.worldfile import format_world


class Trainings:
    """Play and Race are in the world of the `current` one too."""

    def __init__(self, session: Session) -> None:
        self.current = Training(session.first_setup, session.first_table, session.opens_paused)
        self._opens_paused = session.opens_paused
        self._by_name = {session.first_setup.settings.world: self.current}

    @property
    def titles(self) -> dict[str, str]:
        return {name: training.world.definition.title for name, training in self._by_name.items()}

    @property
    def all_runs(self) -> list[Run]:
        """Those that were set aside too."""
        return [timeline.run for each in self._by_name.values() for timeline in (each.timeline, *each.earlier)]

    def on_map_of(self, world: World) -> Training | None:
        """The agent whose table suits this world: the current one if it can be."""
        trainings = [each for each in (self.current, *self._by_name.values()) if not each.setup.settings.policy]
        return next((each for each in trainings if each.world.definition == world.definition), None)

    def choose_world(self, name: str) -> None:
        """The algorithm and seed come along. Other settings are the world's own, since they suit it."""
        if name not in self._by_name or _has_changed_on_disk(name, self._by_name[name]):
            settings = self.current.setup.settings
            # A policy from a file suits only its own world.
            learner = {None: ["algo"], RANDOM: ["algo", "policy"]}.get(settings.policy, [])
            carried = settings.only(*learner, "seed", *names_in("layout", "screen"))
            setup = set_up(carried | Overrides(world=name))
            check_finite(setup)
            if name in self._by_name and not self._by_name[name].run.is_blank:
                self._by_name[self._unused(f"{name}, as it was")] = self._by_name[name]
            self._by_name[name] = Training(setup, is_paused=self._opens_paused)
        self.current = self._by_name[name]

    def resume(self, name: str) -> str:
        """Go on learning from a table, in its own world, and say how it was read."""
        from cliff_tui.tables.resuming import resume_in_app

        setup, table, notices = resume_in_app(name, self.current.setup.for_control)
        check_finite(setup)
        if format_world(setup.world.definition) == format_world(self.current.world.definition):
            self.current.restart(setup.in_world(self.current.world.definition), table)
            self.current.pace.end_schedule()
        else:
            key = f"{setup.world.name}, from {name}" if setup.world.name in self._by_name else setup.world.name
            self.current = self._by_name[self._unused(key)] = Training(setup, table, self._opens_paused)
        return "; ".join([f"Learning on from {printable(name)}", *notices])

    def _unused(self, name: str) -> str:
        names = chain([name], (f"{name} ({number})" for number in count(2)))
        return next(each for each in names if each not in self._by_name)


def _has_changed_on_disk(name: str, training: Training) -> bool:
    """A file that needed flags to be read is not read again, since a world is chosen here without them."""
    if training.setup.settings.tiles:
        return False
    try:
        on_disk = format_world(set_up(Overrides(world=name)).world.definition)
    except CliffError:
        return False
    return not training.has_been_edited and on_disk != format_world(training.world.definition)

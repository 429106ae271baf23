"""Race: two to four agents on copies of one world, in step by episode."""

import time
from collections import defaultdict
from collections.abc import Sequence

from cliff_tui.analysis.planning import rms_error
from cliff_tui.analysis.solve import check_finite
from cliff_tui.app.panels.curves import chart_axis
from cliff_tui.app.race.averaging import Averaging
from cliff_tui.app.race.contestant import Contestant
from cliff_tui.app.running import learning
from cliff_tui.app.running.learning import FastForward, Learning
from cliff_tui.app.running.pace import Pace
from cliff_tui.app.running.set_aside import SetAside
from cliff_tui.app.session import Narration, Session
from cliff_tui.app.train.training import Training
from cliff_tui.app.train.trainings import Trainings
from cliff_tui.arrays import Floats
from cliff_tui.engine.run import NO_LIMIT, Run
from cliff_tui.errors import CliffError
from cliff_tui.reports.race import Standing, summarise
from cliff_tui.reports.settings import describe_policy, learner_names, shared_phrases
from cliff_tui.reports.tasks import describe_goal
from cliff_tui.settings.settings import Overrides, names_in
from cliff_tui.settings.setup import Setup, algos_for
from cliff_tui.words import counted, figures
from cliff_tui.worlds.world import World

FEWEST, MOST = 2, 4
LETTERS = "ABCD"
USUAL_ALGOS, USUAL_PREDICTORS = ("q-learning", "sarsa"), ("td0", "monte-carlo")
_SHORTEST_MEAN = 500  # the chart has at least this many episodes while the means show, unless --episodes is fewer


class Racing(Learning):
    def __init__(self, session: Session) -> None:
        super().__init__(Pace())
        self.averaging, self.shows_means = Averaging(), False
        self._trainings, self._opens_paused = session.state(Trainings), session.opens_paused
        self.contestants: list[Contestant] = []
        self._followed = self._trainings.current, self._trainings.current.world
        # By world and its size, since a table can go on only in the grid that it fits.
        self._set_aside: defaultdict[tuple[Training, object], SetAside[list[Contestant]]] = defaultdict(SetAside)
        self._begin_with(USUAL_ALGOS)

    def begin(self, setups: Sequence[Setup], table: Floats | None = None) -> None:
        """A new race, in Train's world."""
        self.pace, self.selected, self._table = Pace(is_automatic=True, running=not self._opens_paused), 0, table
        self.restart(setups)
        self._followed = self._trainings.current, self._trainings.current.world

    def _begin_with(self, algos: Sequence[str]) -> None:
        setup = self._trainings.current.setup
        if not set(algos) <= set(algos_for(setup.settings)):
            algos = USUAL_PREDICTORS if setup.settings.policy else USUAL_ALGOS
        self.begin([setup.changed(Overrides(algo=algo)) for algo in algos])

    def restart(self, setups: Sequence[Setup]) -> None:
        self._set_race_aside()
        self.contestants = []
        for setup in setups:
            while setup in self.setups:  # two alike with one seed would run as one
                setup = setup.changed(Overrides(seed=setup.settings.seed + 1))
            self.contestants.append(Contestant(setup, self._table))
        self.fast_forward = None
        self._meeting_episode = 1  # all finish this one before any goes on

    def reset(self) -> str | None:
        self.restart(self.setups)
        return "Started again. Press u at any time to have the old race back." if self.earlier else None

    @property
    def earlier(self) -> SetAside[list[Contestant]]:
        training, world = self._followed
        return self._set_aside[training, world.shape]

    def bring_back(self) -> str:
        self.pause()
        self._swap_for_earlier()
        return f"This is the race that you had before, with {counted(self.episodes, 'episode')}."

    def _swap_for_earlier(self) -> None:
        self.contestants, self.selected = self.earlier.swap(self.contestants if self._has_learnt else None), 0
        self._meeting_episode = max(run.episodes for run in self.runs)
        if self.world.definition != (definition := self._followed[1].definition):
            self._change([setup.in_world(definition) for setup in self.setups])

    @property
    def _has_learnt(self) -> bool:
        return any(run.steps for run in self.runs)

    def _set_race_aside(self) -> None:
        if self._has_learnt:
            self.earlier.add(list(self.contestants))

    @property
    def all_runs(self) -> list[Run]:
        """Those that were set aside too."""
        races = [self.contestants, *(race for races in self._set_aside.values() for race in races)]
        return list(dict.fromkeys(each.run for race in races for each in race))

    @property
    def runs(self) -> list[Run]:
        return [each.run for each in self.contestants]

    @property
    def setups(self) -> list[Setup]:
        return [run.setup for run in self.runs]

    @property
    def chosen(self) -> Contestant:
        return self.contestants[self.selected]

    @property
    def world(self) -> World:
        return self.chosen.run.world

    @property
    def names(self) -> list[str]:
        return learner_names([run.settings for run in self.runs])

    @property
    def chart_axis(self) -> tuple[int, int]:
        least = min(_SHORTEST_MEAN, self.chosen.run.settings.episodes)
        return chart_axis(self.episodes, least) if self.shows_means else chart_axis(self.episodes)

    @property
    def is_busy(self) -> bool:
        is_judging = any(each.judge.is_busy for each in self.contestants)
        return self.is_running or self.is_loading or is_judging or self.averaging.is_busy

    def phrases(self) -> list[str]:
        return shared_phrases(self.setups)

    @property
    def epsilon(self) -> float:
        return self.chosen.run.epsilon

    def narration(self) -> Narration:
        if self.chosen.run.settings.policy:
            return self._about_predictions()
        ready = [
            (each.run.returns.recent_mean or 0.0, each.run.lengths.recent_mean or 0.0, each.judge.verdict)
            for each in self.contestants
            if each.run.episodes and each.judge.verdict
        ]
        if len(ready) < len(self.contestants):
            detail = "Whoever finishes an episode first waits for the others."
            return Narration(
                f"Each agent learns to reach {describe_goal(self.world)}.",
                detail,
                "" if self.is_running else "Press space to start.",
            )
        # Letters stand in for names that are alike, or too long.
        names = self.names if len(set(self.names)) == len(ready) and len("".join(self.names)) < 32 else LETTERS
        lead, detail, *more = summarise([Standing(name, *each) for name, each in zip(names, ready, strict=False)])
        return Narration(
            lead, detail, " ".join(more) or ("" if self.shows_means else "Press m for the mean of many runs.")
        )

    def _about_predictions(self) -> Narration:
        policy = describe_policy(str(self.chosen.run.settings.policy))
        if not self.episodes:
            return Narration(
                f"Each agent estimates the values of {policy}.",
                "The curves show their errors.",
                "" if self.is_running else "Press space to start.",
            )
        (least, leader), (second, rival), *_ = sorted(zip(map(rms_error, self.runs), self.names, strict=True))
        hint = "" if self.shows_means else "One run is noisy: press m for the mean of many."
        return Narration(
            f"{leader} is nearest the exact values,",
            f"with an RMS error of {figures(least)} against {figures(second)} for {rival}.",
            hint,
        )

    def update(self) -> None:
        self._follow_train()
        for each in self.contestants:
            each.judge.update(each.run)
        if self.shows_means:
            self.averaging.update(self.setups, *self.chart_axis, self._table)

    def tick(self, elapsed: float) -> bool:
        before = [run.steps for run in self.runs]
        self.pace.follow_schedule(elapsed)
        self.learn_for_a_frame(elapsed)
        is_waiting = self.is_loading or self.averaging.is_busy or any(each.judge.is_busy for each in self.contestants)
        return before != [run.steps for run in self.runs] or is_waiting or not self.is_running

    def learn(self, steps: int, seconds: float) -> None:
        """Whoever reaches the meeting episode waits there. The meetings are about a frame's learning apart."""
        deadline = time.perf_counter() + seconds
        last_episode = self.fast_forward.episodes.stop if self.fast_forward else NO_LIMIT
        while steps > 0 and self.episodes < last_episode and (left := deadline - time.perf_counter()) > seconds / 4:
            if self.episodes >= self._meeting_episode:
                self._meeting_episode = min(self.episodes + self._episodes_in(steps), last_episode)
            behind = {each: each.run.steps for each in self.contestants if each.run.episodes < self._meeting_episode}
            for each in behind:
                each.learn(self._meeting_episode, steps, left / len(behind))
            steps -= max(each.run.steps - before for each, before in behind.items())

    def step(self) -> None:
        self.pause()
        self.learn(1, learning.FRAME_BUDGET)

    def train_at_once(self, episodes: int | None = None) -> None:
        last = max(self._meeting_episode, self.episodes + (episodes or self.chosen.run.settings.episodes))
        self.begin_fast_forward(FastForward(f"training to episode {last:,}", range(self.episodes, last)))

    def toggle_means(self) -> None:
        self.shows_means = not self.shows_means
        self.averaging.stop()

    def choose_next(self) -> None:
        self.selected = (self.selected + 1) % len(self.contestants)

    def change_chosen(self, overrides: Overrides) -> None:
        """The world's rules change for all."""
        changed = self.chosen.run.setup.changed(overrides)
        setups = self._under_rules_of(changed)
        setups[self.selected] = changed
        self._change(setups, resets_epsilon="epsilon" in overrides)

    def set_epsilon(self, epsilon: float) -> None:
        self.change_chosen(Overrides(epsilon=epsilon))

    def add(self, setup: Setup) -> None:
        """A fair race starts together, so it begins again."""
        check_finite(setup)
        self.restart([*self.setups, setup])
        self.selected = len(self.contestants) - 1

    def drop_chosen(self) -> None:
        self._set_race_aside()
        del self.contestants[self.selected]
        self.selected = min(self.selected, len(self.contestants) - 1)

    def _follow_train(self) -> None:
        """Each world has its own race. After an edit or a change of rules, each goes on with its table."""
        training, (followed, world) = self._trainings.current, self._followed
        algos = [run.settings.algo for run in self.runs]
        if training is not followed:
            self._begin_with(algos)
            if self.earlier and self.earlier.latest[0].run.setup.world is training.world:
                self._swap_for_earlier()
        elif training.world is not world:
            try:
                self._change(self._under_rules_of(training.setup))
                self._followed = training, training.world
            except CliffError:  # the edit has no finite answer at some contestant's γ
                self._begin_with(algos)

    def _under_rules_of(self, ruling: Setup) -> list[Setup]:
        rules = ruling.settings.only(*names_in("world"))
        return [Setup(ruling.world, run.settings.changed(rules)) for run in self.runs]

    def _change(self, setups: Sequence[Setup], resets_epsilon: bool = False) -> None:
        for setup in setups:
            check_finite(setup)
        for contestant, setup in zip(self.contestants, setups, strict=True):
            contestant.change(setup, resets_epsilon and contestant is self.chosen)

    def _episodes_in(self, steps: int) -> int:
        """About how many episodes fit in these steps, and in one frame."""
        updates = 200_000 if all(run.kernel.is_loaded for run in self.runs) else 1000
        affordable = min(steps, updates // sum(run.settings.updates_per_step for run in self.runs))
        return max(1, affordable * (self.episodes + 1) // max(run.steps + 1 for run in self.runs))

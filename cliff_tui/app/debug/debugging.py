"""Debug: somebody's own script, played step by step as far as its first wrong update."""

import contextlib
import math
import time

import numpy as np

from cliff_tui.algorithms.catalogue import ALGORITHMS
from cliff_tui.analysis.route import route_without_slips
from cliff_tui.analysis.solve import Solution, solve
from cliff_tui.app.board.scene import Scene, View
from cliff_tui.app.debug.feed import Feed
from cliff_tui.app.debug.narrator import narrate
from cliff_tui.app.debug.playback import Playback
from cliff_tui.app.debug.reel import Totals
from cliff_tui.app.running.background import Background
from cliff_tui.app.running.judge import chosen_path
from cliff_tui.app.running.learning import FRAME_BUDGET
from cliff_tui.app.running.pace import Pace
from cliff_tui.app.session import ModeState, Narration, Session
from cliff_tui.debugging.checker import Checker
from cliff_tui.debugging.diagnosis import table_in_world
from cliff_tui.debugging.judgement import CheckedUpdate, Difference, Method
from cliff_tui.debugging.recording import ScriptStep
from cliff_tui.debugging.scenery import Scenery
from cliff_tui.engine.run import NO_LIMIT
from cliff_tui.errors import CliffError
from cliff_tui.reports.script_updates import method_phrases
from cliff_tui.words import printable
from cliff_tui.worlds.world import World

PANELS = ("update", "verdict", "chart", "output")
_BURST = 500


class Debugging(ModeState):
    def __init__(self, session: Session) -> None:
        self.pace = Pace(is_automatic=True, running=not session.opens_paused)
        self.playback: Playback | None = None
        self.totals = Totals()
        self.clicked_state: int | None = None
        self.exact: Solution | None = None
        self.is_hurrying = False  # to the first difference, or the end
        self._no_world, self._steps_owed = session.first_setup.world, 0
        self._switched_to: str | None = None
        self._solving: Background[Solution | None] = Background(rest=3)
        self._last_seen: object = None

    def begin(self, checker: Checker) -> None:
        self.checker, self._feed = checker, Feed(checker)

    def end(self) -> None:
        self.checker.process.stop()
        self._feed.close()

    @property
    def scenery(self) -> Scenery | None:
        return self.playback.reel.scenery if self.playback else None

    @property
    def world(self) -> World:
        return self.scenery.setup.world if self.scenery else self._no_world

    @property
    def method(self) -> Method | None:
        return self.playback.reel.judgement.method if self.playback else None

    @property
    def last_step(self) -> ScriptStep | None:
        return self.playback.last_step if self.playback else None

    @property
    def difference(self) -> Difference | None:
        """Only while its step is the one that shows."""
        return self.playback.reel.judgement.difference if self.playback and self.playback.is_at_end else None

    @property
    def last_update(self) -> CheckedUpdate | None:
        if self.difference or not self.playback or not self.is_watchable:
            return self.difference.update if self.difference else None
        return next(iter(self.playback.reel.judgement.updates_after(self.playback.n_done - 1)), None)

    @property
    def is_learning(self) -> bool:
        """False in a test episode."""
        return self.playback is not None and self.playback.reel.is_learning(
            self.playback.reel.span_of(self.playback.n_done)
        )

    @property
    def epsilon(self) -> float | None:
        """What the script's own variable holds."""
        parameters = self.playback.reel.stretch.parameters[max(self.playback.n_done - 1, 0)] if self.playback else []
        return next((value for role, _, value in parameters if role == "epsilon" and 0 <= value <= 1), None)

    @property
    def has_seen_all(self) -> bool:
        return self._feed.is_spent and (self.playback is None or self.playback.is_at_end)

    @property
    def is_running(self) -> bool:
        return (self.pace.running or self.is_hurrying) and not self.has_seen_all

    @property
    def is_watchable(self) -> bool:
        return not self.is_running or (self.pace.is_watchable and not self.is_hurrying)

    @property
    def is_busy(self) -> bool:
        is_waiting = self.playback is None or self.playback.is_at_end or bool(self._steps_owed)
        has_news = self._last_seen != self._what_shows()
        return self.is_running or (is_waiting and not self.has_seen_all) or has_news or self._solving.is_busy

    @property
    def status(self) -> str:
        if self.difference or self.has_seen_all:
            return "stopped at the difference" if self.difference else "the script has ended"
        return "checking as fast as it runs" if self.is_hurrying else str(self.pace)

    @property
    def switched_to(self) -> str:
        """What a small screen's third card shows."""
        return self._switched_to or ("update" if self.is_watchable and not self.has_seen_all else "verdict")

    @property
    def inspected_state(self) -> int | None:
        """By the stretch's numbers: the one that was clicked, or else the one that was last updated."""
        if not self.playback:
            return None
        stretch, step, update = self.playback.reel.stretch, self.last_step, self.last_update
        if self.clicked_state is not None and self.scenery:
            cells = map(self.scenery.state, stretch.states)
            return next((row for row, cell in enumerate(cells) if cell == self.clicked_state), None)
        if update and update.right.state >= 0:
            return update.right.state
        first = stretch.steps[self.playback.reel.span_of(self.playback.n_done).start]
        return stretch.state_numbers[(step if step and self.is_watchable and not self.has_seen_all else first).state]

    def phrases(self) -> list[str]:
        return [printable(self.checker.request.script.name), *(method_phrases(self.method) if self.method else [])]

    def narration(self, is_short: bool = False) -> Narration:
        is_stepping = self.is_watchable and not self.is_running
        return narrate(self.checker, self.playback, self.totals, self.has_seen_all, is_stepping, is_short)

    def scene(self, view: View) -> Scene:
        if not (self.playback and self.scenery):
            return Scene(self.world, None)
        (reel, n_done), scenery, world = (self.playback.reel, self.playback.n_done), self.scenery, self.world
        has_table = reel.judgement.pairing is not None
        q = table_in_world(reel.stretch, scenery, self.playback.values) if has_table else None
        step, update = self.last_step, self.last_update
        last = scenery.transition(step) if step and self.is_watchable else None
        entry = self.difference.entry if self.difference else update and (update.move.state, update.move.action)
        cell = scenery.state(entry[0]) if entry else None
        pair = (cell, scenery.actions[entry[1]]) if entry and cell is not None and entry[1] in scenery.actions else None
        return Scene(
            world,
            scenery.state(step.next_state if step else reel.stretch.steps[0].state),
            view if has_table and (self.exact or view is not View.ERROR) else View.TILES,
            q=q,
            exact=self.exact.q if self.exact else None,
            first_value=0.0 if q is not None and np.isin(0.0, q[world.has_value]) else None,
            visits=reel.visits(n_done),
            route=() if q is None else chosen_path(q, route_without_slips(world, q.argmax(axis=1), world.origin)),
            last=last,
            n_steps=step.number if step else 0,
            speed=0 if not self.is_running else math.inf if self.is_hurrying else self.pace.speed,
            updated_pair=pair,
            cursor=self.clicked_state,
        )

    def update(self) -> None:
        self._last_seen = self._what_shows()
        if self.playback:
            self.totals = self.playback.reel.totals(self.playback.n_done)
        self._find_exact()

    def tick(self, elapsed: float) -> bool:
        if self.playback and self.pace.follow_schedule(elapsed):
            self.pace.speed = math.inf
        due = NO_LIMIT if self.is_hurrying else self.pace.due(elapsed) if self.pace.running and self.playback else 0
        taken = self._advance(due + self._steps_owed)
        self._steps_owed = max(self._steps_owed - taken, 0)
        self.pace.record(taken, elapsed)
        return self._last_seen != self._what_shows() or self._solving.is_busy

    def toggle(self) -> None:
        self._check_can_go_on()
        if self.is_hurrying:
            self._take_over()
        else:
            self.pace.toggle()

    def shift_speed(self, by: int) -> None:
        self.pace.shift(by)

    def step(self) -> None:
        self._check_can_go_on()
        owed = self._steps_owed + 1
        self._take_over()
        self._steps_owed = owed - self._advance(owed)

    def back(self) -> None:
        self._take_over()
        if not (self.playback and self.playback.back()):
            raise CliffError("This is as far back as it goes." if self.last_step else "This is the first step.")

    def finish_episode(self) -> None:
        self.step()
        if playback := self.playback:
            playback.forward(playback.reel.span_of(playback.n_done).stop - playback.n_done)

    def hurry(self) -> None:
        self._check_can_go_on()
        self._take_over()
        self.is_hurrying = True

    def switch_panel(self) -> None:
        self._switched_to = PANELS[(PANELS.index(self.switched_to) + 1) % len(PANELS)]

    def _check_can_go_on(self) -> None:
        if self.difference:
            raise CliffError("It stops at the first difference. Press b to see how it came to this.")
        if self.has_seen_all:
            raise CliffError("The script has ended. Press b to go back, or o for the report.")

    def _take_over(self) -> None:
        self.pace.stop()
        self.is_hurrying, self._steps_owed, self.clicked_state = False, 0, None

    def _advance(self, steps: int) -> int:
        taken, deadline = 0, time.perf_counter() + FRAME_BUDGET
        while True:
            if (self.playback is None or self.playback.is_at_end) and (reel := self._feed.take()):
                if self.playback:
                    self.playback.add(reel)
                else:
                    self.playback = Playback(reel)
            if self.playback is None or self.playback.is_at_end or taken == steps:
                break
            taken += self.playback.forward(min(steps - taken, _BURST))
            if time.perf_counter() > deadline:
                break
        if self.difference or self.has_seen_all:
            self._take_over()
        return taken

    def _what_shows(self) -> object:
        is_waiting = self.playback is None or self.playback.is_at_end
        position = self.checker.recording.position if is_waiting else None
        return self.playback, self.last_step, self.has_seen_all, self.checker.process.output[-1:], position

    def _find_exact(self) -> None:
        """Only for the very world that the script is in, with the rewards that it learns from."""
        method, scenery = self.method, self.scenery
        is_on_policy = method is not None and ALGORITHMS[method.algo].on_policy
        if not (method and scenery and scenery.is_exact and not method.account.reshaping) or (
            is_on_policy and self.epsilon is None
        ):
            self.exact, self._solving.is_busy = None, False
            return
        world, gamma, epsilon = self.world, method.account.gamma, round(self.epsilon or 0, 3) if is_on_policy else 0.0

        def exact() -> Solution | None:
            with contextlib.suppress(CliffError):  # at γ 1 there may be none
                return solve(world, gamma, epsilon)
            return None

        found = self._solving.ask((world, gamma, epsilon), exact, world)
        self.exact = found if found and found.world is world else None

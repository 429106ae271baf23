"""The panels of the agent in Train."""

from collections.abc import Iterable
from dataclasses import replace

from textual.widget import Widget

from cliff_tui.app.draw import panels
from cliff_tui.app.draw.explain import explain
from cliff_tui.app.modes.training import Training
from cliff_tui.app.scene import Scene, View
from cliff_tui.app.screens.shared import WorldScreen
from cliff_tui.app.screens.stage import draw_exact, table_stage
from cliff_tui.app.widgets.board import Board
from cliff_tui.app.widgets.canvas import Canvas
from cliff_tui.words import number, rounded


class LearningScreen(WorldScreen):
    """Shows the agent in Train, which goes on learning while the world is edited too."""

    MODE = "train"
    story: str | None = None  # what the user chose for the one panel of a small screen

    @property
    def training(self) -> Training:
        return self.session.training

    @property
    def is_busy(self) -> bool:
        return self.training.is_busy or self._is_waiting

    @property
    def _is_waiting(self) -> bool:
        return self.training.judge.is_busy or self.training.agent.kernel.is_pending

    @property
    def is_running_on(self) -> bool:
        return self.training.is_busy

    def compose_stage(self) -> Iterable[Widget]:
        return table_stage()

    def tick(self, elapsed: float) -> bool:
        training = self.training
        before = training.agent.steps, training.lap and training.lap.steps
        training.tick(elapsed)
        return before != (training.agent.steps, training.lap and training.lap.steps) or self._is_waiting

    def phrases(self) -> list[str]:
        return self.training.setup.phrases()

    def scene(self) -> Scene:
        return replace(self.training.scene(self.view), door=self.door)

    def draw_boards(self) -> None:
        scene = self.rippling(self.scene()) if self.training.is_watchable else self.scene()
        self.query_one("#board", Board).draw(scene, self.board_title(), self.training.status)

    def board_title(self) -> str:
        view, verdict = self.view, self.training.judge.verdict
        return f"{view.value} {verdict.exact_name} values" if view is View.ERROR and verdict else view.value

    def draw_panels(self) -> None:
        verdict = self.training.judge.review(self.training.agent)
        draw_exact(self, verdict.exact if verdict else None, verdict.exact_name if verdict else "")
        drawers = {"run": self.draw_run, "q": self.draw_q, "update": self.draw_update}
        drawers |= {"verdict": self.draw_verdict, "chart": self.draw_chart}
        for name, draw in (drawers | {"story": drawers[self.story_shown()]}).items():
            if self.panel(name).is_shown:
                draw(self.panel(name))

    def story_shown(self) -> str:
        return self.story or ("update" if self.training.stepping else "verdict")

    def draw_run(self, panel: Canvas) -> None:
        agent, lap = self.training.agent, self.training.lap
        history = agent.history
        rows = [
            ("episode", "greedy" if lap else f"{agent.episodes + 1:,}"),
            ("step", f"{lap.steps if lap else agent.episode_step:,}"),
            ("reward total", rounded(lap.total if lap else agent.total)),
            ("last episode", "-" if history.last is None else rounded(history.last)),
            (
                f"mean of {len(history.recent) or 100}",
                "-" if history.recent_mean is None else rounded(history.recent_mean),
            ),
            ("ε exploring", number(0 if lap else agent.epsilon, 3)),
        ]
        panel.show(panel.pen.pairs(rows, strong="reward total"), "Run")

    def draw_q(self, panel: Canvas) -> None:
        scene, verdict = self.scene(), self.training.judge.verdict
        state = next(each for each in (scene.cursor, scene.agent) if each is not None)
        lines = panels.q_values(panel.pen, scene, state, "exact")
        note = f"exact is {verdict.exact_name}" if verdict else ""
        panel.show(lines, f"Q-values at {scene.world.label(state)}", note)

    def draw_update(self, panel: Canvas) -> None:
        step = self.training.last_step
        waiting = "Training at once." if self.training.errand else "No step yet: n takes one, and space runs."
        lines = explain(panel.pen, step) if step else panel.pen.prose([(waiting, "dim")])
        is_older = step is not None and step.setup.settings != self.training.setup.settings
        panel.show(lines, "Last update" + ", before the change" * is_older, self._other_stories(panel))

    def draw_verdict(self, panel: Canvas) -> None:
        verdict, pen = self.training.judge.verdict, panel.pen
        if verdict is None:
            lines = pen.prose([("Working out the exact answer…", "dim")])
        else:
            rows, moral = verdict.rows(), pen.prose([(verdict.moral, "strong")] if verdict.moral else [])
            if moral and len(pen.labelled(rows) + moral) > pen.height:
                (label, route), (_, best), *rest = rows
                rows = [(label, f"{route} (the best possible{'' if route == best else f' is {best}'})"), *rest]
            lines = pen.labelled(rows)
            lines += [[]] * (len(lines + moral) < pen.height) + moral
        panel.show(lines, "How good is it?", self._other_stories(panel))

    def draw_chart(self, panel: Canvas) -> None:
        agent, verdict = self.training.agent, self.training.judge.verdict
        (end, stride), best = panels.chart_axis(agent.episodes), verdict.chart_best if verdict else None
        lines = panels.chart(panel.pen, agent.world, [panels.curve(agent, stride)], [1], end, best)
        note = "" if best is None else f"dashes: best possible, {rounded(best)}"
        panel.show(lines, panels.chart_title(agent.world, stride), self._other_stories(panel) or note)

    def _other_stories(self, panel: Canvas) -> str:
        return "i: update, verdict, chart" if panel.id == "story" and self.check_action("story", ()) else ""

    def action_run(self) -> None:
        with self.acting():
            self.door = None
            self.training.toggle()

    def action_speed(self, by: int) -> None:
        with self.acting():
            self.training.shift_speed(by)

    def action_train(self) -> None:
        with self.acting():
            self.door = None
            self.training.train_at_once()

"""The Play screen."""

from collections.abc import Iterable
from dataclasses import replace

from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from cliff_tui.app.draw.explain import tell_move
from cliff_tui.app.modes.playing import Playing
from cliff_tui.app.screens import keys
from cliff_tui.app.screens.keys import Key
from cliff_tui.app.screens.shared import WorldScreen
from cliff_tui.app.widgets.board import Board
from cliff_tui.app.widgets.canvas import Canvas
from cliff_tui.words import counted, rounded

_AGAIN = "Press r for the next round."


class PlayScreen(WorldScreen):
    MODE = "play"
    KEYS = (
        *keys.arrow_keys("Move", "Move {}; among rooms, pick a door"),
        Key("enter", "enter", "enter", "Take door", "Take the door that you picked"),
        Key("r", "r", "again", "Next round", "Start the next round"),
        Key("p", "p", "parameters", "Rules", "Change the rules"),
        keys.WORLD,
        keys.EDIT,
        *keys.MODE_KEYS,
        *keys.ALWAYS,
    )
    BINDINGS = keys.bindings(KEYS)

    @property
    def playing(self) -> Playing:
        return self.session.playing

    @property
    def is_busy(self) -> bool:
        return self.playing.pars.is_busy

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        is_on = self.playing.walk.ending is None
        only_if = {"arrow": is_on, "enter": is_on and not self.playing.setup.world.is_grid}
        return only_if.get(action, super().check_action(action, parameters))

    def compose_stage(self) -> Iterable[Widget]:
        yield Horizontal(Board(), Vertical(Canvas("run"), id="side"), id="top")
        yield Canvas("story")

    def phrases(self) -> list[str]:
        setup = self.playing.setup
        return setup.rules() + [setup.settings.shown("seed")] * (setup.world.is_random or len(setup.world.starts) > 1)

    def draw_boards(self) -> None:
        self.query_one(Board).draw(self.rippling(replace(self.playing.scene(), door=self.door)), "You are the agent")

    def draw_panels(self) -> None:
        playing, walk = self.playing, self.playing.walk
        rows = [
            ("round", f"{playing.round:,}"),
            ("step", f"{walk.steps:,}"),
            *[("falls", f"{walk.falls:,}")] * walk.world.can_fall,
            ("reward total", rounded(walk.total)),
            ("par", "-" if playing.par is None else rounded(playing.par)),
            ("your best", "-" if playing.best is None else rounded(playing.best)),
        ]
        score, story = self.panel("run"), self.panel("story")
        score.show(score.pen.pairs(rows, strong="reward total"), "Score")
        story.show([[], *story.pen.centred(story.pen.prose(self._news()))])

    def _news(self) -> list[tuple[str, str]]:
        playing, walk = self.playing, self.playing.walk
        if not walk.moves:
            how = "Move with the arrow keys." if walk.world.is_grid else "The arrows pick a door, and enter takes it."
            return [("Reach the goal with the highest reward total that you can.", "strong"), (how, "dim")]
        last, total = tell_move(walk.world, walk.moves[-1]), rounded(walk.total)
        if walk.ending == "goal":
            gap = None if playing.par is None or walk.world.is_random else playing.par - walk.total
            standing = (
                ""
                if gap is None
                else " That is par: nobody can do better."
                if gap < 1e-9
                else f" Par is {rounded(gap)} better."
            )
            news = f"GOAL in {counted(walk.steps, 'step')}, for a total of {total}.{standing}"
            return [(news, "good"), ("A new best! " * playing.is_record + _AGAIN, "strong")]
        if walk.ending:
            why = "YOU FELL, and that ends the round" if walk.ending == "fall" else "The step limit ends the round"
            return [(f"{why} at {total}.", "bad"), (last, "dim"), (_AGAIN, "strong")]
        if walk.moves[-1].fell:
            return [("YOU FELL! Back to the start, and the round goes on.", "bad"), (last, "dim")]
        return [(last, "text")]

    def action_arrow(self, arrow: int) -> None:
        with self.acting():
            walk = self.playing.walk
            if walk.world.is_grid:
                self.playing.move(arrow)
            else:
                self.pick_door(walk.world, walk.state, arrow)

    def action_enter(self) -> None:
        with self.acting():
            door, self.door = self.door, None
            if door is not None:
                self.playing.move(door)

    def action_again(self) -> None:
        with self.acting():
            self.door = None
            self.playing.next_round()

    def action_parameters(self) -> None:
        from cliff_tui.app.dialogs.parameters import Parameters

        self.door, training = None, self.session.training
        dialog = Parameters(
            "Rules", training.setup, lambda new: training.change(training.setup.changed(new)), ["world"]
        )
        self.app.push_screen(dialog)

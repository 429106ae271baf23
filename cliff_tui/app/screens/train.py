"""The Train screen."""

from typing import Any

from cliff_tui.app.screens import keys
from cliff_tui.app.screens.keys import Key
from cliff_tui.app.screens.learning import LearningScreen
from cliff_tui.app.widgets.board import Board


class TrainScreen(LearningScreen):
    KEYS = (
        keys.RUN,
        Key("n", "n", "step", "Step", "Take one step, and show its update"),
        Key("b", "b", "back", "Back", "Go one step back"),
        keys.FASTER,
        keys.SLOWER,
        keys.VIEW,
        Key("p", "p", "parameters", "Parameters", "Change the algorithm and parameters, keeping the table"),
        Key("f", "f", "fall", "To fall", "Run to the next fall"),
        Key("t", "t", "train", "Train", "Train --episodes more at once"),
        keys.SAVE,
        Key("o", "o", "open", "Open", "Open a table and go on learning from it"),
        keys.WORLD,
        keys.EDIT,
        Key("enter", "enter", "enter", "Finish", "Finish the episode, or take the door that you picked"),
        Key("g", "g", "lap", "Greedy walk", "Walk the greedy route without learning"),
        Key("r", "r", "reset", "Reset", "Start again from a blank table"),
        Key("i", "i", "story", "", "Show the update, the verdict or the chart in the bottom panel"),
        *keys.arrow_keys("Steer", "Make the agent move {} and learn from it; among rooms, pick a door"),
        *keys.MODE_KEYS,
        *keys.ALWAYS,
    )
    BINDINGS = keys.bindings(KEYS)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        only_if = {"fall": self.training.setup.world.can_fall, "story": not self.has_class("wide")}
        return only_if.get(action, super().check_action(action, parameters))

    def on_board_clicked(self, event: Board.Clicked) -> None:
        if event.board.id == "board" and not event.is_drag:
            with self.acting():
                self.training.selected = None if self.training.selected == event.state else event.state

    def action_step(self, forced: int | None = None) -> None:
        with self.acting():
            self.door = self.story = None
            self.training.step(forced)

    def action_back(self) -> None:
        with self.acting():
            self.door = self.story = None
            if remark := self.training.back():
                self.cliff_app.say(remark)

    def action_arrow(self, arrow: int) -> None:
        agent = self.training.agent
        if agent.world.is_grid:
            self.action_step(arrow)
            return
        with self.acting():
            self.training.hold()
            self.pick_door(agent.world, agent.state, arrow)

    def action_enter(self) -> None:
        if self.door is not None:
            self.action_step(self.door)
            return
        with self.acting():
            self.training.finish_episode()

    def action_fall(self) -> None:
        with self.acting():
            self.story = None
            self.training.run_to_fall()

    def action_lap(self) -> None:
        with self.acting():
            self.door = None
            self.training.begin_lap()

    def action_story(self) -> None:
        with self.acting():
            self.story = {"update": "verdict", "verdict": "chart", "chart": "update"}[self.story_shown()]

    def action_reset(self) -> None:
        with self.acting():
            self.door = None
            self.training.restart(self.training.setup.changed({"from": None}))
            self.cliff_app.say("Started again. Going back past the first step undoes that.")

    def action_parameters(self) -> None:
        from cliff_tui.app.dialogs.parameters import Parameters

        def apply(values: dict[str, Any]) -> None:
            self.door = None
            self.training.change(self.training.setup.changed(values))

        self.app.push_screen(Parameters("Parameters; the table is kept", self.training.setup, apply))

    def action_save(self) -> None:
        from cliff_tui.app.dialogs.saving import offer_to_save_agent

        offer_to_save_agent(self.cliff_app, self.training.agent)

    def action_open(self) -> None:
        from cliff_tui.app.dialogs.choosers import table_chooser

        def resume(name: str) -> None:
            self.door = None
            self.cliff_app.say(self.session.resume(name))

        self.app.push_screen(table_chooser("Go on learning from a table", resume))

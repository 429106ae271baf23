"""The world of ours that a script's environment is, if any. It is needed only to draw, never to judge."""

import contextlib
from collections.abc import Hashable, Iterator
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from cliff_tui.debugging.recording import ScriptStep
from cliff_tui.debugging.stretch import Stretch
from cliff_tui.errors import CliffError
from cliff_tui.settings.settings import Overrides
from cliff_tui.settings.setup import Setup, set_up
from cliff_tui.worlds.catalogue import builtin_definition, builtin_names, definition_from_text, lake_from_map
from cliff_tui.worlds.moves import Transition
from cliff_tui.worlds.world import Definition, World


class Scenery(NamedTuple):
    setup: Setup
    actions: dict[Hashable, int]  # the world's action for each of the script's
    is_exact: bool  # its rewards and chances are the world's too, so the world's exact answer is the script's

    def state(self, state: Hashable) -> int | None:
        return _state_in(self.setup.world, state)

    def transition(self, step: ScriptStep) -> Transition | None:
        """With the reward that the environment paid."""
        found = self.outcomes_like(step)
        return min(found, key=lambda each: each.reward != step.reward)._replace(reward=step.reward) if found else None

    def outcomes_like(self, step: ScriptStep) -> list[Transition]:
        world, state, next_state = self.setup.world, self.state(step.state), self.state(step.next_state)
        if state is None or step.action not in self.actions:
            return []
        found = [world.transition(state, self.actions[step.action], outcome) for outcome in range(world.n_outcomes)]
        return [each for each in found if next_state in (each.next_state, each.landing)]


def find_scenery(stretch: Stretch, given: Definition | None, earlier: Scenery | None) -> Scenery | None:
    """The first world in which every move that was made could have been."""
    moves = list({(each.state, each.action, each.next_state, each.reward): each for each in stretch.steps}.values())
    if earlier and _pays_the_same(earlier, moves) == earlier.is_exact and _is_possible(earlier, moves):
        return earlier
    for definition, is_named in _definitions(stretch.environment, given):
        for setup, is_slip_known in _setups(definition, stretch.environment):
            if stretch.environment.get("n_states") in (None, setup.world.n_states):
                for actions in _orders(setup.world, stretch.actions, moves):
                    scenery = Scenery(setup, actions, is_exact=False)
                    if _is_possible(scenery, moves) and ((pays := _pays_the_same(scenery, moves)) or is_named):
                        return scenery._replace(is_exact=pays and is_slip_known)
    return None


def _definitions(environment: dict[str, Any], given: Definition | None) -> Iterator[tuple[Definition, bool]]:
    """Each with whether it was named. One that was not must pay the same rewards too."""
    if given:
        yield given, True
        return
    with contextlib.suppress(CliffError):
        if "world" in environment:
            yield definition_from_text(*environment["world"][:2]), True
        if set(environment.get("map", "?")) <= set("SFHG\n"):
            yield lake_from_map(environment["map"]), True
    for name in builtin_names():
        yield builtin_definition(name), environment.get("name", "").startswith("CliffWalking") and name == "cliff"


def _setups(definition: Definition, environment: dict[str, Any]) -> Iterator[tuple[Setup, bool]]:
    """Each with whether its slip is known to be the environment's."""
    chances = [chance for chance in environment.get("chances", []) if chance]
    # Gymnasium lists the move that was chosen between its two slips.
    slips = (
        [environment["world"][3]]
        if "world" in environment
        else [round(1 - chances[len(chances) // 2], 12)]
        if chances
        else []
    )
    for slip in slips or [0.0, definition.settings.get("slip") or 2 / 3]:
        for fall in ("restart", "end"):
            rules = {
                name: value for name, value in (("slip", slip), ("fall", fall)) if name not in definition.UNUSED_RULES
            }
            with contextlib.suppress(CliffError):
                yield set_up(Overrides(rules), definition), bool(slips) or not slip


def _orders(world: World, actions: list[Hashable], moves: list[ScriptStep]) -> Iterator[dict[Hashable, int]]:
    """The ways to match the script's actions with the world's, under which each leads where it was seen to."""
    places = [(_state_in(world, move.state), move.action, _state_in(world, move.next_state)) for move in moves]
    if len(actions) > world.n_actions or any(state is None or next_state is None for state, _, next_state in places):
        return
    could_be = {action: np.ones(world.n_actions, dtype=bool) for action in actions}
    for state, action, next_state in places:
        leads_there = (world.next_state[state] == next_state) | (world.landing[state] == next_state)
        could_be[action] &= leads_there.any(axis=1) | world.terminal[state] | ~world.allowed[state]
    usual = world.actions_in(world.definition.usual_order or None).tolist()
    if not all(each.any() for each in could_be.values()):
        return
    for order in (
        permutations(usual, len(actions))
        if world.n_actions <= 5
        else [usual, [int(could_be[each].argmax()) for each in actions]]
    ):
        if all(could_be[action][own] for action, own in zip(actions, order, strict=False)):
            yield dict(zip(actions, order, strict=False))
            return


def _is_possible(scenery: Scenery, moves: list[ScriptStep]) -> bool:
    return all(
        _is_void(scenery, move) or move.terminated in [each.terminated for each in scenery.outcomes_like(move)]
        for move in moves
    )


def _pays_the_same(scenery: Scenery, moves: list[ScriptStep]) -> bool:
    return all(
        _is_void(scenery, move) or move.reward in [each.reward for each in scenery.outcomes_like(move)]
        for move in moves
    )


def _is_void(scenery: Scenery, move: ScriptStep) -> bool:
    """A move after the end, or through a door that is not there."""
    world, state, action = scenery.setup.world, scenery.state(move.state), scenery.actions.get(move.action)
    return state is not None and action is not None and bool(world.terminal[state] or not world.allowed[state, action])


def _state_in(world: World, state: Hashable) -> int | None:
    if isinstance(state, int):
        return state if 0 <= state < world.n_states else None
    if not (isinstance(state, tuple) and len(state) == len(world.shape) == 2):
        return None
    (row, column), (rows, columns) = state, world.shape
    return int(row * columns + column) if row in range(rows) and column in range(columns) else None

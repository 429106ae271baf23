"""Shaky hands: exploring, made part of the world."""

from dataclasses import replace

import numpy as np

from cliff_tui.worlds.world import World


def with_random_moves(world: World, epsilon: float) -> World:
    """A world whose moves are certain, with each one replaced at random `epsilon` of the time.

    As in an ε-greedy policy, the random move may happen to be the chosen one.
    """
    if not epsilon:
        return world
    actions = np.arange(world.n_actions)
    made = (actions[:, None] + actions) % world.n_actions  # by (action, outcome), so outcome 0 is the chosen move
    probabilities = epsilon / world.n_actions + (1 - epsilon) * (actions == 0)
    return replace(
        world,
        probability=np.broadcast_to(probabilities, (world.n_states, *made.shape)),
        landing=world.landing[:, made, 0],
        next_state=world.next_state[:, made, 0],
        reward=world.reward[:, made, 0],
        fell=world.fell[:, made, 0],
        slips={(action, outcome): world.moves[move] for (action, outcome), move in np.ndenumerate(made) if outcome},
    )

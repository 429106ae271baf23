"""How few moves can teach a Q-learner the way, where only the goal pays, moves are certain and α is 1.

A move gives its state a value only if it reaches the goal, or a state that has one already. Once the start has a value,
the greedy policy climbs from there to the goal. So all that matters is where the teacher is, and which states have one.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cliff_tui.analysis.review import Mistake, Review, mistake_in
from cliff_tui.worlds.moves import Transition
from cliff_tui.worlds.world import World


class Lesson(NamedTuple):
    state: int
    valued: frozenset[int] = frozenset()

    def after(self, world: World, action: int) -> "Lesson":
        at = self.state, action, 0
        next_state = int(world.next_state[at])
        teaches = world.goal[next_state] or (next_state in self.valued and not world.fell[at])
        valued = self.valued | {self.state} if teaches else self.valued
        return Lesson(world.origin if world.terminal[next_state] else next_state, valued)


def review_lesson(world: World, moves: Sequence[Transition]) -> Review:
    """Each of the teacher's moves counts as -1."""
    needed, lesson, mistakes = moves_needed(world), Lesson(world.origin), []
    for move in moves:
        options = [lesson.after(world, action) for action in range(world.n_actions)]
        q = np.array([-1.0 - needed[option] for option in options])
        is_fall_best = world.fell[move.state, q.argmax(), 0]
        for mistake in mistake_in(world, move, q):
            mistakes.append(mistake._replace(better="a fall back to the start") if is_fall_best else mistake)
        if not needed[lesson]:
            chosen = world.moves[move.action].name
            mistakes.append(Mistake(move.state, world.label(move.state), chosen, "letting go", cost=1.0))
        lesson = options[move.action]
    return Review(-needed[Lesson(world.origin)], -len(moves), tuple(mistakes))


@lru_cache(maxsize=1)
def moves_needed(world: World) -> dict[Lesson, int]:
    """From every point that a lesson can get to, by breadth-first search back from the finished ones."""
    lessons = [Lesson(world.origin)]
    earlier: dict[Lesson, list[Lesson]] = defaultdict(list, {lessons[0]: []})
    for lesson in lessons:  # the list grows as it is read
        for later in (lesson.after(world, action) for action in range(world.n_actions)):
            if later not in earlier:
                lessons.append(later)
            earlier[later].append(lesson)
    frontier = [lesson for lesson in lessons if world.origin in lesson.valued]
    needed = dict.fromkeys(frontier, 0)
    for lesson in frontier:
        for before in earlier[lesson]:
            if before not in needed:
                needed[before] = needed[lesson] + 1
                frontier.append(before)
    return needed

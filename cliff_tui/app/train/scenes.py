"""What the last step adds to Train's board."""

from dataclasses import replace

from cliff_tui.app.board.scene import Scene
from cliff_tui.app.train.unwinding import Unwinding
from cliff_tui.engine.step import Step


def with_step(scene: Scene, step: Step, unwinding: Unwinding | None) -> Scene:
    updated = step.updates[0] if step.updates else None
    changed = unwinding.states_so_far if unwinding else frozenset(step.changed_states)
    scene = replace(scene, last=step.transition, changed=changed - {updated and updated.state})
    if unwinding:  # the agent waits where the episode ended
        scene = replace(scene, agent=step.transition.landing, last=None)
    if updated and step.setup.settings.policy:
        return replace(scene, updated_state=updated.state)
    return replace(scene, updated_pair=(updated.state, updated.action) if updated else None)

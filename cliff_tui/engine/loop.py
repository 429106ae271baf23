"""The one learning loop. Every mode, world and algorithm goes through `advance`, interpreted or compiled."""

from cliff_tui.algorithms.agent import NO_ACTION
from cliff_tui.algorithms.buffers import Buffer
from cliff_tui.algorithms.catalogue import EndEpisode, Learn
from cliff_tui.engine.state import FELL, TERMINATED, Simulation

LARGEST_VALUE = 1e100  # beyond this, a run is stopped as having overflowed
MEASURES = 3  # of each episode: its return, its length and, in prediction, the error after it
REMEMBERED_EPISODES = 60
_REMEMBERED_BITS = (2 << REMEMBERED_EPISODES) - 1


def advance(
    learn: Learn, end_episode: EndEpisode, simulation: Simulation, log: Buffer, steps: int, episodes: int, falls: int
) -> int:
    """Learn until this many more steps, episodes or falls have passed, whichever comes first.

    It gives the number of episodes finished, and writes the measures of each to `log`, side by side.
    """
    agent, environment, progress = simulation.agent, simulation.environment, simulation.progress
    state, action, episode_return = progress.state[0], progress.action[0], progress.episode_return[0]
    steps_done = episodes_done = falls_done = 0
    episode_began = -progress.episode_step[0]  # counted as `steps_done` is
    pause_at = min(steps, episode_began + environment.max_steps)  # one test a step serves both limits
    while True:
        if action == NO_ACTION:
            action = agent.choose_action(state)
        outcome = environment.sample(state, action, agent.random)
        next_state, reward = environment.next_state[outcome], environment.reward[outcome]
        progress.visits[state] += 1
        episode_return += reward
        steps_done += 1
        agent.journal.note_move(state, action, outcome, agent.explored[0], episode_return)

        action = learn(agent, state, action, reward, next_state)
        agent.journal.note_next_action(action)
        state = next_state

        event = environment.event[outcome]
        if event or steps_done >= pause_at:
            if event & FELL:
                falls_done += 1
                progress.fell_in[0] |= 1
            # A truncated episode has still bootstrapped from its last state, since that state is not terminal.
            if event & TERMINATED or steps_done - episode_began >= environment.max_steps:
                end_episode(agent, state, action)
                log[MEASURES * episodes_done] = episode_return + environment.late_part[state]
                log[MEASURES * episodes_done + 1] = steps_done - episode_began
                if environment.has_policy:
                    log[MEASURES * episodes_done + 2] = environment.rms_error(agent.Q)
                episodes_done += 1
                arrived = 1 if event == TERMINATED else 0
                progress.arrived_in[0] = (progress.arrived_in[0] | arrived) << 1 & _REMEMBERED_BITS
                progress.fell_in[0] = progress.fell_in[0] << 1 & _REMEMBERED_BITS
                agent.set_epsilon(max(agent.epsilon_min, agent.epsilon * agent.epsilon_decay))
                state, action, episode_return = environment.sample_start(agent.random), NO_ACTION, 0.0
                episode_began, pause_at = steps_done, min(steps, steps_done + environment.max_steps)
            if steps_done == steps or episodes_done == episodes or falls_done == falls:
                break
    progress.state[0], progress.action[0], progress.episode_return[0] = state, action, episode_return
    progress.episode_step[0] = steps_done - episode_began
    progress.steps[0] += steps_done
    progress.episodes[0] += episodes_done
    progress.falls[0] += falls_done
    return episodes_done

"""The same work without cliff-tui: Q-learning on the cliff, with the book's settings for 500 episodes a run.

Each function returns one that does some runs and gives their number of steps.
"""

import numpy as np

ALPHA, EPSILON, EPISODES, HOME, END = 0.5, 0.1, 500, 36, 47

# What the default `cliff-tui train` does, as a whole program.
NUMPY_SCRIPT = """
import numpy as np
rng, q = np.random.default_rng(0), np.zeros((4, 12, 4))
moves = [(-1, 0), (1, 0), (0, -1), (0, 1)]
for episode in range(4000):
    row, column = 3, 0
    while (row, column) != (3, 11):
        action = rng.integers(4) if rng.random() < 0.1 else q[row, column].argmax()
        r, c = min(max(row + moves[action][0], 0), 3), min(max(column + moves[action][1], 0), 11)
        r, c, reward = (3, 0, -100) if r == 3 and 0 < c < 11 else (r, c, -1)
        q[row, column, action] += 0.1 * (reward + 0.95 * q[r, c].max() - q[row, column, action])
        row, column = r, c
print(q.argmax(axis=2))
"""

BARE_APP = """
import numpy
from textual.app import App
from textual.widgets import Static
class Bare(App):
    def compose(self):
        yield Static("reward total")
Bare().run()
"""


def _tables():
    """Successors, rewards, and for each set of candidate actions twelve evenly shared picks."""
    import gymnasium

    outcomes = gymnasium.make("CliffWalking-v1").unwrapped.P
    successor, reward = (np.array([[outcomes[s][a][0][k] for a in range(4)] for s in range(48)]) for k in (1, 2))
    picks = np.array([np.resize(np.flatnonzero(bits >> np.arange(4) & 1), 12) for bits in [1, *range(1, 16)]])
    return successor, reward.astype(float), picks


def gymnasium_loop():
    import gymnasium

    environment, rng = gymnasium.make("CliffWalking-v1"), np.random.default_rng(0)

    def work():
        q, steps = np.zeros((48, 4)), 0
        for _ in range(EPISODES):
            state, over = environment.reset()[0], False
            while not over:
                action = int(rng.integers(4) if rng.random() < EPSILON else q[state].argmax())
                after, reward, over, _, _ = environment.step(action)
                q[state, action] += ALPHA * (reward + q[after].max() - q[state, action])
                state, steps = after, steps + 1
        return steps

    return work


def numba_loop(runs=500):
    """For this one world and rule: constants folded in, an inline generator, and ties broken by table."""
    import numba

    successor, reward, picks = _tables()
    word, threshold = np.uint64, np.uint64(EPSILON * 2**64)

    @numba.njit
    def work():
        noise, steps, returns = word(88172645463325252), 0, np.zeros(EPISODES)
        for _ in range(runs):
            q = np.zeros((48, 4))
            for episode in range(EPISODES):
                state, earned = HOME, 0.0
                while state != END:
                    noise ^= noise << word(13)
                    noise ^= noise >> word(7)
                    noise ^= noise << word(17)
                    a, b, c, d = q[state, 0], q[state, 1], q[state, 2], q[state, 3]
                    best = max(a, b, c, d)
                    tied = (
                        15 if noise < threshold else (a == best) + 2 * (b == best) + 4 * (c == best) + 8 * (d == best)
                    )
                    action = picks[tied, (noise & word(0xFFFF)) * word(12) >> word(16)]
                    after, paid = successor[state, action], reward[state, action]
                    future = max(q[after, 0], q[after, 1], q[after, 2], q[after, 3])
                    q[state, action] += ALPHA * (paid + future - q[state, action])
                    state, earned, steps = after, earned + paid, steps + 1
                returns[episode] = earned
        return steps if returns[-1] else 0

    return work


def jax_loop(cores, runs=5000, together=250, steps=10_300):
    """Runs in lock step, in float32, for about as many steps as 500 episodes take."""
    import jax
    import jax.numpy as jnp

    jax.config.update("jax_num_cpu_devices", cores)
    successor, reward, picks = map(jnp.asarray, _tables())

    def highest(row):
        return jnp.maximum(jnp.maximum(row[0], row[1]), jnp.maximum(row[2], row[3]))

    def move(carried, _):
        q, row, state, noise, episode, earned, returns = carried
        for shift in (13, -17, 5):
            noise ^= noise << shift if shift > 0 else noise >> -shift
        tied = (row == highest(row)) | (noise < jnp.uint32(EPSILON * 2**32))
        action = picks[tied[0] + 2 * tied[1] + 4 * tied[2] + 8 * tied[3], noise % 12]
        after, paid = successor[state, action], reward[state, action]
        q = q.at[state, action].add(ALPHA * (paid + highest(q[after]) - row[action]), mode="promise_in_bounds")
        returns, over = returns.at[episode].set(earned + paid, mode="drop"), after == END
        state = jnp.where(over, HOME, after)
        return (q, q[state], state, noise, episode + over, jnp.where(over, 0.0, earned + paid), returns), None

    def run(seed):
        first = jnp.zeros((48, 4)), jnp.zeros(4), jnp.int32(HOME), seed, jnp.int32(0), jnp.float32(0), jnp.zeros(640)
        return jax.lax.scan(move, first, length=steps)[0][-1]

    spread = jax.pmap(lambda seeds: jax.lax.map(run, seeds, batch_size=together))
    seeds = np.random.default_rng(0).integers(1, 2**32, (cores, runs // cores), dtype=np.uint32)

    def work():
        spread(seeds).block_until_ready()
        return seeds.size * steps

    return work

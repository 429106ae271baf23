"""Students' programs in small. Each is a plain one with some lines changed; `# writes` marks the line to be found."""

import textwrap

OPENING = """\
import gymnasium as gym
import numpy as np
rng = np.random.default_rng(0)
env = gym.make("CliffWalking-v1", max_episode_steps=100)
env.reset(seed=0)
n_states, n_actions = env.observation_space.n, env.action_space.n
alpha, gamma, epsilon = 0.3, 0.9, 0.2
Q = np.zeros((n_states, n_actions))

def choose(s):
    if rng.random() < epsilon:
        return int(rng.integers(n_actions))
    row = np.array([Q[s][a] for a in range(n_actions)])
    return int(rng.choice(np.flatnonzero(row == row.max())))

"""

Q_LEARNING = (
    OPENING
    + """\
for episode in range(80):
    s, _ = env.reset()
    done = False
    while not done:
        a = choose(s)
        s2, r, terminated, truncated, _ = env.step(a)
        done = terminated or truncated
        future = 0 if terminated else max(Q[s2])
        Q[s][a] += alpha * (r + gamma * future - Q[s][a])  # writes
        s = s2
"""
)

SARSA = (
    OPENING
    + """\
for episode in range(80):
    s, _ = env.reset()
    a = choose(s)
    done = False
    while not done:
        s2, r, terminated, truncated, _ = env.step(a)
        done = terminated or truncated
        a2 = choose(s2)
        future = 0 if terminated else Q[s2][a2]
        Q[s][a] += alpha * (r + gamma * future - Q[s][a])  # writes
        s, a = s2, a2
"""
)

N_STEP = (
    OPENING
    + """\
n = 4
for episode in range(80):
    S, A, R, T, t = [env.reset()[0]], [], [0], float("inf"), 0
    A.append(choose(S[0]))
    while t - n + 1 < T:
        if t < T:
            s2, r, terminated, truncated, _ = env.step(A[t])
            S.append(s2), R.append(r), A.append(choose(s2))
            T = t + 1 if terminated or truncated else T
        tau = t - n + 1
        if tau >= 0:
            end = min(tau + n, T)
            G = sum(gamma ** (i - tau - 1) * R[i] for i in range(tau + 1, end + 1))
            if end < T or not terminated:
                G += gamma ** (end - tau) * Q[S[end]][A[end]]
            Q[S[tau]][A[tau]] += alpha * (G - Q[S[tau]][A[tau]])  # writes
        t += 1
"""
)

OWN_WORLD = """\
import random
import cliff_tui
random.seed(0)
MOVES = {"north": (-1, 0), "south": (1, 0), "west": (0, -1), "east": (0, 1)}
Q = {(row, column): dict.fromkeys(MOVES, 0.0) for row in range(4) for column in range(12)}

def step(state, action):
    row, column = min(max(state[0] + MOVES[action][0], 0), 3), min(max(state[1] + MOVES[action][1], 0), 11)
    return ((3, 0), -100, False) if row == 3 and 0 < column < 11 else ((row, column), -1, (row, column) == (3, 11))

def choose(state):
    return random.choice(list(MOVES)) if random.random() < 0.2 else max(Q[state], key=Q[state].get)

for episode in range(80):
    state = (3, 0)
    action = choose(state)
    for _ in range(60):
        after, reward, ended = step(state, action)
        following = choose(after)
        future = Q[after][following]
        Q[state][action] += 0.5 * (reward + 0.9 * future - Q[state][action])  # writes
        cliff_tui.record(Q, state, action, reward, after, ended)
        state, action = after, following
        if ended:
            break
"""

UPDATE = "Q[s][a] += alpha * (r + gamma * future - Q[s][a])  # writes"
TABLE = "Q = np.zeros((n_states, n_actions))"
CLIFF = '"CliffWalking-v1", max_episode_steps=100'
FUTURE = "max(Q[s2])"


def changed(script, *pairs):
    """Each pair is some text and what replaces it. Further lines of a replacement are indented like its first."""
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in script, old
        line = script[: script.index(old)].rpartition("\n")[2]
        indent = line[: len(line) - len(line.lstrip())]
        script = script.replace(old, textwrap.indent(new, indent).lstrip(" ") if "\n" in new else new)
    return script


def marked_line(script):
    return next(number for number, line in enumerate(script.splitlines(), 1) if line.endswith("# writes"))


def unnamed(script):
    """With no variable whose name gives α, γ or ε away."""
    return changed(script, "alpha", "x", "gamma", "y", "epsilon", "z")


def on_lake(script, slippery=False):
    return changed(script, CLIFF, f'"FrozenLake-v1", is_slippery={slippery}', "range(80)", "range(400)")


def each_episode(script, line):
    return changed(script, "s, _ = env.reset()", f"{line}\ns, _ = env.reset()")


EXPECTED = changed(Q_LEARNING, FUTURE, "(1 - epsilon) * max(Q[s2]) + epsilon * sum(Q[s2]) / n_actions")
DOUBLE_Q = changed(
    Q_LEARNING,
    *(TABLE, "A, B = np.zeros((2, n_states, n_actions)).tolist()", "[Q[s][a] for", "[A[s][a] + B[s][a] for"),
    *("future = 0", "X, Y = (A, B) if rng.random() < 0.5 else (B, A)\nfuture = 0", FUTURE, "Y[s2][np.argmax(X[s2])]"),
    *("Q[s][a]", "X[s][a]"),
)
TRACES = each_episode(
    changed(
        SARSA,
        *(TABLE, f"{TABLE}\nE, lam = np.zeros_like(Q), 0.8", UPDATE),
        "delta = r + gamma * future - Q[s][a]\nE[s][a] = 1\nQ += alpha * delta * E  # writes\nE *= gamma * lam",
        *("range(80)", "range(30)"),
    ),
    "E[:] = 0",
)
MONTE_CARLO = changed(
    Q_LEARNING, "done = False", "done, moves, G = False, [], 0", UPDATE, "moves.append((s, a, r))"
) + (
    """\
    for t, (s, a, r) in reversed(list(enumerate(moves))):
        G = r + gamma * G
        if (s, a) not in [move[:2] for move in moves[:t]]:
            Q[s][a] += alpha * (G - Q[s][a])  # writes
"""
)
EVERY_VISIT = changed(MONTE_CARLO, "(s, a) not in [move[:2] for move in moves[:t]]", "True")
DYNA = changed(
    Q_LEARNING,
    *(TABLE, f"{TABLE}\nmodel = {{}}", "range(80)", "range(30)", UPDATE),
    """Q[s][a] += alpha * (r + gamma * future - Q[s][a])
model[s, a] = r, s2
for _ in range(5):
    ps, pa = list(model)[rng.integers(len(model))]
    pr, ps2 = model[ps, pa]
    Q[ps][pa] += alpha * (pr + gamma * max(Q[ps2]) - Q[ps][pa])  # writes""",
)

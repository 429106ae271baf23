"""The update rules, after Sutton and Barto, "Reinforcement Learning: An Introduction", second edition.

    td.py        Q-learning, SARSA, Expected SARSA and Double Q-learning: begin here
    n_step.py    n-step SARSA
    traces.py    SARSA(λ)
    dyna.py      Dyna-Q

A rule learns from one step, (S, A, R, S′). It returns the next action A′ if it had to choose one, and otherwise
NO_ACTION. Terminal states hold zeros, so no rule asks whether the episode is over.
"""

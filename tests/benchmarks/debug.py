"""`debug` beside the same script run by itself."""

import subprocess
import sys
import time

from tests.benchmarks.app import running
from tests.benchmarks.commands import CLIFF, best_times
from tests.debugging.scripts import CLIFF as CLIFF_ENVIRONMENT
from tests.debugging.scripts import DOUBLE_Q, DYNA, FUTURE, N_STEP, Q_LEARNING, SARSA, TABLE, TRACES, changed

REPORT = [*CLIFF, "debug", "--report", "--python", sys.executable]
SCRIPTS = {
    "Q-learning": Q_LEARNING,
    "SARSA": SARSA,
    "Double Q, in lists": DOUBLE_Q,
    "n-step SARSA": N_STEP,
    "SARSA(λ)": TRACES,
    "Dyna-Q": DYNA,
    "a dictionary": changed(Q_LEARNING, TABLE, "Q = {s: [0.0] * 4 for s in range(48)}"),
    "a mistake with no known cause": changed(Q_LEARNING, FUTURE, "max(Q[s2][:3])"),
    "Taxi": changed(Q_LEARNING, CLIFF_ENVIRONMENT, "next(name for name in gym.registry if 'Taxi' in name)"),
}


def with_episodes(script, count):
    return script.replace("range(80)", f"range({count})").replace("range(30)", f"range({count})")


def main(folder):
    path = folder / "agent.py"
    for name, script in SCRIPTS.items():
        path.write_text(with_episodes(script, 500))
        alone, watched = best_times({"alone": [sys.executable, path], "debug": [*REPORT, path]}, rounds=3).values()
        print(f"{name:32}{alone:5.2f} s alone, {watched:5.2f} s, {watched / (2 * alone + 1):4.2f} of twice plus 1 s")
    path.write_text(with_episodes(Q_LEARNING, 10**9))
    memory(path)
    running("The app, flat out", ["debug", "--python", sys.executable, str(path)], "f")


def memory(path):
    import psutil  # from the dev extra, which the tests do without

    with subprocess.Popen([*REPORT, path], stdout=subprocess.PIPE, text=True) as process:
        ours = psutil.Process(process.pid)
        for seconds in (10, 20, 30):
            time.sleep(seconds)
            sizes = [each.memory_info().rss / 1e6 for each in (ours, *ours.children())]
            print("After {} s more: debug {:.0f} MB, the script {:.0f} MB".format(seconds, *sizes))
        process.terminate()
        print(process.stdout.read().splitlines()[-1])

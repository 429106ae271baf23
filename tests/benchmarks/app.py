"""The app, from outside, at 120×36 unless it says otherwise, in a pseudo-terminal."""

import os
import re
import statistics
import sys
import time

import numpy as np

from tests.benchmarks import baselines
from tests.benchmarks.terminal import Terminal

CLIFF = [sys.executable, "-m", "cliff_tui"]
# The app, with a mark in its output for each frame that it paints.
COUNTED = """
import os
from cliff_tui import process
with process.tuned_for_the_app():
    from textual.app import App
from cliff_tui.cli.main import main
display = App._display
App._display = lambda app, screen, update: (display(app, screen, update), update and os.write(2, b"\\x07"))
main()
"""
FOUR = [flag for algo in ("q-learning", "sarsa", "sarsa-lambda", "dyna-q") for flag in ("--algo", algo)]
VIEWS = ("Q-values", "Visits", "Distance", "Rewards", "Values")
FLAT_OUT = "+" * 12


def first_frames():
    commands = {"bare": [sys.executable, "-c", baselines.BARE_APP], "ours": CLIFF}
    times = {name: [] for name in commands}
    for _ in range(15):
        for name, command in commands.items():
            with Terminal(command) as terminal:
                times[name].append(terminal.time_until("reward total"))
    bare, ours = map(statistics.median, times.values())
    print(f"first frame {ours:.2f} s, {ours / bare:.2f}x a bare Textual app that imports NumPy")


def key_delays(terminal, views, count=40):
    """From pressing `v` until the next view's name is painted."""
    delays = []
    for place in range(count):
        terminal.read(0.05 + place % 7 * 0.005)
        terminal.press("v")
        delays.append(terminal.time_until(views[place % len(views)] + "(?! at)"))
    return delays


def running(name, arguments, keys, settle=2.0, size=(120, 36), views=VIEWS):
    with Terminal([sys.executable, "-c", COUNTED, *arguments], size) as terminal:
        terminal.time_until("Quit")
        terminal.press(keys)
        while re.search("compiling|loading", terminal.read(settle)):
            terminal.press("+")
        painted = terminal.read(4)
        rates = [float(rate) for rate in re.findall(r"([\d.]+)M steps/s", painted)]
        delays = key_delays(terminal, views)
        speed = f", {statistics.median(rates):.0f}M steps/s" if rates else ""
        print(
            f"{name:32}{painted.count(chr(7)) / 4:5.1f} frames/s, key {statistics.median(delays) * 1e3:3.0f} ms "
            f"(worst {max(delays) * 1e3:3.0f}), {terminal.megabytes:3.0f} MB{speed}"
        )


def loading(folder):
    """Keys from the moment that the compiled loop is wanted until it is there."""
    for cache in ("an empty", "a full"):
        os.environ["CLIFF_TUI_CACHE"] = str(folder / "cache")
        with Terminal(CLIFF) as terminal:
            terminal.time_until("Quit")
            terminal.press(FLAT_OUT)
            terminal.time_until("compiling|loading")
            delays = key_delays(terminal, VIEWS, count=80 if cache == "an empty" else 20)
        del os.environ["CLIFF_TUI_CACHE"]
        median, worst = statistics.median(delays) * 1e3, max(delays) * 1e3
        print(f"while the loop loads, with {cache} cache: key {median:.0f} ms (worst {worst:.0f})")


def paused():
    with Terminal(CLIFF) as terminal:
        terminal.time_until("Quit")
        terminal.read(25)
        terminal.press(" ")
        terminal.read(1)
        before = sum(terminal.process.cpu_times()[:2])
        terminal.read(5)
        used = sum(terminal.process.cpu_times()[:2]) - before
        print(f"paused after the opening: {used / 5:.1%} of a core, {terminal.megabytes:.0f} MB")


def following(folder):
    with Terminal([*CLIFF, "watch", "followed.npy", "--follow"], cwd=folder) as terminal:
        terminal.time_until("waiting")
        delays = []
        for saves in range(1, 11):
            terminal.read(0.23)
            np.save(folder / "followed.npy", -np.random.default_rng(saves).random((48, 4)))
            delays.append(terminal.time_until(f"{saves} save"))
        print(f"a followed file is on screen after {statistics.median(delays):.2f} s (worst {max(delays):.2f})")


def means():
    with Terminal([*CLIFF, "race", "--episodes", "1000"]) as terminal:
        terminal.time_until("Quit")
        terminal.press("tm")
        terminal.read(15)
        delays = []
        for alpha in ("0.2", "0.3", "0.4", "0.5", "0.6"):
            for keys in ("p", "\t", alpha):
                terminal.press(keys)
                terminal.read(0.4)
            terminal.press("\r")
            began = time.perf_counter()
            terminal.read(10, "(?s)averaging.*mean of")
            delays.append(time.perf_counter() - began)
        print(f"Race redraws a mean of 1,000 runs after {statistics.median(delays):.2f} s (worst {max(delays):.2f})")


def playing(folder):
    """Keys come as fast as a held one repeats. The last is the slowest: it has a round reviewed and saved."""
    wander = "lkjh" * 25
    rounds = {
        "cliff": (["--level", "cliff"], "k" + "l" * 11 + "j", "Skill"),
        "dark": (["--level", "dark", "--seed", "3"], "\r".join(["jjhh"] * 6), "Skill"),
        "endless, a new map": (["--level", "endless"], "l\rl\r", "Map 3"),
        "50x50, slip, 200 moves": (
            ["--world", str(folder / "50x50.txt"), "--slip", "0.2", "--max-steps", "200"],
            2 * wander,
            "Skill",
        ),
    }
    os.environ["CLIFF_TUI_DATA"] = str(folder / "data")
    for name, (arguments, keys, last_answer) in rounds.items():
        with Terminal([*CLIFF, "play", *arguments]) as terminal:
            opening = terminal.time_until("Quit")
            for key in keys[:-1]:
                terminal.read(0.03)
                terminal.press(key)
            terminal.read(1)
            terminal.press(keys[-1])
            # On a large world the review is worked out in a thread, and follows the key's own answer.
            answered = terminal.time_until("step limit ends") if "50x50" in name else 0.0
            last = answered + terminal.time_until(last_answer)
            print(
                f"Play, {name}: opens in {opening:.2f} s, the last key {(answered or last) * 1e3:.0f} ms, "
                f"with its review {last * 1e3:.0f} ms"
            )


def soak(minutes):
    with Terminal(CLIFF) as terminal:
        terminal.time_until("Quit")
        terminal.press(FLAT_OUT)
        sizes = []
        for _ in range(minutes):
            terminal.read(60)
            sizes.append(f"{terminal.megabytes:.0f}")
        print(f"MB after each minute flat out: {' '.join(sizes)}")


def main(folder):
    large = ["--world", str(folder / "50x50.txt")]
    first_frames()
    running("Train, 200x55, 10 steps/s", [], "++", size=(200, 55))
    running("Train, 200x55, 1,000 steps/s", [], "+" * 6, size=(200, 55))
    running("Race, 200x55, 10 steps/s", ["race"], "++", size=(200, 55))
    running("Train, 100 steps/s", [], "++++")
    running("Train, 100,000 steps/s", [], "+" * 9)
    running("Train, flat out", [], FLAT_OUT)
    running("Train, 50x50, 1,000 steps/s", large, "+" * 6)
    running("Train, 50x50, slip, flat out", [*large, "--slip", "0.2"], FLAT_OUT)
    running("Train, 64 rooms, flat out", ["--world", str(folder / "64-rooms.txt")], FLAT_OUT)
    running("Race of four, 1,000 steps/s", ["race", *FOUR], "+" * 6)
    running("Race of four, flat out", ["race", *FOUR], FLAT_OUT)
    loading(folder)
    paused()
    following(folder)
    means()
    playing(folder)

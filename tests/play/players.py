"""Scripted players. They work their moves out from the map's text, with none of the product's solvers."""

import heapq
from itertools import cycle

import numpy as np

from cliff_tui.app.play.playing import Playing
from cliff_tui.app.session import Session
from tests.setups import set_up

MOVES = "UDLR"
STEPS = (-1, 0), (1, 0), (0, -1), (0, 1)
LAKE_POLICY = "LUUUL.L.UDL..RD."  # FrozenLake's well-known optimal policy, row by row


class Dice:
    """Gives these numbers in turn. Near 0 a move goes as chosen, and near 1 it slips."""

    def __init__(self, *numbers):
        self.random = cycle(numbers).__next__


def opened(level, seed=1):
    playing = Playing(Session(set_up({"seed": seed})))
    playing.open_level(level)
    return playing


def take(playing, letters):
    for letter in letters.replace(" ", ""):
        playing.move(MOVES.index(letter))


def play_episode(playing, choose, dice=None):
    """`choose` gives a letter for a (row, column)."""
    game = playing.game
    if game.is_between_episodes:
        playing.go_on()
    game.episode._rng = dice or game.episode._rng
    while game.can_move:
        take(playing, choose(divmod(game.episode.state, game.world.shape[1])))


def play_round(playing, choose, dice=None):
    while not playing.game.is_over:
        play_episode(playing, choose, dice)
    return playing.game.result


def along_row(row):
    return lambda cell: "D" if cell[1] == 11 or cell[0] < row else "U" if cell[0] > row else "R"


def landing(grid, cell, action):
    """Across first, and then up or down with the wind of the column that was left."""

    def is_open(row, column):
        return 0 <= row < len(grid.rows) and 0 <= column < len(grid.rows[0]) and grid.rows[row][column] != "#"

    (row, column), (down, across) = cell, STEPS[action]
    down -= grid.wind[column] if grid.wind else 0
    column += across if is_open(row, column + across) else 0
    for _ in range(abs(down)):
        row += np.sign(down) if is_open(row + np.sign(down), column) else 0
    return int(row), column


def cheapest(grid, start, goal, cost_of):
    """Dijkstra's search. It gives the letters of the moves, and the cells that they land in."""
    frontier, done = [(0, "", (start,))], set()
    while frontier:
        cost, letters, path = heapq.heappop(frontier)
        symbol = grid.rows[path[-1][0]][path[-1][1]]
        if symbol == goal:
            return letters, path[1:]
        if path[-1] not in done and symbol in "S.m":
            done.add(path[-1])
            for action, letter in enumerate(MOVES):
                there = landing(grid, path[-1], action)
                heapq.heappush(frontier, (cost + cost_of(there), letters + letter, (*path, there)))
    return None


def mud_costing(grid, amount):
    return lambda cell: amount if grid.rows[cell[0]][cell[1]] == "m" else 1


def shaky_policy(grid, epsilon, does_a_fall_end=True):
    """Value iteration, for a player whose move is random `epsilon` of the time."""
    cells = [(r, c) for r, line in enumerate(grid.rows) for c, symbol in enumerate(line) if symbol in "S.m"]
    index, start = {cell: at for at, cell in enumerate(cells)}, len(cells) - 1
    lands = [[landing(grid, cell, action) for action in range(4)] for cell in cells]
    symbols = np.array([[grid.rows[r][c] for r, c in row] for row in lands])
    rewards = np.select([symbols == "C", symbols == "m"], [-100, -4], -1)
    nexts = np.array([[index.get(cell, len(cells)) for cell in row] for row in lands])
    nexts = nexts if does_a_fall_end else np.where(symbols == "C", start, nexts)
    values = np.zeros(len(cells) + 1)
    for _ in range(400):
        q = rewards + values[nexts]
        values[:-1] = (1 - epsilon) * q.max(axis=1) + epsilon * q.mean(axis=1)
    return {cell: MOVES[best] for cell, best in zip(cells, q.argmax(axis=1), strict=True)}.get

"""Tables of the cliff whose numbers are chosen by hand."""

import numpy as np

SMALL, MEDIUM, LARGE = SIZES = (80, 24), (120, 36), (200, 55)


def table_with(cells):
    """Every Q-value is -20, but for the four of each cell given: up, down, left and right."""
    table = np.full((4, 12, 4), -20.0)
    for cell, values in cells.items():
        table[cell] = values
    return table.reshape(48, 4)


def cliff_route():
    """Up from the start, right along the edge, and down into the goal."""
    right = {(2, column): (-2, -2, -2, -1) for column in range(11)}
    return table_with({(3, 0): (-1, -2, -2, -2), **right, (2, 11): (-2, -1, -2, -2)})

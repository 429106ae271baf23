import numpy as np

from cliff_tui.reports.chart import Series, draw_chart


def test_each_point_is_level_with_its_value_and_above_its_place():
    series = Series(np.array([0.0, 10, 20]), np.array([0.0, 4, 2]), "A")
    chart = draw_chart([series], (23, 6), (0, 20), ascii=True, trim=None)
    *rows, axis = ("".join(piece.text for piece in line) for line in chart)
    assert [(row[0], row.find("A") - 2) for row in rows if "A" in row] == [("4", 10), ("2", 20), ("0", 0)]
    assert (axis.index("0"), axis.index("10")) == (2, 11)

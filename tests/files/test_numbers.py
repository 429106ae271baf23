import contextlib
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cliff_tui.errors import CliffError
from cliff_tui.files.numbers import read_numbers

TABLE = [[-1.5, 2, 0.25], [4, -5, 6]]


def read(text, shape=(2, 3)):
    return read_numbers(text, lambda found: found == shape)


@pytest.mark.parametrize(
    "text",
    [
        "-1.5 2 0.25\n4 -5 6",
        "-1.5,2,0.25\r\n4,-5,6\r\n",
        "-1.5, 2, 0.25,\n4, -5, 6,",
        "-1,5;2;0,25\n4;-5;6",
        "-1,5 2 0,25\n4 -5 6",
        '"-1,5","2","0,25"\n"4","-5","6"',
        "-1.5\t2\t0.25\n\n\n4\t-5\t6\n\t\t\n",
        "\t-1.5 2 0.25\n\t4 -5 6",
        "# saved by savetxt\n-1.5e+00 2e0 2.5E-01\n4 -5 +6",
        "My table, run 3\n\na,b,c\n-1.5,2,0.25\n4,-5,6\n\nexported on Monday",
        "sep=;\nTitle;;\n-1.5;2;0.25\n4;-5;6\n;;",
        ",0,1,2\n0,-1.5,2,0.25\n1,4,-5,6",
        "0,1,2\n-1.5,2,0.25\n4,-5,6",
        "     0  1     2\n0 -1.5  2  0.25\n1  4.0 -5  6.00\n\n[2 rows x 3 columns]",
        "state,a,b,c\nfirst,-1.5,2,0.25\nsecond,4,-5,6",
        "(0, 0) -1.5 2 0.25\n(0, 1) 4 -5 6",
        "| a | b | c |\n|---|---|---|\n| -1.5 | 2 | 0.25 |\n| 4 | -5 | 6 |",
        "−1.5 2 0.25\n4 −5 6",
        "[[-1.5, 2, 0.25], [4, -5, 6]]",
        "Q-table (2, 3):\n[[-1.5   2.\n   0.25]\n [ 4.   -5.    6.  ]]\nDone in 3 s",
        "array([[-1.5, 2., 0.25],\n [4., -5., 6.]], dtype=float32)",
        "R = np.matrix([[-1.5, 2, 0.25],  # first\n [4, -5, 6]])",
        "[np.array([-1.5, 2, 0.25]), np.array([np.float64(4), -5, 6])]",
        "[-1.5, 2, 0.25],\n[4, -5, 6]",
        "float R[2][3] = {\n{-1.5f, 2, 0.25}, // room 0\n{4, -5, 6} /* room 1 */\n};",
        "((-1.5, 2, 0.25), (4, -5, 6))",
    ],
)
def test_every_spelling_gives_the_same_table(text):
    assert read(text).values.tolist() == TABLE


def test_a_first_column_that_counts_up_is_data_when_the_shape_says_so():
    assert read("0 5 6\n1 7 8").values.tolist() == [[0, 5, 6], [1, 7, 8]]


def test_empty_rows_and_columns_are_kept_when_the_shape_needs_them():
    np.testing.assert_array_equal(read(";1;\n2;;3\n;;", (3, 3)).values[2], [np.nan] * 3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 2 3\n4 5 6\n7 8", "line 3: this row has 2 cells"),
        ("[[1, 2, 3],\n [4, 5]]", "line 2: this row has 2 numbers"),
        ("1 2 3\n4 x 6", "line 2: 'x' is not a number"),
        ("1 2 3\n4 5 6\n7 x y", "line 3: 'x' is not a number"),
        ("1 x 3\n4 5 6\n7 8 9", "line 1: 'x' is not a number"),
        (";A;B;C\nA;;x;\nB;5;;100\nC;;0;", "line 2: 'x' is not a number"),
        (";A;B;C\nA;;0;\nB;5;;100\nC;;x;", "line 4: 'x' is not a number"),
        ("1,2,3,up\n4,5,6,down", "'down' is not a number"),
        ("[[1 2 3]\n ...\n [4 5 6]]", "shortened when printed"),
        ("[[1, 2, 3], [4, 5", "never closed"),
        ('{"q": [[1, 2, 3], [4, 5, 6]]}', "JSON object"),
        ("{0: array([1., 2., 3.])}", "dictionary"),
        ("1,000\t2\t3\n4\t5\t6", "could mean 1000 or 1.000"),
        ("just words", "no numbers"),
    ],
)
def test_a_refusal_names_the_place_and_the_cause(text, cause):
    with pytest.raises(CliffError, match=cause):
        read(text)


@given(st.lists(st.floats(-1e6, 1e6), min_size=12, max_size=12), st.sampled_from(" ,;\t"))
def test_what_numpy_writes_is_read_back(values, separator):
    table, saved = np.reshape(values, (4, 3)), io.StringIO()
    np.savetxt(saved, table, delimiter=separator)
    np.testing.assert_array_equal(read(saved.getvalue(), (4, 3)).values, table)
    np.testing.assert_allclose(read(str(table), (4, 3)).values, table, rtol=1e-7, atol=1e-7)


@given(st.text() | st.text('0123-.,; \t\n[]{}()"e#xn|', max_size=40))
def test_any_text_is_a_table_or_a_refusal(text):
    with contextlib.suppress(CliffError):
        assert read(text).values.dtype == np.float64

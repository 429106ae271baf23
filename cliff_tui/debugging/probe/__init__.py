"""The part of `debug` that runs inside the script's own Python, and reports what the script does.

That Python may be as old as 3.8 and need not have cliff-tui, so nothing here imports more than the standard library.
It judges nothing: see `debugging/checker.py` for that.
"""

"""What the probe tells `debug`. A message is a tuple of plain values, and begins with one of these."""

SOURCE = 0  # file, text
SITE = 1  # site, file, line: a statement that may write to a table
ENVIRONMENT = 2  # environment, a dictionary of facts about it, its thread
RESET = 3  # environment
STEP = 4  # environment, state, action, reward, next state, terminated, truncated
RECORD = 5  # as STEP, but from `cliff_tui.record`, so it comes after its update
TABLE = 6  # table, names, shape (None unless it is an array), values
ENTRIES = 7  # table, paths, values: entries that a dictionary has gained. Each takes the next slot
WRITE = 8  # table, site, slot, value
WRITES = 9  # table, site, and the bytes of the slots (64-bit integers) and of the values (doubles)
NUMBER_TYPE = 10  # table, its name, such as "float32"
RETIRED = 11  # table
PARAMETERS = 12  # table, and (role, variable, value) for each variable that is named like α, γ, ε or λ
WAITING = 13  # file, line: where the script is, when there is nothing else to tell
FAILED = 14  # the exception's type, its message, file, line
ENDED = 15  # whether it drew a plot
OTHER_NUMBERS = 16  # table, and by name the other fractions that are in sight of its first update
SHARED_ROWS = 17  # table: several of its states have one and the same row

LENGTH_BYTES = 4  # a batch is a pickled list of messages, sent after its length
# A loop over every entry mostly writes what was there. After so many in one step, those writes are not sent.
MOST_IDLE_WRITES = 32
UNSEEN = -1  # the site of a change that was made by no statement that is watched

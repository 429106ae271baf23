"""Generated tables of the kinds that other people save, with the truth about each."""

"""All that knows about Numba. The rest of the program calls a `Kernel`, which is compiled if that has been loaded."""

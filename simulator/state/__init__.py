"""The state of a game: one block of memory that Python and the kernels read under the same field names."""

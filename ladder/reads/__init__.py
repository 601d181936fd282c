"""Finds the files that a bot reads, by following paths through its source to the calls that open them."""

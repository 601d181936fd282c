"""The simulator's replay as it is stored, which the simulator writes and both it and the datasets read.

Nothing here depends on the rules under which a game was played, or needs numba.
"""

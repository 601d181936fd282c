"""`carl sim check`: the same scenarios on an installed game and on the simulator, and where they differ."""

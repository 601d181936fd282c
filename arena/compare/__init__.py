"""Whether one bot is better than another: paired games, saved positions and a sequential test."""

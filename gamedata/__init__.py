"""Facts about the game that its API does not give."""

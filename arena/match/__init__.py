"""One game, on either engine."""

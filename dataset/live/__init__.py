"""API observations to the one-player record, as a game goes on. It needs only NumPy and the protocol."""

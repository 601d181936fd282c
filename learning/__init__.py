"""What the bot learns from: the case library and the networks."""

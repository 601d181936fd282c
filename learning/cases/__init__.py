"""Case-based reinforcement learning: the library, its TD(λ) rule and its SQLite store."""

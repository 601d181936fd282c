"""Staged fights in the simulator, which the fight model learns from."""

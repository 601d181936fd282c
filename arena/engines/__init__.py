"""Finds, chooses and starts an engine: StarCraft II or the simulator."""

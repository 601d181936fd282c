"""Runs games, on StarCraft II or on the simulator."""

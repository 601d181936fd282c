"""A StarCraft II simulator that serves the real API."""

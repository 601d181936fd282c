"""CARL: a StarCraft II bot framework that learns."""

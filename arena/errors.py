"""Faults that are neither the user's nor a bot's."""


class EngineError(Exception):
    """The engine stopped or failed, so the game has no result."""

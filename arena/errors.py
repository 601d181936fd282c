"""Why a game has no result."""

from ..common.errors import InputError


class EngineError(Exception):
    """The engine stopped or failed, so the game has no result."""


class StartError(InputError):
    """Someone's bot failed before it joined the game. The cause is on the first line, and further ones may follow."""

    def __init__(self, message: str, is_first: bool) -> None:
        super().__init__(message)
        self.is_first = is_first

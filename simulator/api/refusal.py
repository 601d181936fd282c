"""The protocol's two ways to say no."""

GAME_OVER = "Game has already ended"
"""Clients know the end of a game by exactly these words."""

NOT_IN_GAME = "Not in a game"
NEEDS_RULES = (
    "This request needs the rules under which the replay was made, and these differ; "
    "observe the replay, or play it with the CARL that saved it"
)


class RequestError(Exception):
    """The request cannot be served at all. The message goes into `Response.error`."""


class RefusalError(Exception):
    """The request failed in a way for which its own response has an `Error` value, named by `code`."""

    def __init__(self, code: str, details: str) -> None:
        super().__init__(details)
        self.code = code

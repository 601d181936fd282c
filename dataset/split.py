"""Training, validation and test sets, 7:1:2 by game."""

from ..common.digests import SHORT, bytes_digest

SPLITS = ("train", "validation", "test")
SPLIT_CHOICES: dict[str, str | None] = {**{name: name for name in SPLITS}, "all": None}
"""What `--split` takes."""
_TENTHS = ("train",) * 7 + ("validation",) + ("test",) * 2


def game_id(*parts: bytes) -> str:
    """A name for the game that has these contents, the same for every copy of it."""
    return bytes_digest(*parts)[:SHORT]


def split_of(game: str) -> str:
    """It depends on that game alone, so adding files moves none. Both players go with it, so winners are half."""
    return _TENTHS[int(game, 16) % len(_TENTHS)]

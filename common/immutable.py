"""What a copy of a game shares with its original."""

from typing import Self


class Immutable:
    """Never changed once made, so `copy.deepcopy` shares it. A pickle holds all of it."""

    __slots__ = ()

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        return self

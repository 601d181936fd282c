"""Supply."""

MOST_SUPPLY = 200
"""No number of depots, pylons or overlords raises the cap beyond this."""


def is_supply_blocked(used: float, cap: float) -> bool:
    """With no supply free, and a cap that could be raised."""
    return 0 < cap < MOST_SUPPLY and used >= cap

"""Game time."""

LOOPS_PER_SECOND = 22.4
"""Loops in a second on the game's clock."""

LOOPS_PER_NORMAL_SECOND = 16
"""Loops in a second at Normal speed, the unit of the API's speeds and cooldowns."""


def clock(loops: float) -> str:
    """Game time as the game shows it, such as `6:10`."""
    minutes, seconds = divmod(int(loops / LOOPS_PER_SECOND), 60)
    return f"{minutes}:{seconds:02}"

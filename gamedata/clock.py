"""Game time."""

LOOPS_PER_SECOND = 22.4
"""Loops in a second on the game's clock."""

LOOPS_PER_NORMAL_SECOND = 16
"""Loops in a second at Normal speed, the unit of the API's speeds and cooldowns."""

DELAY_GROWS_SECONDS = 115
"""A start with fewer workers falls behind over so much of a build order. In games of 5.0.16, the first gateway or
barracks is about 16 s later than from twelve workers, and the second base about 35 s."""


def build_order_seconds(seconds: float, delay_seconds: float) -> float:
    """When a game from twelve workers is as far along as one whose start costs it this delay in the end."""
    return seconds - delay_seconds * min(1, seconds / (DELAY_GROWS_SECONDS + max(0, delay_seconds)))


def clock(loops: float) -> str:
    """Game time as the game shows it, such as `6:10`."""
    minutes, seconds = divmod(int(loops / LOOPS_PER_SECOND), 60)
    return f"{minutes}:{seconds:02}"

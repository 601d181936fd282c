"""A number that depends on another, given by a few points."""

from collections.abc import Sequence

Curve = Sequence[Sequence[float]]
"""Pairs of x and y, by rising x. It runs straight between them, and level beyond the ends."""


def at(curve: Curve, x: float) -> float:
    last_x, last_y = curve[0]
    if x > last_x:
        for next_x, next_y in curve[1:]:
            if x < next_x:
                return (next_y - last_y) / (next_x - last_x) * (x - last_x) + last_y
            last_x, last_y = next_x, next_y
    return last_y

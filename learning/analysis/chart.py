"""The win-probability chart. Places are in per cent of its box, so its text keeps its size on any screen."""

import math

from ...gamedata.clock import LOOPS_PER_SECOND
from .review import Chances, Review
from .style import COLOURS

MOST_TICKS = 7
"""As many as a phone has room for."""


def chart(review: Review, names: list[str]) -> str:
    """With its key. `names` are the players', as markup."""
    length = max(review.summary.loops, 1)

    def x(loop: float) -> float:
        return round(100 * loop / length, 2)

    def y(chance: float) -> float:
        return round(100 * (1 - chance), 2)

    def curve(chances: Chances, colour: str) -> str:
        points = zip([0, *review.loops.tolist()], [0.5, *chances.tolist()], strict=True)
        return f'<polyline class="{colour}" points="{" ".join(f"{x(at)},{y(chance)}" for at, chance in points)}"/>'

    parts = []
    for number, point in enumerate(review.turning_points, 1):
        left, right = x(point.start_loop), x(point.end_loop)
        parts.append(f'<rect x="{left}%" width="{0.97 * (right - left):.2f}%" height="100%"/>')
        parts.append(f'<text x="{(left + right) / 2:.2f}%" y="-6" text-anchor="middle">{number}</text>')
    for chance in (0, 0.25, 0.5, 0.75, 1):
        parts.append(f'<line x2="100%" y1="{y(chance)}%" y2="{y(chance)}%"/>')
        parts.append(f'<text x="-6" y="{y(chance)}%" dy="4" text-anchor="end">{chance:.0%}</text>')
    minute = round(60 * LOOPS_PER_SECOND)
    for loop in range(0, length, minute * math.ceil(length / minute / MOST_TICKS)):
        parts.append(f'<text x="{x(loop)}%" y="100%" dy="20" text-anchor="middle">{loop // minute}:00</text>')
    first, second = review.sides
    curves = curve(first.own_view, COLOURS[0]) + curve(1 - second.own_view, COLOURS[1]) + curve(review.chances, "both")
    parts.append(f'<svg viewBox="0 0 100 100" preserveAspectRatio="none">{curves}</svg>')
    key = "".join(
        f'<li class="{colour}">From what {name} knew</li>' for colour, name in zip(COLOURS, names, strict=True)
    )
    return (
        f'<div class="chart"><svg role="img" aria-label="Win probability">{"".join(parts)}</svg></div>\n'
        f'<ul class="key"><li class="both">From the state of both players</li>{key}</ul>'
    )

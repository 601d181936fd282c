"""A review as one HTML page that loads nothing and runs nothing. Every name from the replay is escaped."""

from html import escape

from ...dataset.replay.summary import ReplayResult
from ...gamedata.clock import clock
from ...gamedata.display_names import display_name
from .build_orders import build_orders
from .chart import chart
from .review import PlayerReview, Review, TurningPoint
from .style import COLOURS, STYLE

RESULTS = {ReplayResult.WIN: ", won", ReplayResult.LOSS: ", lost", ReplayResult.TIE: ", tied", ReplayResult.UNKNOWN: ""}


def page(review: Review) -> str:
    summary, names = review.summary, [_name(side, at) for at, side in enumerate(review.sides)]
    players = [
        f"{name} ({side.race}{RESULTS[side.player.result]})" for name, side in zip(names, review.sides, strict=True)
    ]
    title = " v ".join(escape(side.player.name) for side in review.sides)
    unknown = escape(", ".join(review.unknown))
    gaps = f"\n<p>Left out, as units or research unknown to this CARL: <bdi>{unknown}</bdi></p>" if unknown else ""
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title><style>{STYLE}</style></head><body>
<h1>{" v ".join(players)}</h1>
<p><bdi>{escape(summary.map_name)}</bdi>, {clock(summary.loops)}, build {summary.base_build}.</p>{gaps}
<h2>The chance that {names[0]} wins</h2>
{chart(review, names)}
<h2>Turning points</h2>
{_turning_points(review.turning_points, names)}
<h2>Build orders</h2>
{build_orders(review.sides, names)}
</body></html>
"""


def _name(side: PlayerReview, place: int) -> str:
    return f'<bdi class="{COLOURS[place]}">{escape(side.player.name or f"Player {place + 1}")}</bdi>'


def _turning_points(points: list[TurningPoint], names: list[str]) -> str:
    if not points:
        return "<p>The chances never moved sharply.</p>"
    items = [
        f"<li><div><h3>{number}. {clock(point.start_loop)} to {clock(point.end_loop)}</h3>"
        f'<p class="{COLOURS[point.after < point.before]}">{point.before:.0%} to {point.after:.0%}</p></div>'
        + "".join(_changes(*each) for each in zip(names, point.losses, point.growth, point.upgrades, strict=True))
        + "</li>"
        for number, point in enumerate(points, 1)
    ]
    return '<ol class="turns">\n' + "\n".join(items) + "\n</ol>"


def _changes(player: str, losses: dict[str, int], growth: dict[str, int], upgrades: list[str]) -> str:
    lost = ", ".join(f"{count}&nbsp;{display_name(name)}" for name, count in losses.items()) or "nothing"
    finished = f" Finished {', '.join(map(display_name, upgrades))}." if upgrades else ""
    changed = ", ".join(f"{name}&nbsp;{change:+,}" for name, change in growth.items() if change and name != "upgrades")
    return f'<div><p>{player} lost {lost}.{finished}</p><p class="note">{changed.capitalize()}</p></div>'

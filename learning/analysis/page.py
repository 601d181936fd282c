"""A review as one HTML page that loads nothing and runs nothing. Every name from the replay is escaped."""

import math
from html import escape

from ...dataset.replay.summary import ReplayResult
from ...gamedata.clock import LOOPS_PER_SECOND, clock
from .review import BuildOrderLine, Chances, PlayerReview, Review, TurningPoint

WIDTH, HEIGHT, LEFT, TOP, RIGHT, BOTTOM = 1000, 330, 48, 22, 20, 26
MOST_TICKS = 12
LOSSES_SHOWN = 6
SURPRISING = 0.05
"""A start to which the network gave less than this is marked."""
COLOURS = ("first", "second")
RESULTS = {ReplayResult.WIN: ", won", ReplayResult.LOSS: ", lost", ReplayResult.TIE: ", tied", ReplayResult.UNKNOWN: ""}
STYLE = """
:root { color-scheme: light dark; --first: #2a78d6; --second: #d9622b; --faint: #8884; }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 1100px; margin: 2em auto; padding: 0 1em; }
bdi { overflow-wrap: anywhere; } @media (max-width: 600px) { td { overflow-wrap: anywhere; } }
.first { color: var(--first); } .second { color: var(--second); } .note { opacity: .7; }
svg { width: 100%; height: auto; } svg text { fill: currentColor; font-size: 13px; }
svg line { stroke: var(--faint); } svg rect { fill: #8882; }
polyline { fill: none; stroke: currentColor; stroke-width: 2.5; stroke-linejoin: round; }
polyline.first, polyline.second { stroke-width: 1.2; stroke-dasharray: 4 3; }
table { border-collapse: collapse; width: 100%; }
th, td { text-align: left; vertical-align: top; padding: .2em .6em; border-bottom: 1px solid var(--faint); }
.figure { white-space: nowrap; font-variant-numeric: tabular-nums; }
.orders { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(480px, 100%), 1fr)); gap: 2em; }
.orders table { font-size: 13px; } .surprise { background: #e8b33933; } label { margin-right: 1.5em; }
#workers:not(:checked) ~ .orders .worker, #surprises:checked ~ .orders tbody tr:not(.surprise) { display: none; }
"""


def page(review: Review) -> str:
    summary, names = review.summary, [_name(side, at) for at, side in enumerate(review.sides)]
    players = [
        f"{name} ({side.race}{RESULTS[side.player.result]})" for name, side in zip(names, review.sides, strict=True)
    ]
    title = " v ".join(escape(side.player.name) for side in review.sides)
    orders = "".join(_build_order(name, side) for name, side in zip(names, review.sides, strict=True))
    unknown = escape(", ".join(review.unknown))
    gaps = f"\n<p>Left out, as units or research unknown to this CARL: <bdi>{unknown}</bdi></p>" if unknown else ""
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title><style>{STYLE}</style></head><body>
<h1>{" v ".join(players)}</h1>
<p><bdi>{escape(summary.map_name)}</bdi>, {clock(summary.loops)}, build {summary.base_build}.</p>{gaps}
<h2>The chance that {names[0]} wins</h2>
{_chart(review)}
<p class="note">The solid line uses the state of both players. The dashed lines use only what {names[0]} knew, and only
what {names[1]} knew.</p>
<h2>Turning points</h2>
{_turning_points(review.turning_points, names)}
<h2>Build orders</h2>
<p class="note">Beside each start is what the network expects of a strong player who starts something at that moment.
A marked start had under {SURPRISING:.0%}. A replay does not show what was unfinished when the game ended.</p>
<input type="checkbox" id="workers"><label for="workers">Show workers</label>
<input type="checkbox" id="surprises"><label for="surprises">Only marked starts</label>
<div class="orders">{orders}</div>
</body></html>
"""


def _name(side: PlayerReview, place: int) -> str:
    return f'<bdi class="{COLOURS[place]}">{escape(side.player.name or f"Player {place + 1}")}</bdi>'


def _chart(review: Review) -> str:
    length = max(review.summary.loops, 1)

    def x(loop: float) -> float:
        return round(LEFT + loop / length * (WIDTH - LEFT - RIGHT), 1)

    def y(chance: float) -> float:
        return round(TOP + (1 - chance) * (HEIGHT - TOP - BOTTOM), 1)

    def curve(chances: Chances, colour: str) -> str:
        points = zip([0, *review.loops.tolist()], [0.5, *chances.tolist()], strict=True)
        return f'<polyline class="{colour}" points="{" ".join(f"{x(at)},{y(chance)}" for at, chance in points)}"/>'

    parts = []
    for number, point in enumerate(review.turning_points, 1):
        left, right = x(point.start_loop), x(point.end_loop)
        parts.append(f'<rect x="{left}" y="{TOP}" width="{right - left - 1:.1f}" height="{y(0) - TOP}"/>')
        parts.append(f'<text x="{(left + right) / 2:.1f}" y="{TOP - 6}" text-anchor="middle">{number}</text>')
    for chance in (0, 0.25, 0.5, 0.75, 1):
        parts.append(f'<line x1="{LEFT}" x2="{x(length)}" y1="{y(chance)}" y2="{y(chance)}"/>')
        parts.append(f'<text x="{LEFT - 6}" y="{y(chance) + 4}" text-anchor="end">{chance:.0%}</text>')
    minute = round(60 * LOOPS_PER_SECOND)
    for loop in range(0, length, minute * math.ceil(length / minute / MOST_TICKS)):
        parts.append(f'<text x="{x(loop)}" y="{HEIGHT - 6}" text-anchor="middle">{loop // minute}:00</text>')
    first, second = review.sides
    parts += [curve(first.own_view, COLOURS[0]), curve(1 - second.own_view, COLOURS[1]), curve(review.chances, "both")]
    return f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="Win probability">{"".join(parts)}</svg>'


def _turning_points(points: list[TurningPoint], names: list[str]) -> str:
    if not points:
        return "<p>The chances never moved sharply.</p>"
    rows = [
        f'<tr><td class="figure">{number}</td><td class="figure">{clock(point.start_loop)} to {clock(point.end_loop)}'
        f'</td><td class="figure {COLOURS[point.after < point.before]}">{point.before:.0%} to {point.after:.0%}</td>'
        + "".join(_changes(*each) for each in zip(point.losses, point.growth, strict=True))
        + "</tr>"
        for number, point in enumerate(points, 1)
    ]
    return _table(["", "Time", "Chance", *names], rows)


def _changes(losses: dict[str, int], growth: dict[str, int]) -> str:
    changed = ", ".join(f"{name}&nbsp;{change:+,}" for name, change in growth.items() if change)
    return f'<td>Lost {_losses(losses)}<br><span class="note">{changed.capitalize()}</span></td>'


def _losses(losses: dict[str, int]) -> str:
    named = [f"{count}&nbsp;{name}" for name, count in losses.items()]
    rest = sum(list(losses.values())[LOSSES_SHOWN:])
    return ", ".join(named[:LOSSES_SHOWN]) + (f" and {rest} more" if rest else "") or "nothing"


def _build_order(name: str, side: PlayerReview) -> str:
    agreed = sum(step.name == step.suggestions[0][0] for step in side.steps)
    table = _table(["Time", "Supply", "Started", "The network"], [_step(step) for step in side.steps])
    return (
        f"<div><h3>{name}</h3><p>The network's first choice in {agreed} of {len(side.steps)} starts.</p>{table}</div>"
    )


def _step(step: BuildOrderLine) -> str:
    classes = " ".join(["worker"] * step.is_worker + ["surprise"] * (step.chance < SURPRISING))
    likely = [each for at, each in enumerate(step.suggestions) if not at or each[1] >= SURPRISING]
    return (
        f'<tr class="{classes}"><td class="figure">{clock(step.loop)}</td><td class="figure">{step.supply}</td>'
        f"<td>{step.name}</td><td>{', '.join(f'{escape(name)} {chance:.0%}' for name, chance in likely)}</td></tr>"
    )


def _table(titles: list[str], rows: list[str]) -> str:
    head = "".join(f"<th>{title}</th>" for title in titles)
    return f"<table><thead><tr>{head}</tr></thead><tbody>\n" + "\n".join(rows) + "\n</tbody></table>"

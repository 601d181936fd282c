"""What went wrong for the bot, as a short list of moments."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...gamedata.clock import clock
from ...gamedata.supply import MOST_SUPPLY
from .decisions import PageEntry
from .fights import Fight, Tally, tally, value
from .history import PlayerHistory, Span
from .positions import BOT, OPPONENT
from .truth import ARMY_VALUE, Comparison

MOST_FIGHTS = 3
LEAST_NET_LOSS = 250
"""Five workers."""
BEATEN_SHARE = 0.3
"""With less of the most supply that it has had, a bot is beaten, and the razing of its bases decides nothing."""
LOSSES_NAMED = 4
LEAST_BLOCK_SECONDS = 10
FLOATED = 1000
"""About half a minute of the income of three bases."""
LEAST_FLOAT_SECONDS = 30
FULL_SUPPLY = MOST_SUPPLY - 10
"""A bot that has this much cannot spend."""
IDLE_WORKERS = 6
WORKERS_BEHIND = 12
LEAST_WORKER_SECONDS = 20
MISJUDGED_VALUE, MISJUDGED_FACTOR = 1000, 1.5


@dataclass(frozen=True)
class Finding:
    loop: int
    title: str
    text: str
    tab: str = "review"
    """The part of the page that says more."""
    place: tuple[float, float] | None = None


def find_faults(
    histories: Sequence[PlayerHistory],
    fights: Sequence[Fight],
    comparisons: Sequence[Comparison],
    operations: Sequence[PageEntry],
    errors: Mapping[str, tuple[int, int]],
    *,
    knows_kills: bool,
) -> list[Finding]:
    """In order of time. Of each kind but fights, only the worst."""
    own = histories[BOT]
    found = [
        *_lost_fights(fights, own, knows_kills),
        *_supply_blocks(own),
        *_floating(own),
        *_idle_workers(own),
        *(_fewer_workers(own, histories[OPPONENT]) if len(histories) > 1 else ()),
        *_misjudged_army(comparisons),
        *_failed_operation(operations),
        *_errors(errors),
    ]
    return sorted(found, key=lambda finding: finding.loop)


def _lost_fights(fights: Sequence[Fight], own: PlayerHistory, knows_kills: bool) -> Iterator[Finding]:
    supply = own.figures["supply"]
    is_beaten = supply < BEATEN_SHARE * np.maximum.accumulate(supply)
    open_fights = [fight for fight in fights if not is_beaten[own.frame_at(fight.start)]]
    for fight in sorted(open_fights, key=_net_loss, reverse=True)[:MOST_FIGHTS]:
        lost, killed = fight.lost(BOT), fight.lost(OPPONENT)
        if _net_loss(fight) < LEAST_NET_LOSS:
            continue
        kills = f" and killed {value(killed):,}" if knows_kills else ""
        text = f"Lost {value(lost):,}{kills}. The losses: {_listed(tally(lost))}."
        if fight.estimate:
            text += f" The fight estimate gave the bot {fight.estimate.odds:.0%}."
        if fight.undetected:
            text += f" Not detected: {', '.join(sorted(fight.undetected))}."
        yield Finding(
            fight.start,
            "Lost a fight" if knows_kills else "Took losses",
            text,
            "fights",
            (fight.place.real, fight.place.imag),
        )


def _net_loss(fight: Fight) -> int:
    return value(fight.lost(BOT)) - value(fight.lost(OPPONENT))


def _listed(counted: Tally) -> str:
    named = ", ".join(f"{count}\N{NO-BREAK SPACE}{name}" for name, count in counted[:LOSSES_NAMED])
    return named + " and others" * (len(counted) > LOSSES_NAMED)


def _supply_blocks(own: PlayerHistory) -> Iterator[Finding]:
    blocks = own.supply_blocks
    if block := _longest(blocks, LEAST_BLOCK_SECONDS):
        cap, total = own.figures["supplyCap"][block.first], sum(each.seconds for each in blocks)
        text = f"For {block.seconds:.0f} s at a cap of {cap}, and for {total:.0f} s in the whole game."
        yield Finding(block.start, "Supply-blocked", text)


def _floating(own: PlayerHistory) -> Iterator[Finding]:
    could_spend = own.figures["supply"] < FULL_SUPPLY
    for figure, resource in (("minerals", "minerals"), ("vespene", "gas")):
        bank = own.figures[figure]
        if span := _longest(own.spans((bank >= FLOATED) & could_spend), LEAST_FLOAT_SECONDS):
            text = f"Had {FLOATED:,} or more until {clock(span.end)}, and up to {bank[span.frames].max():,}."
            yield Finding(span.start, f"Floated {resource}", text)


def _idle_workers(own: PlayerHistory) -> Iterator[Finding]:
    idle = own.figures["idleWorkers"]
    if span := _longest(own.spans(idle >= IDLE_WORKERS), LEAST_WORKER_SECONDS):
        yield Finding(
            span.start, "Idle workers", f"Up to {idle[span.frames].max()} stood idle until {clock(span.end)}."
        )


def _fewer_workers(own: PlayerHistory, other: PlayerHistory) -> Iterator[Finding]:
    ours, theirs = own.figures["workers"], other.figures["workers"][[other.frame_at(loop) for loop in own.loops]]
    if span := _longest(own.spans(theirs - ours >= WORKERS_BEHIND), LEAST_WORKER_SECONDS):
        text = (
            f"Had {ours[span.first]} against {theirs[span.first]}, and stayed that far behind until {clock(span.end)}."
        )
        yield Finding(span.start, "Behind in workers", text)


def _misjudged_army(comparisons: Sequence[Comparison]) -> Iterator[Finding]:
    known = [each for each in comparisons if ARMY_VALUE in each.figures and ARMY_VALUE in each.belief.figures]
    believed = np.array([each.belief.figures[ARMY_VALUE] for each in known])
    true = np.array([each.figures[ARMY_VALUE] for each in known])
    for title, more, less in (("Underrated", true, believed), ("Overrated", believed, true)):
        errors = np.where(more >= MISJUDGED_FACTOR * less, more - less, 0)
        if errors.max(initial=0) >= MISJUDGED_VALUE:
            at = errors.argmax()
            text = f"Took it to be worth {believed[at]:,.0f}, and it was worth {true[at]:,.0f}."
            yield Finding(known[at].belief.loop, f"{title} the enemy's army", text, "enemy")


def _failed_operation(operations: Sequence[Mapping[str, Any]]) -> Iterator[Finding]:
    worst = max(operations, key=lambda each: each["lost"] - each["killed"], default=None)
    if worst and worst["lost"] - worst["killed"] >= LEAST_NET_LOSS:
        text = f"The {worst['name']} lost {worst['lost']:,} and killed {worst['killed']:,}."
        yield Finding(worst["start"], "An operation failed", text, "operations")


def _errors(errors: Mapping[str, tuple[int, int]]) -> Iterator[Finding]:
    if errors:
        parts = ", ".join(f"{count:,} in {part}" for part, (_, count) in errors.items())
        text = f"{parts}. The bot's log has the first traceback of each part."
        yield Finding(min(loop for loop, _ in errors.values()), "Raised exceptions", text)


def _longest(spans: Sequence[Span], least_seconds: float) -> Span | None:
    return max((span for span in spans if span.seconds >= least_seconds), key=lambda span: span.seconds, default=None)

"""Order latency, walking, turning, paths and crowds."""

import numpy as np
from s2clientprotocol import query_pb2

from ...layers.geometry import Point, Points, towards
from .readings import REACTION, SHARE, SPACING, WALK, Reading, Readings, yes_or_no
from .testbed import OURS, THEIRS, Testbed

WALKERS = ("Marine", "SCV", "Stalker", "Hellion", "SiegeTank", "Medivac")
"""Between them: no acceleration and some, three rates of turning, and one that turns before it sets off."""
MOVED = 0.02
LONGEST_WALK_LOOPS = 200
STACKED = 0.5
"""Two marines touch at 0.75."""


def walking(bed: Testbed) -> Readings:
    field = bed.sites.field
    for name in WALKERS:
        (tag,) = bed.spawn((OURS, name, field - 5.5))
        bed.walk(tag, field - 3)
        yield from _timed_walk(bed, f"{name}, straight on", tag, field + 5)
        bed.walk(tag, field + 5)
        yield from _timed_walk(bed, f"{name}, turning about", tag, field - 3)
        bed.clear()


def _timed_walk(bed: Testbed, name: str, tag: int, goal: Point) -> Readings:
    start = bed.at(tag)
    bed.order("MOVE_MOVE", tag, goal)
    events = {
        f"{name}: loops until the order shows": lambda: bed.unit(tag).orders,
        f"{name}: loops until it sets off": lambda: abs(bed.at(tag) - start) > MOVED,
        f"{name}: loops for 6 cells": lambda: abs(bed.at(tag) - start) >= 6,
    }
    return bed.time(events, REACTION, LONGEST_WALK_LOOPS)


def paths(bed: Testbed) -> Readings:
    home, theirs, field = bed.halls[OURS].pos, bed.halls[THEIRS].pos, bed.sites.field
    start = towards(home, field, 4.5)
    request = query_pb2.RequestQuery()
    for end in (field, towards(theirs, field, 4.5), theirs):
        request.pathing.add(start_pos={"x": start.real, "y": start.imag}, end_pos={"x": end.real, "y": end.imag})
    to_field, to_their_base, into_hall = (path.distance for path in bed.link.query(OURS, request).pathing)
    yield Reading("length of the path to open ground", to_field, WALK)
    yield Reading("length of the path to their base", to_their_base, WALK)
    yield Reading("a path ends inside their unseen town hall", yes_or_no(into_hall))
    (tag,) = bed.spawn((OURS, "Stalker", start))
    bed.order("MOVE_MOVE", tag, field)
    yield from bed.time(
        {"loops that a stalker takes to open ground": lambda: abs(bed.at(tag) - field) < 1}, WALK, 2000, 4
    )


def stacking(bed: Testbed) -> Readings:
    """Ladder bots repeat a move on every step."""
    field = bed.sites.field
    marines = bed.spawn(*((OURS, "Marine", field + complex(x - 4, y - 2)) for x in range(4) for y in range(5)))
    for _ in range(24):
        for tag in marines:
            bed.order("MOVE_MOVE", tag, field + 2)
        bed.wait(4)
    gaps = _to_nearest(np.array([bed.at(tag) for tag in marines]))
    yield Reading(
        f"20 marines sent to one point: share within {STACKED} of another", float(np.mean(gaps < STACKED)), SHARE
    )
    yield Reading("20 marines sent to one point: mean distance to the nearest", float(gaps.mean()), SPACING)
    bed.clear()
    flyers = bed.spawn(
        *((OURS, "Mutalisk", field + complex(x - 5, y - 2)) for x in (0, 1.2) for y in (0, 1.2, 2.4, 3.6))
    )
    for tag in flyers:
        bed.order("MOVE_MOVE", tag, field + 2)
    bed.wait(112)
    gaps = _to_nearest(np.array([bed.at(tag) for tag in flyers]))
    yield Reading("8 mutalisks at rest: mean distance to the nearest", float(gaps.mean()), SPACING)


def _to_nearest(points: Points) -> np.ndarray:
    return np.sort(abs(points[:, None] - points), axis=1)[:, 1]

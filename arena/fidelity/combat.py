"""Weapons, target choice, splash, kiting and small fights. Both sides are clients, and neither is the computer."""

import cmath

from ...layers.geometry import Point
from .readings import DAMAGE, FIGHT, NEVER, REACTION, SHARE, Reading, Readings, yes_or_no
from .testbed import OURS, THEIRS, Placing, Testbed

SHOOTERS = ("Marine", "Stalker", "SiegeTank", "Roach")
RIVALS = (("SCV", "Marine"), ("SupplyDepot", "Marine"), ("Medivac", "Marine"), ("Marauder", "Marine"))
"""A nearer target and a further one."""
SPLASHERS = ("SiegeTankSieged", "Baneling", "Hellion", "Colossus", "Archon")
VOLLEY_LOOPS = 16
"""Longer than a colossus's sweep, and shorter than any of their cooldowns."""
KITERS = ("Stalker", "Roach", "Hellion")
KITING_LOOPS = 224
KITING_RADIUS = 5
BATTLES = {
    "8 marines against 8": (["Marine"] * 8, ["Marine"] * 8),
    "2 stalkers and 3 zealots a side": (["Zealot"] * 3 + ["Stalker"] * 2, ["Zealot"] * 3 + ["Stalker"] * 2),
    "8 marines against 12 zerglings": (["Marine"] * 8, ["Zergling"] * 12),
}
LONGEST_WAIT_LOOPS = 120
LONGEST_FIGHT_LOOPS = 1200


def weapons(bed: Testbed) -> Readings:
    for name in SHOOTERS:
        yield from _one_shot(bed, name)
        bed.clear()


def _one_shot(bed: Testbed, name: str) -> Readings:
    """The target is our own, so that nothing fires before the order. The shooter has its back to it."""
    field = bed.sites.field
    shooter, target = bed.spawn((OURS, name, field), (OURS, "Thor", field + 2))
    bed.walk(shooter, field - 2)
    full, start = bed.life(target), bed.at(shooter)
    bed.order("ATTACK", shooter, bed.unit(target))
    fires = {f"{name}: loops from order to shot": lambda: bed.unit(shooter).weapon_cooldown > 0}
    yield from bed.time(fires, REACTION, LONGEST_WAIT_LOOPS)
    bed.order("MOVE_MOVE", shooter, field - 5.5)
    events = {
        f"{name}: loops from shot to damage": lambda: bed.life(target) < full,
        f"{name}: loops from shot to a cell away": lambda: abs(bed.at(shooter) - start) >= 1,
    }
    yield from bed.time(events, REACTION, LONGEST_WAIT_LOOPS)
    yield Reading(f"{name}: damage to a thor", full - bed.life(target))


def targets(bed: Testbed) -> Readings:
    field = bed.sites.field
    for near, far in RIVALS:
        chooser, *_ = bed.spawn(
            (OURS, "Stalker", field), (THEIRS, near, field + 2.5 + 0.5j), (THEIRS, far, field - 4.5)
        )
        bed.wait(24)
        yield Reading(f"an idle stalker between a nearer {near} and a {far} fires at", _target_of(bed, chooser))
        bed.clear()
    # The first enemy is kept busy with a structure, so that only the second attacks ours.
    ours, busy, depot = bed.spawn(
        (OURS, "Immortal", field), (THEIRS, "Ultralisk", field + 2.5), (OURS, "SupplyDepot", field + 4.5 + 0.5j)
    )
    bed.order("ATTACK", busy, bed.unit(depot))
    bed.order("ATTACK", ours, field + 5)
    bed.wait(24)
    (attacker,) = bed.spawn((THEIRS, "Roach", field - 4))
    bed.order("ATTACK", attacker, bed.unit(ours))
    aimed_at = set()
    for _ in range(16):  # By the end it may have killed the attacker, and turned back.
        bed.wait(4)
        aimed_at.add(_target_of(bed, ours))
    yield Reading("an attack-moving unit turns on a new attacker", yes_or_no("Roach" in aimed_at))


def _target_of(bed: Testbed, tag: int) -> str:
    return bed.type_name(bed.unit(bed.unit(tag).engaged_target_tag)) or "nothing"


def splash(bed: Testbed) -> Readings:
    """SCVs that hold their position neither fight nor flee, and outlive each of these hits."""
    middle = bed.sites.field + 3
    for name in SPLASHERS:
        grid = (middle + 0.8 * complex(x, y) for x in (0, 1, 2) for y in (0, -1, 1, -2, 2))
        victims = bed.spawn(*((THEIRS, "SCV", point) for point in grid))
        bed.order("HOLDPOSITION", victims)
        full = bed.life(victims[0])
        bed.wait(8)
        (attacker,) = bed.spawn((OURS, name, middle - 8))
        bed.order("ATTACK", attacker, bed.unit(victims[0]))
        bed.wait_until(lambda: bed.life(*victims) < full * len(victims), f"let a {name} fire")  # noqa: B023
        bed.wait(VOLLEY_LOOPS)
        yield Reading(f"{name}: damage of one attack to 15 SCVs", full * len(victims) - bed.life(*victims), DAMAGE)
        yield Reading(f"{name}: SCVs hit", sum(bed.life(tag) < full for tag in victims), DAMAGE)
        bed.clear()


def kiting(bed: Testbed) -> Readings:
    """It fires when its weapon is ready, and otherwise runs on round a circle, which any map has room for."""
    field = bed.sites.field
    for name in KITERS:
        kiter, zealot = bed.spawn((OURS, name, field + KITING_RADIUS), (THEIRS, "Zealot", field + 1 - 4j))
        full, end = (bed.life(kiter), bed.life(zealot)), bed.loop + KITING_LOOPS
        bed.order("ATTACK", zealot, bed.unit(kiter))
        while bed.loop < end and bed.life(kiter) and bed.life(zealot):
            if bed.unit(kiter).weapon_cooldown > 2:
                bed.try_order(
                    "MOVE_MOVE", kiter, field + cmath.rect(KITING_RADIUS, cmath.phase(bed.at(kiter) - field) + 1)
                )
            else:
                bed.try_order("ATTACK", kiter, bed.unit(zealot))
            bed.wait(2)
        yield Reading(f"{name} against a zealot: damage dealt", full[1] - bed.life(zealot), FIGHT)
        yield Reading(f"{name} against a zealot: damage taken", full[0] - bed.life(kiter), FIGHT)
        bed.clear()


def fights(bed: Testbed) -> Readings:
    for name, (ours, theirs) in BATTLES.items():
        yield from _fight(bed, name, ours, theirs)
        bed.clear()


def _fight(bed: Testbed, name: str, our_types: list[str], their_types: list[str]) -> Readings:
    field = bed.sites.field
    tags = bed.spawn(*_ranks(OURS, our_types, field, -1), *_ranks(THEIRS, their_types, field, 1))
    ours, theirs = tags[: len(our_types)], tags[len(our_types) :]
    full = bed.life(*ours), bed.life(*theirs)
    bed.order("ATTACK", ours, field + 4)
    bed.order("ATTACK", theirs, field - 4)
    events = {
        f"{name}: loop of the first death": lambda: not all(map(bed.life, tags)),
        f"{name}: loop of the end": lambda: not (bed.life(*ours) and bed.life(*theirs)),
    }
    yield from (times := list(bed.time(events, FIGHT, LONGEST_FIGHT_LOOPS, every=4)))
    margin = bed.life(*ours) / full[0] - bed.life(*theirs) / full[1]
    yield Reading(f"{name}: share of life left, ours less theirs", NEVER if times[1].value == NEVER else margin, SHARE)


def _ranks(side: int, names: list[str], field: Point, direction: int) -> list[Placing]:
    """Ranks of four, the first 3 cells from the middle."""
    return [
        (side, name, field + complex(direction * (3 + 1.2 * (index // 4)), 1.3 * (index % 4 - 1.5)))
        for index, name in enumerate(names)
    ]

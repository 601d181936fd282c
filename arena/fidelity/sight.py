"""What the API lists of an enemy in the fog, on high ground, burrowed or cloaked."""

from s2clientprotocol import raw_pb2

from .readings import AREA, DURATION, Reading, Readings, yes_or_no
from .testbed import OURS, THEIRS, Testbed, cells_near

HIDERS = ("ZerglingBurrowed", "RoachBurrowed", "LurkerMPBurrowed", "WidowMineBurrowed", "DarkTemplar", "Observer")
IN_SIGHT = 2
"""In the API's grid of visibility."""
SHOWING_LOOPS = 16
"""For sight and detection to catch up with a new unit."""


def fog(bed: Testbed) -> Readings:
    """A tank fires at an ultralisk from beyond its sight. An overlord spots for the tank."""
    field = bed.sites.field
    victim, _ = bed.spawn((OURS, "Ultralisk", field - 6), (THEIRS, "Overlord", field - 6 + 3j))
    bed.order("HOLDPOSITION", victim)
    (tank,) = bed.spawn((THEIRS, "SiegeTankSieged", field + 6))
    yield from _under_fire(bed, victim, tank, "SiegeTankSieged")
    bed.order("UNSIEGE_UNSIEGE", tank)
    is_gone = {"loops for which it stays listed": lambda: not (bed.shown("SiegeTankSieged") or bed.shown("SiegeTank"))}
    yield from bed.time(is_gone, DURATION, 200, every=2)
    bed.clear()
    scout, depot = bed.spawn((OURS, "Overlord", field), (THEIRS, "SupplyDepot", field + 3.5 + 0.5j))
    bed.wait(SHOWING_LOOPS)
    bed.kill([scout])
    is_lost = {"loops of sight after the scout's death": lambda: not _listing(bed, "SupplyDepot").startswith("Visible")}
    yield from bed.time(is_lost, DURATION, 200, every=2)
    yield Reading("a structure left in the fog is listed as", _listing(bed, "SupplyDepot"))
    yield Reading("the structure keeps its tag", yes_or_no((shown := bed.shown("SupplyDepot")) and shown.tag == depot))


def high_ground(bed: Testbed) -> Readings:
    below, above = bed.sites.cliff
    (victim,) = bed.spawn((OURS, "Roach", below))
    bed.order("HOLDPOSITION", victim)
    bed.wait(SHOWING_LOOPS)
    visibility = bed.seen[OURS].raw_data.map_state.visibility
    yield Reading("cells that a roach sees from below a cliff", cells_near(visibility, IN_SIGHT, below, 11), AREA)
    (shooter,) = bed.spawn((THEIRS, "Marauder", above))
    bed.order("HOLDPOSITION", shooter)
    yield from _under_fire(bed, victim, shooter, "Marauder")


def _under_fire(bed: Testbed, victim: int, shooter: int, name: str) -> Readings:
    bed.wait_until(lambda: bed.life(victim) < bed.unit(victim).health_max, f"let a {name} fire")
    bed.wait(4)
    yield Reading(f"a {name} that fires from out of sight is listed as", _listing(bed, name))
    shown = bed.shown(name)
    yield Reading(f"the {name} is listed under its own tag", yes_or_no(shown and shown.tag == shooter))
    answer = bed.try_order("ATTACK", victim, shown) if shown else "not listed"
    yield Reading(f"an attack on the {name} is answered", answer)
    bed.try_order("HOLDPOSITION", victim)


def burrow(bed: Testbed) -> Readings:
    """The overlord stays beyond the widow mine's range."""
    field = bed.sites.field
    bed.spawn(
        (OURS, "Overlord", field - 4),
        *((THEIRS, name, field + complex(3, 1.6 * row - 4)) for row, name in enumerate(HIDERS)),
    )
    bed.wait(2 * SHOWING_LOOPS)
    yield from (Reading(f"an undetected {name} is listed as", _listing(bed, name)) for name in HIDERS)
    bed.spawn((OURS, "Overseer", field - 5))
    bed.wait(SHOWING_LOOPS)
    yield from (Reading(f"a detected {name} is listed as", _listing(bed, name)) for name in HIDERS)
    bed.clear()
    victim, _ = bed.spawn((OURS, "Ultralisk", field - 3), (THEIRS, "LurkerMPBurrowed", field + 3))
    bed.order("HOLDPOSITION", victim)
    listings, spines = set(), 0
    spine_ids = [effect.effect_id for effect in bed.tables.effects if effect.name == "LurkerMP"]
    for _ in range(40):
        bed.wait(2)
        listings.add(_listing(bed, "LurkerMPBurrowed"))
        effects = bed.seen[OURS].raw_data.effects
        spines = max([spines, *(len(effect.pos) for effect in effects if effect.effect_id in spine_ids)])
    yield Reading("an undetected lurker that fires is listed as", "; ".join(sorted(listings)))
    yield Reading("most points in the effect of its spines", spines)


def _listing(bed: Testbed, name: str) -> str:
    if (unit := bed.shown(name)) is None:
        return "not listed"
    health = "with health" if unit.health else "no health"
    return f"{raw_pb2.DisplayType.Name(unit.display_type)}, {raw_pb2.CloakState.Name(unit.cloak)}, {health}"

"""Mining rates and build times."""

from s2clientprotocol import raw_pb2

from ...gamedata.clock import LOOPS_PER_SECOND
from ...layers.geometry import towards
from ...simulator.maps.gamemap import MINING_REACH
from .readings import DURATION, INCOME, Reading, Readings, yes_or_no
from .testbed import OURS, THEIRS, Testbed, position

SETTLING_LOOPS = 224
COUNTED_LOOPS = 1008
"""Nine trips. All the repeats together leave minerals in the smallest field."""
LONGEST_BUILD_LOOPS = 900
MULE_LOOPS = 1700


def mining(bed: Testbed) -> Readings:
    hall, fields = bed.halls[OURS], _resources(bed, "mineral_contents")
    for each in (1, 2, 3):
        # A worker is made on its own path, and the second and third nearer to the town hall.
        places = [
            (field, towards(position(field), hall.pos, 1.5 + 0.8 * row)) for row in range(each) for field in fields
        ]
        workers = bed.spawn(*((OURS, "SCV", point) for _, point in places))
        for worker, (field, _) in zip(workers, places, strict=True):
            bed.order("HARVEST_GATHER", worker, field)
        yield Reading(f"minerals a minute, SCVs {each} to a field", _income(bed, "minerals"), INCOME)
        bed.clear()


def gas(bed: Testbed) -> Readings:
    """An SCV builds the refinery, since on the real game one from a debug command may take no worker."""
    geyser = _resources(bed, "vespene_contents")[0]
    beside = towards(position(geyser), bed.halls[OURS].pos, 3)
    workers = bed.spawn(*((OURS, "SCV", beside + offset) for offset in (0, 0.8, 0.8j)))
    bed.give_money()
    bed.order("TERRANBUILD_REFINERY", workers[0], geyser)
    bed.wait_until(lambda: bed.finished(OURS, "Refinery"), "build a refinery", 16)
    refinery = bed.unit(bed.finished(OURS, "Refinery")[0])
    for count, worker in enumerate(workers, start=1):
        if count > 1:  # The builder goes in by itself.
            bed.order("HARVEST_GATHER", worker, refinery)
        yield Reading(f"gas a minute, SCVs {count}", _income(bed, "vespene", 2 * COUNTED_LOOPS), INCOME)


def build_times(bed: Testbed) -> Readings:
    field = bed.sites.field
    structures = (
        (OURS, "Barracks", field + 2 + 2j),
        (OURS, "Gateway", field + 2 - 3j),
        (OURS, "Pylon", field - 0.5 - 3.5j),
    )
    barracks, gateway, _, builder = bed.spawn(*structures, (OURS, "SCV", field - 2.5))
    bed.give_money()
    bed.wait_until(lambda: bed.unit(gateway).is_powered, "power a gateway")
    bed.order("COMMANDCENTERTRAIN_SCV", bed.halls[OURS].tag)
    bed.order("BARRACKSTRAIN_MARINE", barracks)
    bed.order("GATEWAYTRAIN_ZEALOT", gateway)
    bed.order("TERRANBUILD_SUPPLYDEPOT", builder, field - 2.5 + 1.5j)
    events = {
        "loops from order to SCV": lambda: len(bed.finished(OURS, "SCV")) > 1,
        "loops from order to marine": lambda: bed.finished(OURS, "Marine"),
        "loops from order to zealot": lambda: bed.finished(OURS, "Zealot"),
        "loops from order to supply depot": lambda: bed.finished(OURS, "SupplyDepot"),
    }
    yield from bed.time(events, DURATION, LONGEST_BUILD_LOOPS, every=2)


def larvae(bed: Testbed) -> Readings:
    bed.kill(old := bed.finished(THEIRS, "Larva"))

    def born() -> int:
        return len({*bed.finished(THEIRS, "Larva")} - {*old})

    bed.wait_until(born, "make a larva")
    yield from bed.time({"loops from one larva to the next": lambda: born() > 1}, DURATION, LONGEST_BUILD_LOOPS, 2)


def orbital(bed: Testbed) -> Readings:
    hall, progress = bed.halls[OURS].tag, []
    bed.spawn((OURS, "Barracks", bed.sites.field))
    bed.give_money()
    bed.wait(8)
    bed.order("UPGRADETOORBITAL_ORBITALCOMMAND", hall)

    def is_done() -> bool:
        progress.append(bed.unit(hall).build_progress)
        return bed.type_name(bed.unit(hall)) == "OrbitalCommand" and progress[-1] == 1

    yield from bed.time({"loops from order to orbital command": is_done}, DURATION, LONGEST_BUILD_LOOPS)
    yield Reading("it is shown as unfinished meanwhile", yes_or_no(min(progress) < 1))
    bed.give_energy(hall)
    before = bed.seen[OURS].player_common.minerals
    bed.order("CALLDOWNMULE_CALLDOWNMULE", hall, _resources(bed, "mineral_contents")[0])
    bed.wait(MULE_LOOPS)
    yield Reading("minerals from a MULE on the nearest field", bed.seen[OURS].player_common.minerals - before, INCOME)


def _resources(bed: Testbed, contents: str) -> list[raw_pb2.Unit]:
    """At our start, the nearest first. The engines list them in different orders."""
    home = bed.halls[OURS].pos
    units = (unit for unit in bed.seen[OURS].raw_data.units if getattr(unit, contents))
    near = (unit for unit in units if abs(position(unit) - home) <= MINING_REACH)
    return sorted(near, key=lambda unit: (round(abs(position(unit) - home), 2), unit.pos.x, unit.pos.y))


def _income(bed: Testbed, resource: str, loops: int = COUNTED_LOOPS) -> float:
    bed.wait(SETTLING_LOOPS)
    before = getattr(bed.seen[OURS].player_common, resource)
    bed.wait(loops)
    return float(getattr(bed.seen[OURS].player_common, resource) - before) * 60 * LOOPS_PER_SECOND / loops

"""Keeps the workers where they earn most, and out of harm's way."""

from ..engine.bases import WORKERS_A_FIELD, WORKERS_A_GEYSER
from ..state.codes import Resource, Task
from ..state.unit import Unit
from .country import Base
from .group import Group, place_of
from .levels import Skill
from .seat import Seat

GAS_GLUT = 400
"""With this much more gas than minerals, geysers get one worker each."""
MINERS_BEFORE_GAS = 10
DANGER_RADIUS = 11
DANGER = 300
"""The strength of an enemy force, beyond that of the defenders, from which workers run."""
MOST_MOVED = 4
GATHERING = {Task.GATHER, Task.RETURN}


def spare_workers(seat: Seat) -> list[Unit]:
    """Those that are idle or mine minerals."""
    return [worker for worker in _free_workers(seat) if not worker.order_count or _mines(seat, worker)]


def assign_workers(seat: Seat) -> None:
    bases = [base for base, hall in seat.held_bases() if hall.is_ready and any(each.alive for each in base.fields)]
    if seat.can(Skill.FLEES) and seat.intruders:
        bases = [base for base in bases if not _is_overrun(seat, base)] or bases
    crews: dict[Base, list[Unit]] = {base: [] for base in bases}
    base_of_field = {field.slot: base for base in bases for field in base.fields}
    gas_crews: dict[int, list[Unit]] = {each.slot: [] for each in _gas_buildings(seat)}
    loose = []
    busy = seat.ordered | seat.errands
    for worker in seat.own.workers:
        if worker.tag in busy:
            continue
        gathers = worker.order_count and worker.orders[0].task in GATHERING
        if (gathers or worker.hidden) and worker.resource in gas_crews:
            gas_crews[worker.resource].append(worker)
        elif gathers and worker.resource in base_of_field:
            crews[base_of_field[worker.resource]].append(worker)
        elif (gathers or not worker.order_count) and not worker.hidden:
            loose.append(worker)
    loose += _staff_gas(seat, gas_crews, crews)
    if bases:
        _staff_minerals(seat, crews, loose)
    else:
        _mine_afar(seat, [worker for worker in loose if not worker.order_count])


def _free_workers(seat: Seat) -> list[Unit]:
    busy = seat.ordered | seat.errands
    return [worker for worker in seat.own.workers if worker.tag not in busy and not worker.hidden]


def _mines(seat: Seat, worker: Unit) -> bool:
    gathers = worker.orders[0].task in GATHERING and worker.resource >= 0
    return gathers and seat.game.roster.slots[worker.resource].stats.holds == Resource.MINERALS


def _gas_buildings(seat: Seat) -> list[Unit]:
    slots = seat.game.roster.slots
    bases = [base for base, hall in seat.held_bases() if hall.is_ready]
    built = [slots[geyser.partner] for base in bases for geyser in base.geysers if geyser.partner >= 0]
    return [each for each in built if each.owner == seat.player.id and each.is_ready and each.ideal_harvesters]


def _is_overrun(seat: Seat, base: Base) -> bool:
    attackers = seat.intruders.near(base.place, DANGER_RADIUS)
    harm = sum(kind.strength for kind in attackers.kinds if kind.hits_ground and not kind.unit.is_worker)
    return harm > DANGER + seat.own.soldiers.near(base.place, 2 * DANGER_RADIUS).strength


def _staff_gas(seat: Seat, gas_crews: dict[int, list[Unit]], crews: dict[Base, list[Unit]]) -> list[Unit]:
    """Takes miners from `crews` where gas lacks workers, and returns the workers that gas can spare."""
    account = seat.player.account
    wanted = 1 if account.vespene > account.minerals + GAS_GLUT else WORKERS_A_GEYSER
    allowed = len(seat.own.workers) - MINERS_BEFORE_GAS
    spared = []
    for slot, crew in gas_crews.items():
        size = max(min(wanted, allowed), 0)
        allowed -= size
        spared += [worker for worker in crew if not worker.hidden and not worker.carried][: max(len(crew) - size, 0)]
        if len(crew) < size:
            building = seat.game.roster.slots[slot]
            miners = Group([worker for miners in crews.values() for worker in miners if not worker.carried])
            taken = miners.nearest(place_of(building), size - len(crew))
            seat.order("HARVEST_GATHER", taken, building)
            for base, crew_there in crews.items():
                crews[base] = [worker for worker in crew_there if worker not in taken]
    return spared


def _staff_minerals(seat: Seat, crews: dict[Base, list[Unit]], loose: list[Unit]) -> None:
    fields = {base: [each for each in base.fields if each.alive] for base in crews}

    def room(base: Base) -> int:
        return WORKERS_A_FIELD * len(fields[base]) - len(crews[base])

    fullest, emptiest = min(crews, key=room), max(crews, key=room)
    moved = max(min(-room(fullest), room(emptiest), MOST_MOVED), 0)
    leaving = [worker for worker in crews[fullest] if not worker.carried][:moved]
    for worker in loose + leaving:
        open_bases = [base for base in crews if room(base) > 0] or [max(crews, key=room)]
        base = min(open_bases, key=lambda base: abs(base.place - place_of(worker)))
        crews[base].append(worker)
        seat.order("HARVEST_GATHER", [worker], fields[base][len(crews[base]) % len(fields[base])])


def _mine_afar(seat: Seat, idle: list[Unit]) -> None:
    """With its own bases mined out or lost, it carries minerals from the nearest others."""
    player = seat.player.id
    for field in (field for base in seat.country.bases for field in base.fields) if idle and seat.own.townhalls else ():
        if field.alive and field.seen[player]:
            seat.order("HARVEST_GATHER", idle, field)
            return
        if field.snapshots[player].present:
            seat.send(idle, place_of(field), fight=False)
            return

"""Keeps the workers where they earn most, and out of harm's way."""

from ..engine.bases import WORKERS_A_FIELD, WORKERS_A_GEYSER
from ..state.codes import OrderTask, Resource
from ..state.unit import SimUnit
from .group import UnitGroup, place_of
from .levels import Skill
from .map_analysis import BaseLocation
from .state import ComputerState

GAS_GLUT = 400
"""With this much more gas than minerals, geysers get one worker each."""
MINERS_BEFORE_GAS = 10
DANGER_RADIUS = 11
DANGER = 300
"""The strength of an enemy force, beyond that of the defenders, from which workers run."""
MOST_MOVED = 4
GATHERING = {OrderTask.GATHER, OrderTask.RETURN}


def spare_workers(state: ComputerState) -> list[SimUnit]:
    """Those that are idle or mine minerals."""
    return [worker for worker in _free_workers(state) if not worker.order_count or _mines(state, worker)]


def assign_workers(state: ComputerState) -> None:
    bases = [base for base, hall in state.held_bases() if hall.is_ready and any(each.alive for each in base.fields)]
    if state.can(Skill.FLEES) and state.intruders:
        bases = [base for base in bases if not _is_overrun(state, base)] or bases
    miners: dict[BaseLocation, list[SimUnit]] = {base: [] for base in bases}
    base_of_field = {field.slot: base for base in bases for field in base.fields}
    gas_miners: dict[int, list[SimUnit]] = {each.slot: [] for each in _gas_buildings(state)}
    loose = []
    busy = state.ordered | state.reserved
    for worker in state.own.workers:
        if worker.tag in busy:
            continue
        gathers = worker.order_count and worker.orders[0].task in GATHERING
        if (gathers or worker.hidden) and worker.resource in gas_miners:
            gas_miners[worker.resource].append(worker)
        elif gathers and worker.resource in base_of_field:
            miners[base_of_field[worker.resource]].append(worker)
        elif (gathers or not worker.order_count) and not worker.hidden:
            loose.append(worker)
    loose += _staff_gas(state, gas_miners, miners)
    if bases:
        _staff_minerals(state, miners, loose)
    else:
        _mine_afar(state, [worker for worker in loose if not worker.order_count])


def _free_workers(state: ComputerState) -> list[SimUnit]:
    busy = state.ordered | state.reserved
    return [worker for worker in state.own.workers if worker.tag not in busy and not worker.hidden]


def _mines(state: ComputerState, worker: SimUnit) -> bool:
    gathers = worker.orders[0].task in GATHERING and worker.resource >= 0
    return gathers and state.game.roster.slots[worker.resource].stats.holds == Resource.MINERALS


def _gas_buildings(state: ComputerState) -> list[SimUnit]:
    slots = state.game.roster.slots
    bases = [base for base, hall in state.held_bases() if hall.is_ready]
    built = [slots[geyser.partner] for base in bases for geyser in base.geysers if geyser.partner >= 0]
    return [each for each in built if each.owner == state.player.id and each.is_ready and each.ideal_harvesters]


def _is_overrun(state: ComputerState, base: BaseLocation) -> bool:
    attackers = state.intruders.near(base.place, DANGER_RADIUS)
    harm = sum(kind.strength for kind in attackers.kinds if kind.hits_ground and not kind.unit.is_worker)
    return harm > DANGER + state.own.soldiers.near(base.place, 2 * DANGER_RADIUS).strength


def _staff_gas(
    state: ComputerState, gas_miners: dict[int, list[SimUnit]], miners: dict[BaseLocation, list[SimUnit]]
) -> list[SimUnit]:
    """Takes workers from `miners` where gas lacks workers, and returns the workers that gas can spare."""
    account = state.player.account
    wanted = 1 if account.vespene > account.minerals + GAS_GLUT else WORKERS_A_GEYSER
    allowed = len(state.own.workers) - MINERS_BEFORE_GAS
    spared = []
    for slot, crew in gas_miners.items():
        size = max(min(wanted, allowed), 0)
        allowed -= size
        spared += [worker for worker in crew if not worker.hidden and not worker.carried][: max(len(crew) - size, 0)]
        if len(crew) < size:
            building = state.game.roster.slots[slot]
            free = UnitGroup([worker for crew_there in miners.values() for worker in crew_there if not worker.carried])
            taken = free.nearest(place_of(building), size - len(crew))
            state.order("HARVEST_GATHER", taken, building)
            for base, crew_there in miners.items():
                miners[base] = [worker for worker in crew_there if worker not in taken]
    return spared


def _staff_minerals(state: ComputerState, miners: dict[BaseLocation, list[SimUnit]], loose: list[SimUnit]) -> None:
    fields = {base: [each for each in base.fields if each.alive] for base in miners}

    def room(base: BaseLocation) -> int:
        return WORKERS_A_FIELD * len(fields[base]) - len(miners[base])

    fullest, emptiest = min(miners, key=room), max(miners, key=room)
    moved = max(min(-room(fullest), room(emptiest), MOST_MOVED), 0)
    leaving = [worker for worker in miners[fullest] if not worker.carried][:moved]
    for worker in loose + leaving:
        open_bases = [base for base in miners if room(base) > 0] or [max(miners, key=room)]
        base = min(open_bases, key=lambda base: abs(base.place - place_of(worker)))
        miners[base].append(worker)
        state.order("HARVEST_GATHER", [worker], fields[base][len(miners[base]) % len(fields[base])])


def _mine_afar(state: ComputerState, idle: list[SimUnit]) -> None:
    """With its own bases mined out or lost, it carries minerals from the nearest others."""
    player = state.player.id
    for field in (
        (field for base in state.terrain.bases for field in base.fields) if idle and state.own.townhalls else ()
    ):
        if field.alive and field.seen[player]:
            state.order("HARVEST_GATHER", idle, field)
            return
        if field.snapshots[player].present:
            state.send(idle, place_of(field), fight=False)
            return

"""Each race's chores: MULEs, depots and repairs, chrono boost, injects."""

from ...gamedata.units import Race
from ..state.codes import OrderTask
from ..state.unit import SimUnit
from .group import UnitGroup, place_of
from .kinds import WORKER_STRENGTH
from .levels import Skill
from .mining import spare_workers
from .state import ComputerState

MULE, SCAN = "CALLDOWNMULE_CALLDOWNMULE", "SCANNERSWEEP_SCAN"
CHRONO, INJECT = "EFFECT_CHRONOBOOSTENERGYCOST", "EFFECT_INJECTLARVA"
REPAIR_BELOW = 0.6
SAFE_DISTANCE = 7
SPENT_ENERGY = 25
"""Below which templar merge."""
LONG_TASK_LOOPS = 200
ENOUGH_LARVAE = 5
"""For each hatchery."""


def use_macro_abilities(state: ComputerState) -> None:
    {Race.TERRAN: _terran, Race.PROTOSS: _protoss, Race.ZERG: _zerg}[state.player.race](state)


def charged(state: ComputerState, name: str, ability: str, reserve: float = 0) -> list[SimUnit]:
    """The units of this type that have the energy for the ability."""
    energy = state.game.patch.abilities[ability].energy + reserve
    units = [unit for unit in state.own.named(name) if unit.energy >= energy]
    return [unit for unit in units if unit.is_ready and unit.tag not in state.ordered]


def _terran(state: ComputerState) -> None:
    state.order("MORPH_SUPPLYDEPOT_LOWER", [each for each in state.own.named("SupplyDepot") if each.is_ready])
    scan = state.game.patch.abilities[SCAN]
    for orbital in charged(state, "OrbitalCommand", MULE, reserve=scan.energy * state.intel.fears_cloak):
        fields = [each for base, hall in state.held_bases() if hall.is_ready for each in base.fields if each.alive]
        if fields:
            state.order(MULE, [orbital], max(fields, key=lambda field: field.contents))
    needy = [each for each in state.own.structures if _needs_worker(each)]
    tended = {worker.orders[0].target for worker in state.own.workers if worker.order_count} if needy else set()
    for structure in needy:
        if (
            structure.slot not in tended
            and state.intruders.near(place_of(structure), SAFE_DISTANCE).strength <= WORKER_STRENGTH
        ):
            worker = UnitGroup(spare_workers(state)).nearest(place_of(structure))
            state.order("EFFECT_REPAIR" if structure.is_ready else "SMART", worker, structure)


def _needs_worker(structure: SimUnit) -> bool:
    if structure.build_progress < 1:
        return structure.harvester < 0 and not structure.self_building
    return structure.health < REPAIR_BELOW * structure.stats.health


def _protoss(state: ComputerState) -> None:
    # Where the morph has a price, the research speeds gateways up instead, and it keeps them.
    if "WarpGateResearch" in state.player.upgrades and state.game.patch.rules.warp_gate_autocast:
        idle = [gate for gate in state.own.named("Gateway") if gate.is_ready and gate.powered and not gate.order_count]
        state.order("MORPH_WARPGATE", idle)
    spent = [each for each in state.own.named("HighTemplar") if each.energy < SPENT_ENERGY and each.is_ready]
    if (
        len(spent) >= 2
        and state.can(Skill.CASTS)
        and all(each.orders[0].task != OrderTask.APPROACH for each in spent[:2])
    ):
        state.order("MORPH_ARCHON", spent[:2])
    for nexus in charged(state, "Nexus", CHRONO)[:1]:
        busy = [each for each in state.own.structures if _work_left(each) >= LONG_TASK_LOOPS and not each.buff_count]
        if busy:
            state.order(CHRONO, [nexus], max(busy, key=_work_left))


def _work_left(structure: SimUnit) -> float:
    order = structure.orders[0]
    return order.loops - order.progress if structure.order_count and order.task == OrderTask.PRODUCE else 0


def _zerg(state: ComputerState) -> None:
    queens = [queen for queen in charged(state, "Queen", INJECT) if not queen.order_count]
    if not queens or len(state.own.named("Larva")) >= ENOUGH_LARVAE * len(state.own.townhalls):
        return
    awaited = {queen.orders[0].target_tag for queen in state.own.named("Queen") if queen.order_count}
    for queen in queens:
        halls = [
            hall for hall in state.own.townhalls if hall.is_ready and not hall.buff_count and hall.tag not in awaited
        ]
        for hall in UnitGroup(halls).nearest(place_of(queen)):
            awaited.add(hall.tag)
            state.order(INJECT, [queen], hall)

"""When a phase has done its work, and when an operation must turn back."""

from s2clientprotocol import raw_pb2

from ....gamedata.buffs import BUFFS
from ...cargo import rides
from ...geometry import Point, centre, near_any, within
from ...goals import Mode
from ...matchups import USUAL_SPEED
from ...unit import Unit, value
from ..squads import Squad, can_hit, with_support
from .operation import Operation

BEAM_ENERGY = 40
"""An oracle with less does not switch its beam on."""


def is_finished(squad: Squad, mode: Mode, target: Point) -> bool:
    settings = squad.settings.operations
    if mode == Mode.LOAD:
        return not rides(squad.units)
    if mode == Mode.UNLOAD:
        return not squad.passengers
    gap = abs(squad.pos - target)
    if mode in (Mode.SNEAK, Mode.FLEE):
        has_met_workers = mode == Mode.SNEAK and gap < settings.target_radius and workers_near(squad, squad.pos, 6)
        return gap < settings.arrived_radius or bool(has_met_workers)
    if mode == Mode.HARASS:
        has_work = gap > settings.arrived_radius or workers_near(squad, target, settings.target_radius)
        return not has_work or all(map(_is_spent, squad.units))
    if mode == Mode.FIGHT:
        left = [unit for unit in within(squad.view.enemies, target, settings.target_radius) if unit.kind.value]
        return gap < settings.target_radius and not can_hit(squad.units, left)
    return False


def workers_near(squad: Squad, place: Point, radius: float) -> list[Unit]:
    return [unit for unit in within(squad.view.enemies, place, radius) if unit.kind.is_worker]


def _is_spent(unit: Unit) -> bool:
    is_off = unit.kind.name == "Oracle" and not unit.has_buff(BUFFS["OracleWeapon"].id)
    return not unit.kind.is_armed or (is_off and unit.energy < BEAM_ENERGY)


def can_go_on(squad: Squad, target: Point) -> bool:
    """Whether it has the life and the energy for another target, and no guards stand between."""
    fit, everyone = squad.settings.operations.fit_life_share, squad.units + squad.passengers
    guards = [foe for foe in guards_of(everyone, squad.foes) if foe.kind.speed]
    if value(within(guards, target, abs(squad.pos - target))) > squad.value:
        return False
    has_ride = all(unit.life_share >= fit for unit in squad.units if unit.kind.is_transport)
    return has_ride and _life_share(everyone) >= fit and not all(map(_is_spent, everyone))


def can_get_away(squad: Squad, transport: Unit) -> bool:
    """One that would be shot down or run down is no way home. An overlord is run down even by walkers."""
    settings = squad.settings.operations
    near = near_any(squad.foes, [transport], settings.danger_radius)
    hunters = [foe for foe in guards_of([transport], near) if foe.kind.speed]
    if any(foe.kind.is_flying or not transport.kind.is_army for foe in hunters):
        return False
    fire = settings.getaway_seconds * squad.view.air_threat.at(transport.pos)
    return transport.life_share > settings.worn_life_share and transport.life > fire


def is_outrun(squad: Squad) -> bool:
    """Whether it is on foot, and within reach of enemies that are mostly faster."""
    return squad.is_locked and squad.pursuer_share > 0.5 and not any(unit.kind.is_flying for unit in squad.units)


def _life_share(units: list[Unit]) -> float:
    return sum(unit.life_share for unit in units) / len(units)


def guards_of(units: list[Unit], enemies: list[Unit]) -> list[Unit]:
    """Those of the enemies that can hit one of the units."""
    kinds = {unit.kind: unit for unit in units}.values()
    return [enemy for enemy in enemies if any(enemy.range_against(unit) >= 0 for unit in kinds)]


def is_in_danger(squad: Squad, operation: Operation, mode: Mode, target: Point, staying: list[Unit]) -> bool:
    view, settings, everyone = squad.view, squad.settings.operations, squad.units + squad.passengers
    if mode == Mode.HOLD:
        return squad.local_odds < operation.least_odds
    if _life_share(everyone) < settings.worn_life_share:
        return True
    # Once begun, unloading goes on whatever the transport is told.
    if mode == Mode.LOAD or (mode == Mode.UNLOAD and any(_is_half_empty(unit, squad) for unit in squad.units)):
        return False
    near = near_any(view.fresh_fighters, squad.units, settings.danger_radius)
    if loaded := [unit for unit in squad.units if unit.proto.passengers]:
        hunters = [foe for foe in guards_of(loaded, near) if foe.kind.is_flying]
        is_far = abs(squad.pos - target) > settings.target_radius
        if is_far and (hunters or min(unit.life_share for unit in loaded) < settings.worn_life_share):
            return True
        near = near * (not is_far)
    if mode in (Mode.SNEAK, Mode.UNLOAD):
        # Fast units slip past what stands by the way. What matters is what waits at the end of it.
        is_airborne = all(unit.kind.is_flying for unit in squad.units)
        barring = [foe for foe in near if squad.is_locked and (foe.kind.is_flying or not is_airborne)]
        near = barring + within(view.fresh_fighters, target, settings.target_radius)
    foes = guards_of(everyone, with_support(view, near))
    # A tower cannot follow, so it counts only while it can shoot.
    towers = [foe for foe in foes if foe.kind.is_structure]
    idle = set(towers) - set(near_any(towers, squad.units, settings.tower_radius))
    foes = [foe for foe in foes if foe not in idle]
    if not foes or _is_unseen(squad) or (mode == Mode.HARASS and _can_linger(squad, foes)):
        return False
    friends = near_any(staying, squad.units, squad.settings.support_radius)
    return view.odds(everyone + friends, foes) < operation.least_odds


def _is_half_empty(transport: Unit, squad: Squad) -> bool:
    walkers = [unit for unit in squad.units if not unit.kind.is_flying] if transport.proto.passengers else []
    return bool(within(walkers, transport.pos, squad.settings.operations.arrived_radius))


def _can_linger(squad: Squad, foes: list[Unit]) -> bool:
    """Raiders that can outrun the guards stay for as long as they have life to spare."""
    settings, units = squad.settings.operations, squad.units
    pace, their_pace = min(unit.kind.speed for unit in units), max(USUAL_SPEED[foe.kind.index] for foe in foes)
    if any(unit.kind.is_melee for unit in units) or pace < their_pace:
        return False
    spare = sum(unit.life * (1 - settings.worn_life_share / unit.life_share) for unit in units)
    return settings.getaway_seconds * sum(foe.kind.dps for foe in foes) < spare


def _is_unseen(squad: Squad) -> bool:
    """The game does not say whether a unit of ours is detected, so this goes by the detectors and its wounds."""
    if _life_share(squad.units) < squad.settings.operations.fit_life_share:
        return False
    if not all(unit.proto.cloak in (raw_pb2.CloakedAllied, raw_pb2.Cloaked) for unit in squad.units):
        return False
    detectors = [unit for unit in squad.view.enemies if unit.kind.type.detection and unit.is_working]
    return not any(within(squad.units, one.pos, one.kind.type.detection + 1) for one in detectors)


def is_needed_at_home(squad: Squad, target: Point, staying: list[Unit]) -> bool:
    """Whether the rest cannot hold an attack without it, and it is not too far off or too small to matter."""
    view, settings = squad.view, squad.settings.operations
    if not view.is_attacked or not (raid := with_support(view, max(view.raids, key=value, default=[]))):
        return False
    place = centre(raid)
    if abs(place - squad.pos) < squad.settings.contact_radius or not can_hit(squad.units + squad.passengers, raid):
        return False
    is_committed = abs(target - squad.pos) < abs(place - squad.pos) and abs(target - place) > settings.far_from_home
    if is_committed and squad.value < settings.missed_share * value(staying):
        return False
    return view.odds(staying + near_any(view.defenders, raid, squad.settings.defence_radius), raid) < settings.home_odds

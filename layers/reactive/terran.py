"""Terran upkeep: depots, MULEs, scans, bunkers and repairs."""

from ...gamedata.clock import LOOPS_PER_SECOND
from ..geometry import near_any, towards, within
from ..goals import Stance
from ..intel import CLOAK_SIGNS
from ..roles import Role
from ..unit import Unit
from .scene import Scene
from .sight import scan_site

SCAN_LOOPS = 275
BUNKER_PLACES = 4
FORTIFICATIONS = ("Bunker", "PlanetaryFortress")


def work_depots(scene: Scene) -> None:
    """Those of the wall go up when enemies come near. All others stay down."""
    view = scene.view
    wall = view.terrain.wall.depots if view.terrain.wall else ()
    walkers = [unit for unit in view.intruders if not unit.kind.is_flying and not unit.kind.is_structure]
    if len(walkers) == 1 and walkers[0].kind.is_worker:
        walkers = []
    radius = scene.settings.defence.depot_alarm_radius
    for depot in scene.named("SupplyDepot", "SupplyDepotLowered") if walkers else scene.named("SupplyDepot"):
        is_up = depot.kind.name == "SupplyDepot"
        must_be_up = depot.pos in wall and bool(within(walkers, depot.pos, radius + 2 if is_up else radius))
        if depot.is_ready and is_up != must_be_up and not depot.orders:
            scene.cast(depot, "MORPH_SUPPLYDEPOT_LOWER" if is_up else "MORPH_SUPPLYDEPOT_RAISE")


def use_orbitals(scene: Scene) -> None:
    """Scan what our army cannot see. Otherwise call MULEs, but keep a scan for cloak or for a base that is denied."""
    view = scene.view
    if not (orbitals := [unit for unit in scene.named("OrbitalCommand") if unit.energy >= 50]):
        return
    orbitals.sort(key=lambda orbital: -orbital.energy)
    scans = [loop for (_, ability), loop in scene.cast_loops.items() if ability == "SCANNERSWEEP_SCAN"]
    if all(view.loop > loop + SCAN_LOOPS for loop in scans) and (site := scan_site(view)):
        scene.cast(orbitals[0], "SCANNERSWEEP_SCAN", site)
        return
    suspects = view.memory.suspect_sites
    for site, place in suspects.items():
        is_manned = within(view.roles.units(Role.CLEARER), place, scene.settings.clearing.scan_radius)
        if is_manned and scene.cast(orbitals[0], "SCANNERSWEEP_SCAN", place):
            del suspects[site]
            return
    if (suspects or CLOAK_SIGNS & view.memory.enemy_kinds) and sum(orbital.energy // 50 for orbital in orbitals) < 2:
        return
    if _should_scan_their_main(scene, max(scans, default=0)):
        main = view.memory.enemy_start
        scene.cast(orbitals[0], "SCANNERSWEEP_SCAN", towards(main.pos, main.mineral_line, -5))
        return
    bases = [base for base, hall in view.bases.items() if hall.is_ready and not within(view.dangers, base.pos, 12)]
    fields = [field for base in bases for field in view.memory.mineral_fields[base]]
    mules = view.named("MULE")
    if fields:
        richest = max(fields, key=lambda field: field.proto.mineral_contents - 1000 * len(within(mules, field.pos, 3)))
        scene.cast(orbitals[0], "CALLDOWNMULE_CALLDOWNMULE", richest)


def _should_scan_their_main(scene: Scene, last_scan_loop: int) -> bool:
    view, settings = scene.view, scene.view.settings.strategic.threats
    first, last = settings.scan_seconds
    if not first < view.build_seconds < last or "all_in" not in scene.goal.threats or "rush" in scene.goal.threats:
        return False
    is_stale = view.seconds_unseen(view.memory.enemy_start.pos) > settings.scan_every_seconds / 2
    return is_stale and view.loop > last_scan_loop + settings.scan_every_seconds * LOOPS_PER_SECOND


def man_bunkers(scene: Scene) -> None:
    """Keep marines in the bunkers near the rally, until the army leaves."""
    view, roles = scene.view, scene.roles
    roles.dismiss(Role.BUNKER_CREW)
    radius = scene.settings.defence.bunker_radius
    bunkers = [bunker for bunker in scene.named("Bunker") if bunker.is_ready]
    if any(one.proto.cargo_space_taken < BUNKER_PLACES for one in within(bunkers, scene.goal.rally, radius / 2)):
        radius /= 2  # Those that are farther give up their crews.
    for bunker in bunkers:
        for passenger in bunker.proto.passengers:
            roles.assign(passenger.tag, Role.BUNKER_CREW)
        is_needed = scene.goal.stance != Stance.PRESS and abs(bunker.pos - scene.goal.rally) < radius
        if is_needed or within(view.dangers, bunker.pos, 10):
            marines = scene.free(within(view.named("Marine"), bunker.pos, scene.settings.defence.bunker_radius))
            marines.sort(key=lambda marine: abs(marine.pos - bunker.pos))
            for marine in marines[: BUNKER_PLACES - bunker.proto.cargo_space_taken]:
                roles.assign(marine.tag, Role.BUNKER_CREW)
                scene.commands.give(marine, "SMART", bunker)
        elif bunker.proto.passengers:
            scene.cast(bunker, "UNLOADALL_BUNKER")


def repair(scene: Scene) -> None:
    """Several SCVs for a wall or a tower under attack, and one for anything that burns."""
    view, roles = scene.view, scene.roles
    settings = scene.settings.defence
    crew = roles.units(Role.REPAIRER)
    wall = view.terrain.wall
    holds_the_line = (*wall.depots, wall.barracks) if wall else ()
    # Each purchase empties the bank for a moment, which is no reason to walk away from a wall.
    can_pay = view.minerals > 10 or (crew and view.minerals_per_loop)
    hurt = [unit for unit in view.structures if _is_damaged(unit)] if can_pay else []
    attacked = near_any(hurt, view.dangers, 9)
    for structure in hurt:
        if structure.kind.name in FORTIFICATIONS:
            wanted = settings.fortification_repairers if structure in attacked else 1
        elif structure.kind.name == "MissileTurret" or structure.pos in holds_the_line:
            wanted = settings.wall_repairers if structure in attacked else 1
            is_wall = structure.pos in holds_the_line
            if is_wall and any(foe.kind.is_flying for foe in within(view.dangers, structure.pos, 9)):
                wanted = 0  # It shelters no one from them.
        else:
            below = settings.repair_up_to if within(crew, structure.pos, 5) else settings.repair_below
            wanted = structure not in attacked and structure.life_share < below
        crew.sort(key=lambda worker: -abs(worker.pos - structure.pos))
        for _ in range(wanted):
            can_spare = len(roles.units(Role.REPAIRER)) < view.worker_count / 3
            worker = crew.pop() if crew else scene.hire(Role.REPAIRER, structure.pos) if can_spare else None
            if worker:
                scene.commands.give(worker, "EFFECT_REPAIR", structure)
    for worker in crew:
        roles.unassign(worker.tag)


def _is_damaged(structure: Unit) -> bool:
    return structure.proto.health < 0.99 * structure.proto.health_max and structure.is_ready

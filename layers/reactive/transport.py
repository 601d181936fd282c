"""Loading and unloading medivacs, prisms and overlords."""

import numpy as np

from ..geometry import Point, cell, nearest
from ..terrain import SAME_LEVEL
from ..unit import Unit
from .contact import Fighter
from .harass import bearable_dps, round_the_fire
from .scene import Scene
from .units.terran import BOOST

UNLOAD_RADIUS = 2
APPROACH_CELLS = 16
"""From here on a transport looks for a place to unload."""


def load(fighter: Fighter, scene: Scene) -> bool:
    """A walker boards a transport of its group, and a transport fetches its walkers."""
    unit, rides = fighter.unit, fighter.group.rides
    if unit.tag in rides:
        if not unit.orders or unit.orders[0].target_unit_tag != rides[unit.tag].tag:
            scene.commands.give(unit, "SMART", rides[unit.tag])
        return True
    if not unit.kind.is_transport:
        return False
    if walkers := [other for other in fighter.group.units if rides.get(other.tag) is unit]:
        if not unit.is_doing("LOAD"):
            scene.commands.give(unit, "LOAD", nearest(walkers, unit.pos))
    elif fighter.threat:
        fly(fighter, scene, scene.view.air_threat.safe_spot(unit.pos))
    return True


def unload(fighter: Fighter, scene: Scene) -> bool:
    """A transport flies its passengers to the mission's target. About to be shot down, it puts them down at once."""
    unit, view, goal = fighter.unit, scene.view, fighter.mission.target
    if not unit.proto.passengers:
        return False
    is_near = abs(unit.pos - goal) < APPROACH_CELLS
    site = _landing(scene, unit, goal) if is_near else fighter.group.waypoint
    is_doomed = fighter.is_under_fire and unit.life_share < scene.settings.abilities.bail_out_below
    if view.terrain.can_walk(unit.pos) and (is_doomed or (is_near and abs(unit.pos - site) < UNLOAD_RADIUS)):
        # Aimed at the transport itself, it unloads wherever that is, and goes on doing so as it moves.
        scene.cast(unit, _own_name(unit, "UNLOADALLAT"), unit)
        if not is_doomed:
            return True
    fly(fighter, scene, site)
    return True


def _landing(scene: Scene, transport: Unit, goal: Point) -> Point:
    """The goal or, if the transport would be shot down there, a place on its level that is on this side of the fire."""
    view, terrain, ground = scene.view, scene.view.terrain, scene.view.terrain.ground
    site = goal if terrain.can_walk(goal) else complex(ground.points[ground.node(goal)])
    if view.air_threat.along(np.linspace(transport.pos, site, 6)).max() <= bearable_dps(transport, scene):
        return site
    is_level = terrain.walkable & (np.abs(terrain.height - terrain.height[cell(site)]) < SAME_LEVEL)
    return view.air_threat.safe_spot(transport.pos, APPROACH_CELLS, is_level)


def carry(fighter: Fighter, scene: Scene) -> bool:
    """A transport goes on its way, and neither picks up nor puts down."""
    if fighter.unit.kind.is_transport:
        fly(fighter, scene, fighter.group.waypoint)
    return fighter.unit.kind.is_transport


def fly(fighter: Fighter, scene: Scene, place: Point) -> None:
    """Straight out of heavy fire, and otherwise to the place. A medivac boosts as it nears the fire."""
    unit = fighter.unit
    if BOOST in unit.kind.abilities and fighter.exposure > -scene.settings.abilities.boost_gap:
        scene.cast(unit, BOOST)
    scene.commands.move(unit, round_the_fire(fighter, scene, place))


def _own_name(unit: Unit, generic: str) -> str:
    abilities = unit.kind.abilities
    return next(name for name, ability_id in abilities.items() if ability_id == abilities[generic])

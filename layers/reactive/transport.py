"""Loading and unloading medivacs, prisms and overlords."""

from ..geometry import Point, nearest
from ..unit import Unit
from .contact import Fighter
from .scene import Scene
from .units.terran import BOOST

UNLOAD_RADIUS = 3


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
    ground = view.terrain.ground
    site = goal if view.terrain.can_walk(goal) else complex(ground.points[ground.node(goal)])
    is_doomed = fighter.is_under_fire and unit.life_share < scene.settings.abilities.bail_out_below
    if (is_doomed or abs(unit.pos - site) < UNLOAD_RADIUS) and view.terrain.can_walk(unit.pos):
        if unit.is_doing("MOVE") and not is_doomed:
            scene.commands.give(unit, "STOP")
        # Aimed at the transport itself, it unloads wherever that is.
        scene.cast(unit, _own_name(unit, "UNLOADALLAT"), unit)
    else:
        fly(fighter, scene, site if fighter.group.waypoint == goal else fighter.group.waypoint)
    return True


def carry(fighter: Fighter, scene: Scene) -> bool:
    """A transport goes on its way, and neither picks up nor puts down."""
    if fighter.unit.kind.is_transport:
        fly(fighter, scene, fighter.group.waypoint)
    return fighter.unit.kind.is_transport


def fly(fighter: Fighter, scene: Scene, place: Point) -> None:
    """A medivac boosts as it nears the enemy's fire."""
    unit = fighter.unit
    if BOOST in unit.kind.abilities and fighter.exposure > -scene.settings.abilities.boost_gap:
        scene.cast(unit, BOOST)
    scene.commands.move(unit, place)


def _own_name(unit: Unit, generic: str) -> str:
    abilities = unit.kind.abilities
    return next(name for name, ability_id in abilities.items() if ability_id == abilities[generic])

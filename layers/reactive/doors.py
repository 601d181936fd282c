"""The units that close the doors in our walls."""

from ..geometry import Point, nearest, within
from ..roles import Role
from ..unit import Unit
from .layout import Layout
from .scene import Scene

KEEPERS = ("Zealot", "Adept", "Stalker", "Queen", "Roach", "Probe")
AT_POST = 0.4


class Doors:
    """While melee units are outside a wall and our army is inside, units stand in its door."""

    def __init__(self, layout: Layout) -> None:
        self._natural = layout.natural_wall

    def __call__(self, scene: Scene) -> None:
        roles = scene.roles
        dismissed = roles.dismiss(Role.DOOR_KEEPER)
        for post in self._posts(scene) if scene.view.enemy_fighters or dismissed or scene.goal.threats else ():
            if keeper := _keeper(scene, post, dismissed):
                roles.assign(keeper.tag, Role.DOOR_KEEPER)
                if abs(keeper.pos - post) > AT_POST:
                    scene.commands.move(keeper, post)
                else:
                    scene.commands.give(keeper, "HOLDPOSITION")
        for unit in dismissed:
            # Nobody can push past a unit that holds its position.
            if not roles.has(unit.tag, Role.DOOR_KEEPER) and unit.is_doing("HOLDPOSITION"):
                scene.commands.give(unit, "STOP")

    def _posts(self, scene: Scene) -> tuple[Point, ...]:
        ramp, natural = scene.view.terrain.door_wall, self._natural
        if natural and _must_be_shut(scene, natural.pieces, natural.door[0]):
            return natural.door
        return (ramp.door,) if ramp and _must_be_shut(scene, ramp.structures, ramp.door) else ()


def _must_be_shut(scene: Scene, pieces: tuple[Point, ...], door: Point) -> bool:
    view, to_home = scene.view, scene.view.terrain.to_home
    if abs(scene.goal.rally - door) > 12 or to_home.length(scene.goal.rally) > to_home.length(door) + 3:
        return False
    if not all(within(view.structures, site, 1) for site in pieces):
        return False
    near = within(view.fresh_fighters + view.worker_mob, door, 2 * scene.settings.defence.door_alarm_radius)
    outside = [unit for unit in near if to_home.length(unit.pos) > to_home.length(door) - 1]
    return 2 * sum(unit.kind.is_melee for unit in outside) > len(outside)


def _keeper(scene: Scene, post: Point, last: list[Unit]) -> Unit | None:
    """One that stands there stays, since the door would be open while another took its place."""
    if standing := scene.free(within(last, post, AT_POST)):
        return standing[0]
    for name in KEEPERS:
        near = within(scene.view.named(name), post, 25)
        if free := [unit for unit in scene.free(near) if unit.is_ready]:
            return nearest(free, post)
    return None

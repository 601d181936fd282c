"""Frees units that have wedged one another in a ramp or a door."""

from ..geometry import Point, clusters, towards
from ..unit import Unit
from .scene import Scene

STILL_CELLS = 0.6
TOUCHING_CELLS = 2.5
STEP_BACK_CELLS = 3
STEP_BACK_LOOPS = 24


class Jams:
    """Of units that stand together though they were sent away, one keeps going and the rest step back from it."""

    def __init__(self) -> None:
        self._places: dict[int, Point] = {}
        self._turn = 0

    def __call__(self, scene: Scene) -> None:
        walking = [unit for unit in scene.free(scene.view.army) if _is_walking(unit)]
        last, self._places = self._places, {unit.tag: unit.pos for unit in walking}
        stuck = [unit for unit in walking if abs(unit.pos - last.get(unit.tag, 0)) < STILL_CELLS]
        self._turn += 1
        for jam in clusters(stuck, TOUCHING_CELLS) if len(stuck) > 1 else ():
            first = sorted(jam, key=lambda unit: unit.tag)[self._turn % len(jam)]
            for unit in jam:
                if unit is not first and unit.pos != first.pos:
                    scene.commands.move(unit, towards(unit.pos, first.pos, -STEP_BACK_CELLS))
                    scene.busy_until[unit.tag] = scene.view.loop + STEP_BACK_LOOPS


def _is_walking(unit: Unit) -> bool:
    proto = unit.proto
    if not proto.orders or unit.kind.is_flying or not unit.kind.speed or proto.engaged_target_tag:
        return False
    order = proto.orders[0]
    goal = complex(order.target_world_space_pos.x, order.target_world_space_pos.y)
    return bool(goal) and not proto.weapon_cooldown and abs(goal - unit.pos) > 3 * STEP_BACK_CELLS

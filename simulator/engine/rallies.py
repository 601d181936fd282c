"""Where a new unit comes out, and where it goes."""

import math

from ...gamedata.units import UnitType
from ..state.codes import NOBODY
from ..state.unit import Point, RallyPoint, SimUnit
from . import bases, fog
from .battlefield import Battlefield
from .commands import Aim

FOR_UNITS, FOR_WORKERS = 0, 1


def set_rally(unit: SimUnit, index: int, aim: Aim) -> None:
    """A rally to the unit itself clears it."""
    rally = RallyPoint(target=NOBODY)
    if aim is not None and aim is not unit:
        rally.present = True
        rally.x, rally.y = fog.known_position(aim, unit.owner) if isinstance(aim, SimUnit) else aim
        if isinstance(aim, SimUnit):
            rally.target, rally.target_tag = aim.slot, aim.tag
    unit.rallies[index] = rally


def rally_for(maker: SimUnit, kind: UnitType) -> RallyPoint | None:
    indices = (FOR_WORKERS, FOR_UNITS) if kind.is_worker else (FOR_UNITS,)
    return next((maker.rallies[index] for index in indices if maker.rallies[index].present), None)


def exit_point(maker: SimUnit, kind: UnitType) -> Point:
    """The edge of the structure that faces its rally point, or else the lower one."""
    if kind.is_flying:
        return maker.position
    rally = rally_for(maker, kind)
    x, y = (rally.x - maker.x, rally.y - maker.y) if rally else (-0.5, -1.0)
    reach = (maker.type.footprint / 2 + kind.radius + 0.05) / (max(abs(x), abs(y)) or math.inf)
    return maker.x + x * reach, maker.y + y * reach


def send(game: Battlefield, unit: SimUnit, maker: SimUnit) -> None:
    """As by a right click on the rally. A worker whose field has gone takes another."""
    rally = rally_for(maker, unit.type)
    if rally is None:
        return
    aim: Aim = game.find(rally.target_tag)
    if aim is None and rally.target_tag and unit.stats.worker:
        aim = next(iter(bases.mineral_fields(game, (rally.x, rally.y))), None)
    if aim is None or game.order(unit, "SMART", aim):
        game.order(unit, "SMART", (rally.x, rally.y))

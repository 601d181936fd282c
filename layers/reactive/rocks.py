"""Breaks the rocks that lie on the place of our next base."""

from s2clientprotocol import raw_pb2

from ..geometry import Point, box
from ..goals import Stance
from ..intel import next_bases
from ..kinds import UNKNOWN
from ..roles import Role
from ..unit import Unit
from ..view import View
from .scene import Scene

TOWNHALL_SIDE = 5


def break_rocks(scene: Scene) -> None:
    """With units that would otherwise wait at the rally."""
    view, roles = scene.view, scene.roles
    roles.dismiss(Role.ROCK_BREAKER)
    sites = [base.pos for base in next_bases(view) if base.pos not in view.memory.opened_sites]
    site = next((site for site in sites if not view.terrain.buildable[box(site, TOWNHALL_SIDE)].all()), None)
    if site is None:
        return
    if not (rocks := _rocks_on(view, site)):
        view.memory.opened_sites.add(site)
    elif scene.goal.stance == Stance.GROW and view.is_quiet and len(view.bases) > 1:
        able = [unit for unit in scene.free(view.army) if unit.kind.speed and unit.kind.ground_range >= 0]
        able = [unit for unit in able if "ATTACK" in unit.kind.abilities and unit.kind.name != "Baneling"]
        for unit in sorted(able, key=lambda unit: abs(unit.pos - site))[: scene.settings.clearing.rock_breakers]:
            roles.assign(unit.tag, Role.ROCK_BREAKER)
            scene.commands.attack(unit, rocks[0] if rocks[0].is_visible else site)


def _rocks_on(view: View, site: Point) -> list[Unit]:
    neutral = (proto for proto in view.observation.raw_data.units if proto.alliance == raw_pb2.Neutral)
    units = (Unit(proto, view.kinds.get(proto.unit_type, UNKNOWN), view.loop) for proto in neutral)
    rocks = (unit for unit in units if "destructible" in unit.kind.type.traits)
    return [rock for rock in rocks if abs(rock.pos - site) < rock.kind.type.radius + TOWNHALL_SIDE / 2]

"""Questions about a game. Asking changes nothing in it."""

import math

from ...gamedata.abilities import ABILITIES_BY_ID, UNIT_ABILITIES
from ...gamedata.production import RECIPES_BY_ABILITY, Method
from ...gamedata.units import UNITS
from ..state.codes import NEUTRAL, NOBODY, Cell, Mobility, OrderTask
from ..state.unit import Point, SimUnit
from . import orders
from .actions.base import Unmodelled
from .actions.training import Research
from .commands import Result
from .game import Game
from .known_ground import known_layer
from .placement import check as check_site

GENERIC_SITES = {
    "BUILD_CREEPTUMOR": "BUILD_CREEPTUMOR_QUEEN",
    "BUILD_TECHLAB": "BUILD_TECHLAB_BARRACKS",
    "BUILD_REACTOR": "BUILD_REACTOR_BARRACKS",
    "LAND": "LAND_BARRACKS",
    "MORPH_ROOT": "SPINECRAWLERROOT_SPINECRAWLERROOT",
}
"""What a placement query with a generic ability and no unit asks about."""
AUTO_TURRET_SITES = "BUILDAUTOTURRET_AUTOTURRET", "RAVENBUILD_AUTOTURRET"
"""The spell, and the ability that the API's table names for the turret."""


def pathing(game: Game, start: Point | SimUnit, end: Point, player: int = NEUTRAL) -> float:
    """How far it is to walk on the ground that the player knows, or 0 if there is no way.

    A path can lead out of a structure but, as in the real game, never into one, even if that has not been seen.
    """
    ground, mobility = game.ground, int(Mobility.NARROW)
    if isinstance(start, SimUnit):
        if start.stats.flying:
            return math.dist(start.position, end) if ground.contains(end) else 0.0
        mobility = start.stats.mobility
        start = start.position
    if not (ground.contains(start) and ground.is_walkable(end)):
        return 0.0
    mobility = known_layer(player, mobility)
    if ground.walking[mobility, int(start[1]), int(start[0])] == Cell.WALL:
        return 0.0
    outside, near_end = ground.free_spot(start, 0, mobility), ground.free_spot(end, 0, mobility)
    distance = game.kernels.path_length(mobility, *outside, *near_end)
    return distance and distance + math.dist(start, outside)


def placement(game: Game, player: int, ability_id: int, point: Point, builder: SimUnit | None = None) -> int:
    """Whether the ability could be used there, for all the player knows. Price and tech are not asked about."""
    ability = ABILITIES_BY_ID.get(ability_id)
    if ability is None or not game.ground.contains(point):
        return Result.Error if ability is None else Result.CantBuildLocationInvalid
    if ability.name in AUTO_TURRET_SITES:
        return check_site(game, game.players[player], UNITS["AutoTurret"], point) or Result.Success
    own = UNIT_ABILITIES.get(builder.type.name, ()) if builder else ()
    name = next((other.name for other in own if other.generic == ability.name), GENERIC_SITES.get(ability.name))
    action = game.dispatch.actions.named(name or ability.name)
    return action.check_site(game.players[player], point, builder) or Result.Success


def abilities(game: Game, unit: SimUnit, ignore_costs: bool = False) -> list[int]:
    """The specific abilities that the unit could be given now."""
    if unit.owner not in game.players or unit.container != NOBODY:
        return []
    actions = (game.dispatch.actions[ability.id] for ability in UNIT_ABILITIES.get(unit.type.name, ()))
    if is_researching(unit):  # The real game offers it no research, though it would queue one.
        actions = (action for action in actions if not isinstance(action, Research))
    offered = (action for action in actions if action.is_offered(unit) and not isinstance(action, Unmodelled))
    # A warp gate's wait is no cost: ares-sc2 finds its ready gates with a query that ignores costs.
    return [
        action.ability.id
        for action in offered
        if not (refusal := action.afford(unit)) or (ignore_costs and refusal != Result.NotEnoughCharges)
    ]


def is_researching(unit: SimUnit) -> bool:
    return unit.order_count > 0 and unit.orders[0].ability in orders.RESEARCHED_BY


def placeholders(game: Game, player: int) -> list[tuple[int, float, float]]:
    """The type and place of each structure that has been ordered and not yet begun."""
    found = []
    for unit in game.construction.builders(player):
        for order in orders.listed(unit):
            recipe = order.task == OrderTask.APPROACH and RECIPES_BY_ABILITY.get(ABILITIES_BY_ID[order.ability].name)
            if recipe and recipe.method is Method.BUILD:
                found.append((UNITS[recipe.product].id, order.x, order.y))
    return found

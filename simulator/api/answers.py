"""Answers to the query request."""

from s2clientprotocol import common_pb2 as common
from s2clientprotocol import query_pb2

from ...gamedata.abilities import ABILITIES_BY_ID, Target
from ..engine import queries
from ..engine.commands import Result
from ..engine.game import Game
from ..state.unit import SimUnit
from .points import finite

OFFERS = {
    ability.id: common.AvailableAbility(
        ability_id=ability.id, requires_point=ability.target not in (Target.NONE, Target.POINT_OR_NONE)
    )
    for ability in ABILITIES_BY_ID.values()
}


def answer(game: Game, player: int, request: query_pb2.RequestQuery) -> query_pb2.ResponseQuery:
    """One answer for each question, in order. A unit that the player cannot see is as one that does not exist."""
    response = query_pb2.ResponseQuery()
    for path in request.pathing:
        start = _known(game, player, path.unit_tag) if path.HasField("unit_tag") else finite(path.start_pos)
        end = finite(path.end_pos)
        response.pathing.add(distance=0 if start is None or end is None else queries.pathing(game, start, end, player))
    for asked in request.abilities:
        offer = response.abilities.add(unit_tag=asked.unit_tag)
        if (unit := _known(game, player, asked.unit_tag)) is not None:
            offer.unit_type_id = (unit.order_count and unit.orders[0].shown_type) or unit.type_id
            if unit.owner == player or game.players[player].controls_enemy:
                abilities = queries.abilities(game, unit, request.ignore_resource_requirements)
                offer.abilities.extend(OFFERS[ability] for ability in abilities)
    for site in request.placements:
        point, builder = finite(site.target_pos), game.players[player].units.get(site.placing_unit_tag)
        result = queries.placement(game, player, site.ability_id, point, builder) if point else Result.Error
        response.placements.add().result = result  # type: ignore[assignment]
    return response


def _known(game: Game, player: int, tag: int) -> SimUnit | None:
    unit = game.find(tag)
    return unit if unit is not None and (unit.owner == player or unit.exposed[player]) else None

"""The scripted opponent. It is an ordinary player of the API, and sees only what its units see."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from s2clientprotocol import raw_pb2
from s2clientprotocol import sc2api_pb2 as api

from ...bot.catalogue import Catalogue
from ...layers.geometry import Point, centre, nearest
from ...layers.kinds import KINDS
from ...layers.unit import Unit
from .debug_tools import unit_order
from .layout import ScenarioLayout, sort_into_groups
from .scenario import Orders

ALARM_RADIUS = 14
"""An enemy this close to a place that it holds calls out the patrols and the garrisons."""
ARRIVED = 6


@dataclass
class ScriptedSquad:
    tags: list[int]
    orders: str
    stops: list[Point]
    """The next comes first."""
    goal: Point
    post: Point
    here: Point = 0j

    def go_on(self) -> None:
        self.goal, self.stops = self.stops[0], self.stops[1:] + self.stops[:1]


class ScriptedOpponent:
    """It is stepped as an `Agent` is, and acts at each multiple of its reaction time."""

    def __init__(self, reaction_loops: int) -> None:
        self.step_loops = self._reaction_loops = reaction_loops
        self._squads: list[ScriptedSquad] = []

    def begin(self, layout: ScenarioLayout, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._layout, self.step_loops = layout, self._reaction_loops
        self._counter_attack_loop: float | None = None
        self._our_places = [*dict.fromkeys(group.at for group in layout.ours), layout.homes[0]]
        posts = [group.at for group in layout.theirs if group.orders not in (Orders.PATROL, Orders.ATTACK)]
        self._guarded = layout.their_territories or tuple(posts)
        self._walks = {post: layout.terrain.ground.routes_to(post) for post in self._guarded} | layout.territories

    def start(self, game_info: api.ResponseGameInfo, data: api.ResponseData, first: api.ResponseObservation) -> None:
        """`begin` has told it all that it needs."""

    def note_results(self, results: Iterable[int]) -> None:
        """It gives a refused order again at its next turn."""

    def finish(self, result: str | None) -> None:
        """It learns nothing."""

    def step(
        self, observation: api.ResponseObservation, skipped: api.ResponseObservation | None = None
    ) -> list[api.Action]:
        loop = observation.observation.game_loop
        self.step_loops = self._reaction_loops - loop % self._reaction_loops
        own, seen = {}, []
        for proto in observation.observation.raw_data.units:
            if proto.alliance != raw_pb2.Neutral and (kind := self._catalogue.kinds.get(proto.unit_type)):
                if proto.alliance == raw_pb2.Self:
                    own[proto.tag] = Unit(proto, kind, loop)
                elif proto.display_type == raw_pb2.Visible and kind.is_target:
                    seen.append(Unit(proto, kind, loop))
        return self._orders(loop, own, seen)

    def _orders(self, loop: int, own: dict[int, Unit], seen: list[Unit]) -> list[api.Action]:
        actions, ids = [], self._catalogue.ability_ids
        if self._counter_attack_loop is None:
            self._counter_attack_loop = loop + self._layout.counter_attack_loops
            self._form_squads(list(own.values()))
            actions = [
                unit_order("HOLDPOSITION", squad.tags, ids=ids) for squad in self._with(Orders.STAND) if squad.tags
            ]
        for squad in self._squads:
            squad.tags = [tag for tag in squad.tags if tag in own]
            squad.here = centre([own[tag] for tag in squad.tags]) if squad.tags else squad.post
        if loop >= self._counter_attack_loop:
            self._counter_attack()
        movers = [enemy for enemy in seen if not enemy.kind.is_structure]
        alarms = [post for post in self._guarded if any(abs(enemy.pos - post) < ALARM_RADIUS for enemy in movers)]
        for squad in self._squads:
            units = [own[tag] for tag in squad.tags]
            prey = _prey(units, seen) if squad.orders == Orders.ATTACK else []
            if prey:
                squad.goal = nearest(prey, squad.here).pos
            elif alarms and squad.orders in (Orders.PATROL, Orders.GARRISON):
                squad.goal = min(alarms, key=lambda post: self._walks[post].length(squad.here))
            elif abs(squad.here - squad.goal) < ARRIVED:
                squad.go_on()
            free = [unit.tag for unit in units if not unit.proto.engaged_target_tag]
            if free and squad.orders != Orders.STAND and (prey or abs(squad.here - squad.goal) >= ARRIVED):
                actions.append(unit_order("ATTACK", free, squad.goal, ids))
        return actions

    def _form_squads(self, own: list[Unit]) -> None:
        self._squads = []
        for group, tags in zip(self._layout.theirs, sort_into_groups(own, self._layout.theirs), strict=True):
            stops = {Orders.PATROL: group.route, Orders.ATTACK: self._our_places}.get(Orders(group.orders), [group.at])
            if KINDS[group.type].speed:
                self._squads.append(ScriptedSquad(tags, group.orders, list(stops), group.at, group.at))

    def _counter_attack(self) -> None:
        """The patrols join the first garrison. Then the garrisons tour what is not theirs, the nearest first."""
        garrisons, patrols, layout = self._with(Orders.GARRISON), self._with(Orders.PATROL), self._layout
        if garrisons:
            for patrol in patrols:
                patrol.goal, patrol.stops = garrisons[0].post, [garrisons[0].post]
            if any(abs(patrol.here - garrisons[0].post) >= ALARM_RADIUS for patrol in patrols if patrol.tags):
                return
            for patrol in patrols:
                garrisons[0].tags, patrol.tags = garrisons[0].tags + patrol.tags, []
        targets = [place for place in layout.territories if place not in layout.their_territories]
        for squad in garrisons or patrols:
            squad.stops = sorted(targets, key=lambda place: self._walks[place].length(squad.post)) or self._our_places
            if not targets:
                squad.orders = Orders.ATTACK
        self._counter_attack_loop = math.inf

    def _with(self, orders: Orders) -> list[ScriptedSquad]:
        return [squad for squad in self._squads if squad.orders == orders]


def _prey(units: list[Unit], seen: list[Unit]) -> list[Unit]:
    """What they can hit. Those with no weapon go along to whatever is seen."""
    hits_ground = any(unit.kind.ground_range >= 0 for unit in units)
    hits_air = any(unit.kind.air_range >= 0 for unit in units)
    return [one for one in seen if (hits_air if one.proto.is_flying else hits_ground) or not (hits_air or hits_ground)]

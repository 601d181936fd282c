"""Turns one player's stream of observations into their record.

Repeated fields are read as slices. Iterating over the field itself ends in an IndexError, which costs more than a short
list does.
"""

import pickle
from collections.abc import Iterable

import numpy as np
from s2clientprotocol import raw_pb2, sc2api_pb2

from ...gamedata.abilities import ABILITIES, ABILITIES_BY_ID, UNIT_ABILITIES
from ...gamedata.supply import MOST_SUPPLY
from ...gamedata.units import UNITS_BY_ID, Race
from ..catalog import BY_ABILITY_ID, BY_UNIT_ID, RACES, THINGS
from ..record import FIGHT_LOOPS, MOST_LOOPS, STAT_LOOPS, USES, Kind, PlayerRecord
from .enemy import ObservedEnemyUnits
from .events import EventLog
from .ids import TableIds
from .own import ObservedOwnUnits
from .scouting import Scouting

LOOK_LOOPS = 16
"""How often the units are gone through. It divides STAT_LOOPS and FIGHT_LOOPS."""

_SELF, _ENEMY = raw_pb2.Self, raw_pb2.Enemy
_ALERTS = {sc2api_pb2.NuclearLaunchDetected: Kind.NUKE_ALERT, sc2api_pb2.NydusWormDetected: Kind.NYDUS_ALERT}
_GENERIC_MAKERS = {ABILITIES[ability.generic].id for id in BY_ABILITY_ID if (ability := ABILITIES_BY_ID[id]).generic}


class Observer:
    """Give `observe` every observation of a game, and ask for `record` at any time after the first.

    Most calls only keep the deaths, commands and alerts, which the game tells once. The record stands at the last look.
    Positions are read from an observation when they are needed, so do not change one afterwards.
    """

    def __init__(
        self,
        game_info: sc2api_pb2.ResponseGameInfo,
        look_loops: int = LOOK_LOOPS,
        data: sc2api_pb2.ResponseData | None = None,
    ) -> None:
        """Without the game's `data`, its ids are taken for those of the tables."""
        self._ids = TableIds(data)
        self._requested = {player.player_id: player.race_requested for player in game_info.player_info}
        self._look_loops = look_loops
        self._log = EventLog()
        self._scouting = Scouting(game_info, self._log)
        self._looked_loop = self._observed_loop = -1
        self._dead: set[int] = set()
        self._stat_loops = np.empty(0, np.int32)
        self._stats = np.empty((0, 0), np.int32)

    def __deepcopy__(self, memo: dict[int, object]) -> "Observer":
        """It shares nothing with its owner, and pickle copies its hundreds of units much sooner."""
        return pickle.loads(pickle.dumps(self))

    def observe(self, response: sc2api_pb2.ResponseObservation) -> None:
        observation = response.observation
        loop = observation.game_loop
        # The first observation comes twice, and the last may be a stub at loop 2**32 - 1.
        if not self._observed_loop < loop <= MOST_LOOPS:
            return
        if self._looked_loop < 0:
            self._begin(observation)
        self._log.loop = loop
        self._dead.update(observation.raw_data.event.dead_units[:])
        self._note_commands(response)
        for alert in observation.alerts[:]:
            if alert in _ALERTS:
                self._log.note(_ALERTS[alert], 0)
        self._observed_loop = loop
        if self._due(self._look_loops) or response.player_result:
            self._look(observation)

    def record(self) -> PlayerRecord:
        return PlayerRecord(
            self._race,
            self._enemy.race,
            self._enemy.race_loop,
            self._home,
            self._looked_loop,
            True,
            self._stat_loops,
            self._stats,
            self._log.events,
            tuple(sorted(self._own.unknown)),
        )

    def _due(self, period: int) -> bool:
        return self._observed_loop // period > self._looked_loop // period

    def _begin(self, observation: sc2api_pb2.Observation) -> None:
        player = observation.player_common.player_id
        own = self._ids.units([unit for unit in observation.raw_data.units if unit.alliance == raw_pb2.Self])
        hall = max((unit for unit in own if unit.unit_type in BY_UNIT_ID), key=lambda unit: unit.radius, default=None)
        self._race = THINGS[BY_UNIT_ID[hall.unit_type]].race if hall else _race(self._requested.get(player, 0))
        self._home = (int(hall.pos.x), int(hall.pos.y)) if hall else (0, 0)
        self._own = ObservedOwnUnits(self._race, self._log)
        others = [_race(race) for other, race in self._requested.items() if other != player and race]
        self._enemy = ObservedEnemyUnits(others[0] if others else Race.NEUTRAL, self._log, self._scouting)
        self._scouting.begin(self._ids.units(observation.raw_data.units[:]))

    def _note_commands(self, response: sc2api_pb2.ResponseObservation) -> None:
        for action in response.actions[:]:
            command = action.action_raw.unit_command
            ability = self._ids.ability(command.ability_id or action.action_feature_layer.unit_command.ability_id)
            if ability in _GENERIC_MAKERS and ability not in BY_ABILITY_ID:
                given_to = [unit for unit in response.observation.raw_data.units if unit.tag in command.unit_tags]
                ability = _specific(ability, self._ids.units(given_to))
            if ability in BY_ABILITY_ID and THINGS[BY_ABILITY_ID[ability]].race is self._race:
                given = min(max(action.game_loop, self._observed_loop + 1), self._log.loop)
                self._log.note(Kind.ORDERED, BY_ABILITY_ID[ability], loop=given)

    def _look(self, observation: sc2api_pb2.Observation) -> None:
        own, enemy = [], []
        for unit in self._ids.units(observation.raw_data.units[:]):
            alliance = unit.alliance
            if alliance == _SELF:
                own.append(unit)
            elif alliance == _ENEMY:
                enemy.append(unit)
        self._own.look(own, self._dead, observation.player_common.food_workers)
        self._own.look_at_upgrades(self._ids.upgrades(observation.raw_data.player.upgrade_ids[:]))
        score = observation.score.score_details
        killed_value = score.killed_value_units + score.killed_value_structures
        self._enemy.look(enemy, self._dead, self._own.just_lost, killed_value)
        self._scouting.look(self._enemy.in_sight, observation)
        if self._due(FIGHT_LOOPS):
            self._report_fights()
        if self._due(STAT_LOOPS):
            row = _stats(observation)
            self._stats = np.vstack([self._stats.reshape(-1, len(row)), row], dtype=np.int32, casting="unsafe")
            self._stat_loops = np.append(self._stat_loops, np.int32(observation.game_loop))
        self._log.commit()
        self._dead.clear()
        self._looked_loop = observation.game_loop

    def _report_fights(self) -> None:
        units = self._own.units.values()
        fighting = [unit for unit in units if (unit.hurt or unit.fired) and not THINGS[unit.thing].is_brood]
        self._enemy.report_fights(fighting)
        for unit in fighting:
            self._log.note(Kind.OWN_FIGHTING, unit.thing, unit)
            unit.hurt = unit.fired = False


def _race(requested: int) -> Race:
    return Race(requested) if requested in RACES else Race.NEUTRAL


def _specific(generic: int, given_to: Iterable[raw_pb2.Unit]) -> int:
    """What a generic command, such as "build a reactor" or "research weapons", means to the unit that got it."""
    units = [unit for unit in given_to if unit.unit_type in UNITS_BY_ID]
    name = ABILITIES_BY_ID[generic].name
    meanings = [
        ability.id
        for unit in units
        for ability in UNIT_ABILITIES.get(UNITS_BY_ID[unit.unit_type].name, ())
        if ability.generic == name
    ]
    ordered = [order.ability_id for unit in units for order in unit.orders if order.ability_id in meanings]
    return ordered[-1] if ordered else meanings[0] if meanings else generic


def _stats(observation: sc2api_pb2.Observation) -> list[float]:
    """In the order of STATS. A replay leaves research out of these sums, and so the API's `upgrade` is left out."""
    player, score = observation.player_common, observation.score.score_details
    return [
        *(player.minerals, player.vespene, score.collection_rate_minerals, score.collection_rate_vespene),
        *(player.food_workers, player.food_used, min(player.food_cap, MOST_SUPPLY)),
        *(
            getattr(getattr(score, f"{state}_{resource}"), use)
            for state in ("used", "lost", "killed")
            for resource in ("minerals", "vespene")
            for use in USES
        ),
    ]

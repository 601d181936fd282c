"""Perception and memory: from each observation to a `View`."""

import copy

import numpy as np
from s2clientprotocol import raw_pb2, sc2api_pb2

from ..formats.capture import read_grid
from ..gamedata.clock import LOOPS_PER_SECOND
from ..gamedata.units import UNITS, Race
from ..layers.fight_model import LearnedFights
from ..layers.geometry import within
from ..layers.kinds import UNKNOWN
from ..layers.memory import Memory
from ..layers.parts import Parts
from ..layers.races import race_data
from ..layers.roles import Roles
from ..layers.settings import LayerSettings
from ..layers.terrain import Base
from ..layers.unit import Unit
from ..layers.view import View, starting_workers
from ..learning.fights.model import FightModel
from .catalogue import BuffsAndEffects, Catalogue
from .mapping import terrain_of
from .unseen import IN_SIGHT, SNAPSHOT, UnseenEnemies

SURVEY_LOOPS = 32
"""How often to read the fog. Resources are read half as often, and whenever one comes or goes."""

FORGET_LOOPS = 240 * LOOPS_PER_SECOND
"""An enemy that has not been seen for so long may have died or morphed out of sight."""

MORPHED_STRUCTURES = {"OrbitalCommand", "PlanetaryFortress", "Lair", "Hive", "GreaterSpire", "WarpGate"}
"""Never a building site, though the game reports an orbital as 0.998 built in the loop in which its morph ends."""
RACES = {race.value: race for race in Race if race != Race.NEUTRAL}
HALF_SUPPLY = tuple(name for name, unit in UNITS.items() if unit.supply == 0.5)


class Perception:
    def __init__(
        self,
        game_info: sc2api_pb2.ResponseGameInfo,
        data: sc2api_pb2.ResponseData,
        first: sc2api_pb2.Observation,
        parts: Parts,
        roles: Roles,
        fight_model: FightModel | None = None,
    ) -> None:
        catalogue = Catalogue.of(data)
        units = [Unit(proto, catalogue.kinds.get(proto.unit_type, UNKNOWN), 0) for proto in first.raw_data.units]
        own = [unit for unit in units if unit.proto.alliance == raw_pb2.Self]
        self.terrain = terrain_of(game_info, own, [unit for unit in units if unit.proto.alliance == raw_pb2.Neutral])
        players = {player.player_id: player for player in game_info.player_info}
        us, them = players.get(first.player_common.player_id), players.get(3 - first.player_common.player_id)
        self.is_random = us is None or us.race_requested not in RACES
        """Whether our race was dealt."""
        self.stated_enemy_race = _race_of(them) if len(players) == 2 else None
        """None against Random."""
        race = _race_of(us) or own[0].kind.type.race
        self._starts = [base for base in self.terrain.bases if base in self.terrain.to_enemy_starts]
        self.memory = Memory(np.full(self.terrain.walkable.shape, -1, dtype=np.int32), self._starts[0])
        self.memory.enemy_cheats = any(player.difficulty >= sc2api_pb2.CheatMoney for player in players.values())
        self.memory.enemy_race = self.stated_enemy_race
        self._race = next((one for one in parts.races if one.race == race), None) or race_data(race)
        self._roles, self._odds = roles, parts.fight_estimate
        self._fights = LearnedFights(fight_model) if fight_model and self._odds is Parts.fight_estimate else None
        self._settings = LayerSettings(parts.strategic_settings, parts.tactical_settings, parts.reactive_settings)
        self._catalogue, self._buffs_and_effects = catalogue, BuffsAndEffects(data)
        self._starting_workers = starting_workers(own)
        self._base_of = {place: base for base in self.terrain.bases for place in base.minerals + base.geysers}
        self._unseen = UnseenEnemies()
        self._last: View | None = None
        self._surveyed_loop = self._resources_loop = -2 * SURVEY_LOOPS
        self._neutral_count = 0
        self._upgrade_ids: list[int] = []
        self._upgrades: set[str] = set()
        self._resources: dict[int, tuple[Unit, Base | None, bool]] = {}
        """By tag, each neutral unit at the last survey, the base that has it, and whether it was in the fog."""

    def see(self, observation: sc2api_pb2.Observation, dead: set[int]) -> View:
        observation = self._buffs_and_effects.with_table_ids(observation)
        loop, common = observation.game_loop, observation.player_common
        own, own_by_name, enemies, neutral = self._sort_units(observation)
        # The game rounds an odd half of a supply down.
        odd_half = sum([len(own_by_name[name]) for name in HALF_SUPPLY if name in own_by_name]) % 2
        if (upgrade_ids := observation.raw_data.player.upgrade_ids[:]) != self._upgrade_ids:
            names = self._catalogue.upgrades
            self._upgrade_ids, self._upgrades = upgrade_ids, {names[id_] for id_ in upgrade_ids if id_ in names}
        view = View(
            observation=observation,
            loop=loop,
            step_loops=max(1, loop - self._last.loop) if self._last else 1,
            terrain=self.terrain,
            race=self._race,
            settings=self._settings,
            prices=self._catalogue.prices,
            kinds=self._catalogue.kinds,
            starting_workers=self._starting_workers,
            memory=self.memory,
            minerals=common.minerals,
            vespene=common.vespene,
            supply_used=common.food_used + odd_half,
            supply_cap=common.food_cap,
            worker_count=common.food_workers,
            upgrades=self._upgrades,
            own=own,
            own_by_name=own_by_name,
            enemies=enemies,
            dead=dead,
            roles=self._roles,
            odds=self._odds,
            fights=self._fights,
        )
        self._unseen.complete(view)
        self._roles.update(own, dead)
        self._count_deaths(dead)
        self._remember(enemies)
        has_changed = len(neutral) != self._neutral_count
        if has_changed or loop >= self._resources_loop + 2 * SURVEY_LOOPS:
            self._resources_loop, self._neutral_count = loop, len(neutral)
            if view.worker_count or not self.memory.mineral_fields:
                self._survey_resources(neutral, loop)
        if has_changed or loop >= self._surveyed_loop + SURVEY_LOOPS:
            self._surveyed_loop = loop
            self._survey_fog(view)
        self._last = view
        return view

    def _sort_units(
        self, observation: sc2api_pb2.Observation
    ) -> tuple[dict[int, Unit], dict[str, list[Unit]], list[Unit], list[raw_pb2.Unit]]:
        """Ours by tag and by name, the enemy's, and the messages of the rest. This loop is a fifth of a step."""
        own: dict[int, Unit] = {}
        own_by_name: dict[str, list[Unit]] = {}
        enemies, neutral = [], []
        ours, theirs, kind_of, loop = raw_pb2.Self, raw_pb2.Enemy, self._catalogue.kinds.get, observation.game_loop
        for proto in observation.raw_data.units:
            alliance = proto.alliance
            if alliance == ours:
                unit = Unit(proto, kind := kind_of(proto.unit_type, UNKNOWN), loop)
                if kind.is_structure:
                    if proto.display_type == SNAPSHOT:  # The game sometimes lists an own structure twice.
                        continue
                    if kind.name in MORPHED_STRUCTURES and proto.build_progress < 1:
                        unit.proto = copy.copy(proto)
                        unit.proto.build_progress = 1
                if tag := unit.tag:  # A placeholder has none, and nor has a radar blip.
                    own[tag] = unit
                    if kind.name in own_by_name:
                        own_by_name[kind.name].append(unit)
                    else:
                        own_by_name[kind.name] = [unit]
            elif alliance != theirs:
                neutral.append(proto)
            elif (unit := Unit(proto, kind_of(proto.unit_type, UNKNOWN), loop)).tag and not proto.is_hallucination:
                enemies.append(unit)
        return own, own_by_name, enemies, neutral

    def _count_deaths(self, dead: set[int]) -> None:
        if not dead or self._last is None:
            return
        memory, last_enemies = self.memory, {unit.tag: unit for unit in self._last.enemies}
        for tag in dead:
            if own := self._last.own.get(tag):
                memory.lost_value += own.kind.value
                memory.economy_traded_value -= own.kind.value * (own.kind.is_worker or own.kind.is_townhall)
            elif enemy := memory.enemy_units.pop(tag, None) or last_enemies.get(tag):
                memory.killed_value += enemy.kind.value
                memory.killed_army_value += enemy.kind.value * enemy.kind.is_army
                memory.killed_workers += enemy.kind.is_worker
                memory.economy_traded_value += enemy.kind.value * (enemy.kind.is_worker or enemy.kind.is_townhall)

    def _remember(self, enemies: list[Unit]) -> None:
        memory = self.memory
        for enemy in enemies:
            kind = enemy.kind
            if kind.name not in memory.enemy_kinds or memory.enemy_race is None:
                memory.enemy_kinds.update(kind.counts_as)
                if memory.enemy_race is None and kind.type.race != Race.NEUTRAL:
                    memory.enemy_race = kind.type.race
            if not kind.is_structure:
                if kind.value:
                    memory.enemy_units[enemy.tag] = enemy
            elif kind.is_armed and enemy.is_visible and not enemy.is_ready:
                memory.tower_loops[enemy.pos] = enemy.seen_loop + enemy.loops_until_ready

    def _survey_resources(self, neutral: list[raw_pb2.Unit], loop: int) -> None:
        """Resources are known by their place, because their tags change as they pass in and out of the fog."""
        fields = self.memory.mineral_fields = {base: [] for base in self.terrain.bases}
        geysers = self.memory.geysers = {base: [] for base in self.terrain.bases}
        last, self._resources = self._resources, {}
        for proto in neutral:
            tag, is_fogged = proto.tag, proto.display_type == SNAPSHOT
            if not (is_fogged and (known := last.get(tag)) and known[2]):  # In the fog nothing changes.
                unit = Unit(proto, self._catalogue.kinds.get(proto.unit_type, UNKNOWN), loop)
                known = unit, self._base_of.get(unit.pos), is_fogged
            self._resources[tag] = unit, base, _ = known
            if base is not None:
                if "minerals" in unit.kind.type.traits:
                    fields[base].append(unit)
                elif "geyser" in unit.kind.type.traits:
                    geysers[base].append(unit)

    def _survey_fog(self, view: View) -> None:
        memory = self.memory
        np.copyto(
            memory.seen_loops, view.loop, where=read_grid(view.observation.raw_data.map_state.visibility) == IN_SIGHT
        )
        recent = view.loop - FORGET_LOOPS
        memory.enemy_units = {tag: unit for tag, unit in memory.enemy_units.items() if unit.seen_loop > recent}
        if len(self._starts) > 1:
            settled = [start for start in self._starts if within(view.enemy_structures, start.pos, 25)]
            unseen = [start for start in self._starts if not view.has_seen(start.pos)]
            memory.enemy_start = (settled or unseen or [memory.enemy_start])[0]


def _race_of(player: sc2api_pb2.PlayerInfo | None) -> Race | None:
    return RACES.get(player.race_actual or player.race_requested) if player else None

"""One player's view of the game at one step: all that the layers may know."""

import copy
from collections import Counter
from dataclasses import dataclass
from itertools import chain
from math import inf
from typing import Any

from s2clientprotocol import raw_pb2, sc2api_pb2

from ..formats.capture import read_grid
from ..gamedata.clock import LOOPS_PER_SECOND, build_order_seconds
from ..gamedata.units import Race
from ..gamedata.upgrades import UPGRADE_EFFECTS, Stat
from .cached import cached_property
from .fight import FightEstimate
from .fight_model import LearnedFights
from .geometry import Mask, Point, cell, clusters, near_any
from .kinds import UnitKind
from .memory import Memory
from .prices import Prices
from .races import RaceData
from .roles import Roles
from .settings import LayerSettings
from .terrain import Base, Routes, Terrain
from .threat_grid import ThreatGrid
from .unit import Unit, value

USUAL_STARTING_WORKERS = 12
"""The start that openings and the settings' times are written for."""

MINERALS_PER_WORKER_LOOP = 0.042
VESPENE_PER_WORKER_LOOP = 0.04
MULE_IN_WORKERS = 3.5
RANGE_UPGRADES = [
    (upgrade, name, effect.add)
    for upgrade, effects in UPGRADE_EFFECTS.items()
    for effect in effects
    if effect.stat == Stat.RANGE
    for name in effect.units
]
SMALLEST_MOB = 3
FRESH_LOOPS = 12 * LOOPS_PER_SECOND
DUG_IN_LOOPS = 30 * LOOPS_PER_SECOND
HOME_RADIUS = 12
"""An enemy this close to a structure of ours is an intruder."""


def starting_workers(own: list[Unit]) -> int:
    """From our units in the first observation. A staged game, which has more than a start does, counts as usual."""
    workers = sum(unit.kind.is_worker for unit in own)
    is_start = sum(unit.kind.is_structure or unit.kind.is_army for unit in own) == 1
    return workers if is_start and workers else USUAL_STARTING_WORKERS


@dataclass(eq=False)
class View:
    """One player's view of the game at one step. It is `bot.view`, `squad.view` and `scene.view`."""

    observation: sc2api_pb2.Observation
    """The API's own message, for whatever is not listed here."""
    loop: int
    """The game loop. A second on the game's clock has 22.4."""
    step_loops: int
    """Since the last view."""
    terrain: Terrain
    """The map: its grids, its bases and the walks between them."""
    race: RaceData
    """Our race's file, with the names of its `worker`, `townhall`, `supply` and `gas`."""
    settings: LayerSettings
    """The tuned numbers, under `strategic`, `tactical` and `reactive`."""
    prices: Prices
    """By name, the ways to buy each unit and upgrade, the usual one first: `prices["Marine"][0].minerals`."""
    kinds: dict[int, UnitKind]
    """By the running game's ids."""
    memory: Memory
    """What earlier steps showed, such as where the enemy started."""
    minerals: int
    """In the bank."""
    vespene: int
    """In the bank."""
    supply_used: float
    """With the units in production."""
    supply_cap: float
    """What our finished depots, pylons, overlords and townhalls provide."""
    worker_count: int
    """With those inside gas buildings, which no observation lists."""
    upgrades: set[str]
    """The names of our finished upgrades."""
    own: dict[int, Unit]
    """Our units and structures, by tag. Those inside a transport or a gas building are missing."""
    own_by_name: dict[str, list[Unit]]
    """The same, by the name of their type."""
    enemies: list[Unit]
    """Those in sight, and structures in the fog."""
    dead: set[int]
    """The tags of the units that have died since the last view."""
    roles: Roles
    """Who commands each of our units."""
    odds: FightEstimate
    """`odds(ours, theirs)` is our share of the fighting strength."""
    starting_workers: int = USUAL_STARTING_WORKERS
    """How many workers the game began with, which depends on the patch."""
    fights: LearnedFights | None = None
    """The fight model, unless the models are off or the bot has a `fight_estimate` of its own."""
    bot: Any = None
    """The `CarlBot`, if the game is played through python-sc2."""

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"bot": None}

    def __deepcopy__(self, memo: dict[int, Any]) -> "View":
        """Only the memory and the roles change after a view is made."""
        twin = memo[id(self)] = copy.copy(self)
        twin.memory, twin.roles = copy.deepcopy(self.memory, memo), copy.deepcopy(self.roles, memo)
        return twin

    @property
    def to_enemy(self) -> Routes:
        """The walks to the enemy's start."""
        return self.terrain.to_enemy_starts[self.memory.enemy_start]

    def advance(self, place: Point) -> float:
        """How far across the map a place lies: 0 at our start, and 1 at the enemy's."""
        from_home, to_enemy = abs(place - self.terrain.home.pos), abs(place - self.memory.enemy_start.pos)
        return from_home / max(1, from_home + to_enemy)

    @property
    def seconds(self) -> float:
        """The time on the game's clock."""
        return self.loop / LOOPS_PER_SECOND

    @property
    def start_delay_seconds(self) -> float:
        """How much later than from twelve workers the middle game comes. Negative with more than twelve."""
        missing = USUAL_STARTING_WORKERS - self.starting_workers
        loops = missing * self.prices[self.race.worker][0].loops
        return self.settings.strategic.start_delay_share * loops / LOOPS_PER_SECOND

    @property
    def build_seconds(self) -> float:
        """The time on the clock of a game that began with twelve workers, by which build orders are told."""
        return self.build_seconds_ago(0)

    def build_seconds_ago(self, seconds: float) -> float:
        """What `build_seconds` was so long ago."""
        return build_order_seconds(self.seconds - seconds, self.start_delay_seconds)

    def kind(self, name: str) -> UnitKind:
        """A type, with the running game's price, supply and build time."""
        return self.prices.kinds[name]

    def named(self, *names: str) -> list[Unit]:
        """Our units of exactly these types."""
        units: list[Unit] = []
        for name in names:
            units += self.own_by_name.get(name, ())
        return units

    @cached_property
    def workers(self) -> list[Unit]:
        """Our SCVs, probes or drones, without those inside a gas building or a transport."""
        return self.named(self.race.worker)

    @cached_property
    def army(self) -> list[Unit]:
        """Our finished fighters and their support, without workers, queens, overlords and passengers."""
        groups = [group for group in self.own_by_name.values() if group[0].kind.is_army]
        if self.race.race != Race.PROTOSS:  # Only a unit that is warping in is unfinished.
            return list(chain.from_iterable(groups))
        return [unit for group in groups for unit in group if unit.proto.build_progress >= 1]

    @cached_property
    def army_value(self) -> float:
        """What `army` cost, as minerals + 1.25 gas."""
        return value(self.army)

    @cached_property
    def structures(self) -> list[Unit]:
        """Without creep tumours."""
        groups = self.own_by_name.values()
        return list(chain.from_iterable([one for one in groups if one[0].kind.is_structure and one[0].kind.value]))

    @cached_property
    def townhalls(self) -> list[Unit]:
        """Ours, finished or not, without those that are flying."""
        return [unit for unit in self.structures if unit.kind.is_townhall and not unit.kind.is_flying]

    @cached_property
    def gas_buildings(self) -> list[Unit]:
        """Those with gas left, finished or not."""
        buildings = self.named(self.race.gas, f"{self.race.gas}Rich")
        return [building for building in buildings if building.proto.vespene_contents or not building.is_ready]

    @cached_property
    def defenders(self) -> list[Unit]:
        """What fights for us outside the squads: queens and armed structures. An empty bunker does not."""
        armed = [unit for unit in self.structures if unit.kind.is_armed and unit.is_working]
        return [unit for unit in armed if unit.kind.name != "Bunker" or unit.proto.passengers] + self.named("Queen")

    @cached_property
    def bases(self) -> dict[Base, Unit]:
        """Our bases and their townhalls, finished or not, nearest to home first."""
        return self.terrain.bases_near(self.townhalls, 3)

    @cached_property
    def counts(self) -> Counter[str]:
        """How many of each unit and upgrade we have or are making. A lair also counts as a hatchery."""
        counts, made = dict.fromkeys(self.upgrades, 1), self.prices.made_by_ability_id
        for group in self.own_by_name.values():
            kind = group[0].kind
            for name in kind.counts_as:
                counts[name] = counts.get(name, 0) + len(group)
            for unit in group if kind.is_producer else ():
                for order in unit.proto.orders:
                    if recipe := made.get(order.ability_id):
                        counts[recipe.product] = counts.get(recipe.product, 0) + recipe.count
        counts[self.race.worker] = counts.get(self.race.worker, 0) + max(0, self.worker_count - len(self.workers))
        return Counter(counts)

    @cached_property
    def tech(self) -> set[str]:
        """The requirements that we meet: finished structures and upgrades."""
        tech = set(self.upgrades)
        for group in self.own_by_name.values():
            kind = group[0].kind
            if kind.is_structure and kind.value and (group[0].is_ready or any(unit.is_ready for unit in group)):
                tech.update(kind.counts_as)
        return tech

    @cached_property
    def vespene_per_loop(self) -> float:
        """Our gas income, estimated from the workers on gas."""
        return VESPENE_PER_WORKER_LOOP * sum(building.proto.assigned_harvesters for building in self.gas_buildings)

    @cached_property
    def minerals_per_loop(self) -> float:
        """Our mineral income, estimated from the workers, the MULEs and the places to mine."""
        miners = 0.92 * self.worker_count - self.vespene_per_loop / VESPENE_PER_WORKER_LOOP
        places = sum(townhall.proto.ideal_harvesters for townhall in self.townhalls)
        return MINERALS_PER_WORKER_LOOP * (
            max(0, min(miners, places * 1.2)) + MULE_IN_WORKERS * len(self.named("MULE"))
        )

    @cached_property
    def creep(self) -> Mask:
        """Whether each cell has creep, indexed [y, x]."""
        return read_grid(self.observation.raw_data.map_state.creep).astype(bool)

    @cached_property
    def power(self) -> list[tuple[Point, float]]:
        """The centre and radius of each power field."""
        sources = self.observation.raw_data.player.power_sources
        return [(complex(source.pos.x, source.pos.y), source.radius) for source in sources]

    @cached_property
    def range_bonuses(self) -> dict[str, float]:
        """What our upgrades add to each unit's range."""
        return {name: add for upgrade, name, add in RANGE_UPGRADES if upgrade in self.upgrades}

    @cached_property
    def enemy_structures(self) -> list[Unit]:
        """Without creep tumours, which need not be destroyed to win."""
        return [unit for unit in self.enemies if unit.kind.is_structure and unit.kind.value]

    @cached_property
    def enemy_fighters(self) -> list[Unit]:
        """The enemies that are worth a unit's notice: not unarmed structures, larvae or changelings."""
        return [one for one in self.enemies if one.kind.is_target and (one.kind.is_armed or not one.kind.is_structure)]

    @cached_property
    def is_quiet(self) -> bool:
        """Whether no base is attacked, no enemy spell is in sight, and no armed enemy is near a unit on a mission."""
        if (effects := self.observation.raw_data.effects) and any(one.alliance != raw_pb2.Self for one in effects):
            return False
        if not self.enemy_fighters or not self.dangers:
            return True
        army = [unit for unit in self.army if unit.tag not in self.roles.busy]
        return not near_any(self.dangers, army, self.settings.reactive.micro.quiet_radius) and not self.is_attacked

    @property
    def is_calm(self) -> bool:
        """Whether speed mining is over, no armed enemy is in sight, and no tower is near the army."""
        settings = self.settings.reactive
        if self.worker_count <= settings.mining.most_speed_miners:
            return False
        dangers = self.dangers if self.enemy_fighters else []
        are_towers = all(unit.kind.is_structure for unit in dangers)
        return are_towers and not (dangers and near_any(dangers, self.army, settings.micro.tower_radius))

    def is_due(self, last_loop: float, every_loops: float, quiet_loops: float) -> bool:
        """Whether it is time again for something that is done less often while all is quiet."""
        waited = self.loop - last_loop
        return waited >= every_loops and (waited >= quiet_loops or not self.is_quiet)

    @cached_property
    def enemy_townhalls(self) -> list[Unit]:
        """Those in sight or in the fog."""
        return [unit for unit in self.enemy_structures if unit.kind.is_townhall]

    @cached_property
    def enemy_bases(self) -> list[Base]:
        """Those with a townhall that we know of, and the enemy's start until we have seen it."""
        bases = list(self.terrain.bases_near(self.enemy_townhalls, 6))
        start = self.memory.enemy_start
        return bases if start in bases or self.has_seen(start.pos) else [*bases, start]

    @cached_property
    def enemy_army(self) -> list[Unit]:
        """Every fighter that we know of, where it was last seen."""
        return [unit for unit in self.memory.enemy_units.values() if unit.kind.is_army or unit.kind.name == "Queen"]

    @cached_property
    def enemy_army_value(self) -> float:
        """What `enemy_army` cost, as minerals + 1.25 gas."""
        return value(self.enemy_army)

    @cached_property
    def enemy_defences(self) -> list[Unit]:
        """The enemy's armed structures that work, or that should be finished by now in the fog."""
        towers, due = [unit for unit in self.enemy_structures if unit.kind.is_armed], self.memory.tower_loops
        return [one for one in towers if one.is_working or (due.get(one.pos, inf) <= self.loop and not one.is_visible)]

    @cached_property
    def dangers(self) -> list[Unit]:
        """The armed enemies in sight, and the enemy's defences. Workers count only as a mob at our structures."""
        moving = [unit for unit in self.enemies if unit.kind.is_armed and not unit.kind.is_structure]
        return [unit for unit in moving if not unit.kind.is_worker] + self.enemy_defences + self.worker_mob

    @cached_property
    def worker_mob(self) -> list[Unit]:
        """The enemy's workers at our structures, if there are three or more."""
        workers = [unit for unit in self.enemies if unit.kind.is_worker]
        if len(workers) >= SMALLEST_MOB:
            workers = [unit for unit in self.intruders if unit.kind.is_worker]
        return workers if len(workers) >= SMALLEST_MOB else []

    @cached_property
    def fresh_fighters(self) -> list[Unit]:
        """The enemy's defences, and those of its army that were seen so lately that they will not have gone far."""
        fresh, dug_in = self.loop - FRESH_LOOPS, self.loop - DUG_IN_LOOPS
        fighters = [unit for unit in self.enemy_army if unit.seen_loop > (fresh if unit.kind.speed else dug_in)]
        return fighters + self.enemy_defences

    @cached_property
    def ground_threat(self) -> ThreatGrid:
        """Where `fresh_fighters` can hit a walker."""
        return ThreatGrid(self.terrain, self.fresh_fighters)

    @cached_property
    def air_threat(self) -> ThreatGrid:
        """Where `fresh_fighters` can hit a flyer."""
        return ThreatGrid(self.terrain, self.fresh_fighters, flying=True)

    @cached_property
    def intruders(self) -> list[Unit]:
        """The enemies within 12 cells of a structure of ours."""
        targets = [unit for unit in self.enemies if unit.kind.is_target]
        return near_any(targets, self.structures, HOME_RADIUS) if targets else []

    @cached_property
    def raids(self) -> list[list[Unit]]:
        """The intruders that we can see, in groups."""
        return clusters([unit for unit in self.intruders if not unit.is_hidden], HOME_RADIUS)

    @cached_property
    def is_attacked(self) -> bool:
        """Whether an intruder can do harm, unlike an overlord, a scouting worker or a stolen geyser."""
        return bool(self.intruders) and not set(self.intruders).isdisjoint(self.dangers)

    @cached_property
    def is_hunting(self) -> bool:
        """Whether we know of nothing that walkers can destroy, though the game goes on."""
        can_reach = self.terrain.can_reach
        return self.terrain.reachable_bases.isdisjoint(self.enemy_bases) and all(
            structure.kind.is_flying or not can_reach(structure.pos) for structure in self.enemy_structures
        )

    def passengers(self, transports: list[Unit]) -> list[Unit]:
        """Each at the place of its transport."""
        loaded = (unit for unit in transports if unit.kind.type.cargo_space)
        return [unit.passenger(one, self.kinds) for unit in loaded for one in unit.proto.passengers]

    def has_seen(self, point: Point) -> bool:
        """Whether the point has ever been in our sight."""
        return self.memory.seen_loops.item(cell(point)) >= 0

    def seconds_unseen(self, point: Point) -> float:
        """Since the point was last in sight. For one that never was, since the game began."""
        return (self.loop - self.memory.seen_loops.item(cell(point))) / LOOPS_PER_SECOND

"""One player's view of the game at one step: all that the layers may know."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from s2clientprotocol import sc2api_pb2

from ..formats.capture import read_grid
from ..gamedata.clock import LOOPS_PER_SECOND
from ..gamedata.production import Method
from ..gamedata.units import Race
from ..gamedata.upgrades import UPGRADE_EFFECTS, Stat
from .fight import FightEstimate
from .geometry import Mask, Point, cell, clusters, near_any, within
from .kinds import Kind
from .prices import PURCHASES_BY_ABILITY_ID, Prices
from .races import RaceData
from .roles import Roles
from .terrain import Base, Terrain
from .unit import Unit

MINERALS_PER_WORKER_LOOP = 0.042
VESPENE_PER_WORKER_LOOP = 0.04
MULE_IN_WORKERS = 3.5
SMALLEST_MOB = 3
FRESH_LOOPS = 12 * LOOPS_PER_SECOND
DUG_IN_LOOPS = 30 * LOOPS_PER_SECOND
HOME_RADIUS = 12
"""An enemy this close to a structure of ours is an intruder."""


@dataclass
class Memory:
    """What earlier steps showed."""

    seen_loops: NDArray[np.int32]
    """When each cell was last in sight, or -1."""
    enemy_start: Base
    """Known, or else the nearest start that we have not ruled out."""
    enemy_race: Race | None = None
    enemy_cheats: bool = False
    """Whether the game says that the enemy is the computer at a level with extra income."""
    enemy_units: dict[int, Unit] = field(default_factory=dict)
    """Enemies that move, as last seen, but for those seen to die."""
    enemy_kinds: set[str] = field(default_factory=set)
    tower_loops: dict[Point, float] = field(default_factory=dict)
    """When each enemy tower that was seen going up will be finished. In the fog it shows no further progress."""
    mineral_fields: dict[Base, list[Unit]] = field(default_factory=dict)
    geysers: dict[Base, list[Unit]] = field(default_factory=dict)
    killed_value: float = 0.0
    killed_army_value: float = 0.0
    killed_workers: int = 0
    lost_value: float = 0.0


@dataclass(eq=False)
class View:
    observation: sc2api_pb2.Observation
    loop: int
    step_loops: int
    """Since the last view."""
    terrain: Terrain
    race: RaceData
    prices: Prices
    kinds: dict[int, Kind]
    """By the running game's ids."""
    memory: Memory
    minerals: int
    vespene: int
    supply_used: float
    supply_cap: float
    worker_count: int
    """With those inside gas buildings, which no observation lists."""
    upgrades: set[str]
    own: dict[int, Unit]
    own_by_name: dict[str, list[Unit]]
    enemies: list[Unit]
    """Those in sight, and structures in the fog."""
    dead: set[int]
    roles: Roles
    odds: FightEstimate
    """`odds(ours, theirs)` is our share of the fighting strength."""
    bot: Any = None
    """The `CarlBot`, if the game is played through python-sc2."""

    @property
    def seconds(self) -> float:
        return self.loop / LOOPS_PER_SECOND

    def named(self, *names: str) -> list[Unit]:
        """Our units of exactly these types."""
        return [unit for name in names for unit in self.own_by_name.get(name, ())]

    @cached_property
    def workers(self) -> list[Unit]:
        return self.named(self.race.worker)

    @cached_property
    def army(self) -> list[Unit]:
        return [unit for group in self.own_by_name.values() if group[0].kind.is_army for unit in group if unit.is_ready]

    @cached_property
    def structures(self) -> list[Unit]:
        """Without creep tumours."""
        groups = self.own_by_name.values()
        return [unit for group in groups if group[0].kind.is_structure and group[0].kind.value for unit in group]

    @cached_property
    def townhalls(self) -> list[Unit]:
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
        return {base: found[0] for base in self.terrain.bases if (found := within(self.townhalls, base.pos, 3))}

    @cached_property
    def counts(self) -> Counter[str]:
        """How many of each unit and upgrade we have or are making. A lair also counts as a hatchery."""
        counts = Counter(self.upgrades)
        for group in self.own_by_name.values():
            kind = group[0].kind
            for name in kind.counts_as:
                counts[name] += len(group)
            if kind.is_structure or "cocoon" in kind.type.traits:
                for order in (order for unit in group for order in unit.orders):
                    recipe = PURCHASES_BY_ABILITY_ID.get(order.ability_id)
                    if recipe and recipe.method not in (Method.BUILD, Method.ADDON):
                        counts[recipe.product] += recipe.count
        counts[self.race.worker] += max(0, self.worker_count - len(self.workers))
        return counts

    @cached_property
    def tech(self) -> set[str]:
        """The requirements that we meet: finished structures and upgrades."""
        return self.upgrades | {name for unit in self.structures if unit.is_ready for name in unit.kind.counts_as}

    @cached_property
    def vespene_per_loop(self) -> float:
        return VESPENE_PER_WORKER_LOOP * sum(building.proto.assigned_harvesters for building in self.gas_buildings)

    @cached_property
    def minerals_per_loop(self) -> float:
        miners = 0.92 * self.worker_count - self.vespene_per_loop / VESPENE_PER_WORKER_LOOP
        places = sum(townhall.proto.ideal_harvesters for townhall in self.townhalls)
        return MINERALS_PER_WORKER_LOOP * (
            max(0, min(miners, places * 1.2)) + MULE_IN_WORKERS * len(self.named("MULE"))
        )

    @cached_property
    def creep(self) -> Mask:
        return read_grid(self.observation.raw_data.map_state.creep).astype(bool)

    @cached_property
    def power(self) -> list[tuple[Point, float]]:
        """The centre and radius of each power field."""
        sources = self.observation.raw_data.player.power_sources
        return [(complex(source.pos.x, source.pos.y), source.radius) for source in sources]

    @cached_property
    def range_bonuses(self) -> dict[str, float]:
        """What our upgrades add to each unit's range."""
        effects = [effect for upgrade in self.upgrades for effect in UPGRADE_EFFECTS.get(upgrade, ())]
        return {name: effect.add for effect in effects if effect.stat == Stat.RANGE for name in effect.units}

    @cached_property
    def enemy_structures(self) -> list[Unit]:
        """Without creep tumours, which need not be destroyed to win."""
        return [unit for unit in self.enemies if unit.kind.is_structure and unit.kind.value]

    @cached_property
    def enemy_bases(self) -> list[Base]:
        """Those with a townhall that we know of, and the enemy's start until we have seen it."""
        townhalls = [unit for unit in self.enemy_structures if unit.kind.is_townhall]
        bases = near_any(list(self.terrain.bases), townhalls, 6)
        start = self.memory.enemy_start
        return bases if start in bases or self.has_seen(start.pos) else [*bases, start]

    @cached_property
    def enemy_army(self) -> list[Unit]:
        """Every fighter that we know of, where it was last seen."""
        return [unit for unit in self.memory.enemy_units.values() if unit.kind.is_army or unit.kind.name == "Queen"]

    @cached_property
    def enemy_defences(self) -> list[Unit]:
        finished = {place for place, loop in self.memory.tower_loops.items() if loop <= self.loop}
        towers = [unit for unit in self.enemy_structures if unit.kind.is_armed]
        return [unit for unit in towers if unit.is_working or (unit.pos in finished and not unit.is_visible)]

    @cached_property
    def dangers(self) -> list[Unit]:
        """The armed enemies in sight, and the enemy's defences. Workers count only as a mob at our structures."""
        moving = [unit for unit in self.enemies if unit.kind.is_armed and not unit.kind.is_structure]
        return [unit for unit in moving if not unit.kind.is_worker] + self.enemy_defences + self.worker_mob

    @cached_property
    def worker_mob(self) -> list[Unit]:
        workers = [unit for unit in self.intruders if unit.kind.is_worker]
        return workers if len(workers) >= SMALLEST_MOB else []

    @cached_property
    def fresh_fighters(self) -> list[Unit]:
        """The enemy's defences, and those of its army that were seen so lately that they will not have gone far."""
        fresh, dug_in = self.loop - FRESH_LOOPS, self.loop - DUG_IN_LOOPS
        fighters = [unit for unit in self.enemy_army if unit.seen_loop > (fresh if unit.kind.speed else dug_in)]
        return fighters + self.enemy_defences

    @cached_property
    def intruders(self) -> list[Unit]:
        return near_any([unit for unit in self.enemies if unit.kind.is_target], self.structures, HOME_RADIUS)

    @cached_property
    def raids(self) -> list[list[Unit]]:
        """The intruders that we can see, in groups."""
        return clusters([unit for unit in self.intruders if not unit.is_hidden], HOME_RADIUS)

    @cached_property
    def is_attacked(self) -> bool:
        """Whether an intruder can do harm, unlike an overlord, a scouting worker or a stolen geyser."""
        return not set(self.intruders).isdisjoint(self.dangers)

    @cached_property
    def is_hunting(self) -> bool:
        """Whether we know of nothing that walkers can destroy, though the game goes on."""
        can_reach = self.terrain.can_reach
        return not any(can_reach(base.pos) for base in self.enemy_bases) and all(
            structure.kind.is_flying or not can_reach(structure.pos) for structure in self.enemy_structures
        )

    def passengers(self, transports: list[Unit]) -> list[Unit]:
        """Each at the place of its transport."""
        loaded = (unit for unit in transports if unit.kind.type.cargo_space)
        return [unit.passenger(one, self.kinds) for unit in loaded for one in unit.proto.passengers]

    def has_seen(self, point: Point) -> bool:
        return self.memory.seen_loops[cell(point)] >= 0

    def seconds_unseen(self, point: Point) -> float:
        return (self.loop - int(self.memory.seen_loops[cell(point)])) / LOOPS_PER_SECOND

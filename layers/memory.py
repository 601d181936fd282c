"""What earlier steps showed."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ..gamedata.units import Race
from .geometry import Point
from .terrain import Base
from .unit import Unit


@dataclass
class Memory:
    """What earlier steps showed."""

    seen_loops: NDArray[np.int32]
    """When each cell was last in sight, or -1."""
    enemy_start: Base
    """Known, or else the nearest start that we have not ruled out."""
    enemy_race: Race | None = None
    """None against Random, until a unit has been seen."""
    enemy_cheats: bool = False
    """Whether the game says that the enemy is the computer at a level with extra income."""
    enemy_units: dict[int, Unit] = field(default_factory=dict)
    """Enemies that move, as last seen, but for those seen to die."""
    unseen: dict[int, Unit] = field(default_factory=dict)
    """Enemies that burrowed, or fired from the fog, and are taken to be there still."""
    enemy_kinds: set[str] = field(default_factory=set)
    """The names of the enemy's types that we have seen, and of those that they count as."""
    enemy_research: dict[str, float] = field(default_factory=dict)
    """The probability of each that matters in a fight, by the win network."""
    tower_loops: dict[Point, float] = field(default_factory=dict)
    """When each enemy tower that was seen going up will be finished. In the fog it shows no further progress."""
    mineral_fields: dict[Base, list[Unit]] = field(default_factory=dict)
    """Those that are left at each base."""
    geysers: dict[Base, list[Unit]] = field(default_factory=dict)
    """Those of each base."""
    suspect_sites: dict[Point, Point] = field(default_factory=dict)
    """For each place of a townhall that something unseen may deny, where to look for that."""
    opened_sites: set[Point] = field(default_factory=set)
    """The places of townhalls from which rocks have gone."""
    killed_value: float = 0.0
    """Of all that we have destroyed, as minerals + 1.25 gas."""
    killed_army_value: float = 0.0
    killed_workers: int = 0
    lost_value: float = 0.0
    """The same for what we have lost."""
    economy_traded_value: float = 0.0
    """Of the workers and townhalls among those: destroyed less lost."""

    @property
    def traded_value(self) -> float:
        """Value destroyed less value lost."""
        return self.killed_value - self.lost_value

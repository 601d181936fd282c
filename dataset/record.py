"""The one-player record: what one player knew of a game. Tracker events and API observations both reduce to it."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from ..gamedata.units import Race

MOST_LOOPS = 2**22
"""Two days. A file that claims more is damaged."""
STAT_LOOPS = 160
"""How often a replay reports the economy."""
FIGHT_LOOPS = 240
"""How often a replay reports the units that dealt or took damage."""
CONTACT_RANGE = 9
"""An enemy this close to one of the player's units is in its sight."""

SIGHTING_LOOPS = 480
"""An enemy that stays in sight is noted this often."""
SITES = 4
"""The enemy's start, and the three bases nearest to it."""

PARSER_VERSION = 4
"""Raise it when a file would give another record. A dataset then parses its files again."""

USES = ("army", "economy", "technology")
STATS = (
    *("minerals", "vespene", "minerals_rate", "vespene_rate", "workers", "supply_used", "supply_cap"),
    *(
        f"{state}_{resource}_{use}"
        for state in ("used", "lost", "killed")
        for resource in ("minerals", "vespene")
        for use in USES
    ),
)
"""The columns of `PlayerRecord.stats`. "Used" is what is finished or being made, and still alive."""


class Kind(IntEnum):
    """What happened to a thing."""

    APPEARED = 0
    """One of the player's own is finished."""
    GONE = 1
    """It became something else, or its time ran out."""
    LOST = 2
    PLACED = 3
    """A construction or a warp-in is on the map."""
    UNPLACED = 4
    """That is finished, cancelled or destroyed."""
    STARTED = 5
    """The player began to make it. A replay gives this only by dating a birth back, so it tells of the future."""
    ENDED = 6
    """What was started is no longer being made."""
    KILLED = 7
    """One of the enemy's."""
    MET = 8
    """One of the enemy's has fought the player's units, or is a structure that stood next to such a fight."""
    FORGOTTEN = 9
    """One that was met is known to be dead, or to have become something else."""
    OWN_FIGHTING = 10
    ENEMY_FIGHTING = 11
    SEEN = 12
    """One of the enemy's came into sight. Only observations tell this, and the next three."""
    UNSEEN = 13
    ORDERED = 14
    """The player gave the command to make it."""
    NUKE_ALERT = 15
    NYDUS_ALERT = 16
    HAS_SIGHT = 17
    """The record tells of scouting, in the events below. A replay's does not, unless a mask is laid over it."""
    SPOTTED = 18
    """One of the enemy's was seen for the first time as this thing."""
    UNSPOTTED = 19
    """One that was spotted is known to be dead, or to have become something else."""
    SIGHTED = 20
    """One of the enemy's units is in sight."""
    LOOKED = 21
    """One of the SITES is in sight. `thing` is its rank."""
    ENEMY_CHEATS = 22
    """The game says that the enemy is the computer at a level with extra income."""


EVENT = np.dtype([("loop", np.int32), ("kind", np.uint8), ("thing", np.uint8), ("x", np.uint8), ("y", np.uint8)])
"""`thing` is a place in `catalog.THINGS`. A structure keeps the cell where it was built, even when it flies."""


@dataclass(frozen=True)
class PlayerRecord:
    """It holds no result, rating or hidden state of the opponent, so nothing computed from it can."""

    race: Race
    enemy_race: Race
    """NEUTRAL while a live game has not yet shown a random opponent's race."""
    enemy_race_loop: int
    """When the player learned it."""
    home: tuple[int, int]
    loops: int
    observed: bool
    """It comes from API observations, so it has true sight and commands, and no start is dated back."""
    stat_loops: NDArray[np.int32]
    stats: NDArray[np.int32]
    events: NDArray[np.void]
    """Rows of EVENT, in order of time."""
    unknown: tuple[str, ...] = ()
    """The player's units and research that CARL has no name for, and that the events therefore lack."""

    @property
    def has_sight(self) -> bool:
        return Kind.HAS_SIGHT.value in self.events["kind"]

    def of_kind(self, kind: Kind) -> NDArray[np.void]:
        return self.events[self.events["kind"] == kind.value]

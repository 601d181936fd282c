"""The names and scales of the global features, and the sets of them that each task may use."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..common.immutable import Immutable
from ..gamedata.supply import MOST_SUPPLY
from ..gamedata.units import Race
from .catalog import OF_RACE, RACES, Thing, Verb
from .record import SITES, STATS

FEATURE_VERSION = 1
"""Raised whenever a column's name, scale or meaning changes, but not for a new column. Weights and exports carry it."""

WINDOWS = (480, 1440)
"""The spans, in loops, over which recent change is measured: about 20 seconds and a minute."""
RECENT_START_LOOPS = 672
MOST_WAIT_LOOPS = 4480
MOST_DUE_LOOPS = 448
MOST_UNSEEN_LOOPS = 6720
TRENDS = {"workers": 40, "income": 2500, "supply_used": 100, "used_army": 10_000, "used_economy": 4000}
TRENDS |= {"lost_army": 15_000, "lost_economy": 5000, "killed_army": 15_000, "killed_economy": 5000}
FIGHTS = ("lost_at_home", "lost_away", "killed_at_home", "killed_away", "own_fighting", "enemy_fighting")
MOMENTS = ("larva", "loss", "kill", "chore")
"""What sets the rhythm of a player's production. A chore is a creep tumour or a MULE."""
_SPARE = [f"spare_{name}" for name in ("gas_buildings", "queens", "detectors")]
_IDLE = [f"idle_{name}" for name in ("bases", "barracks", "factories", "starports", "laboratories", "upgraders")]

BlockKey = tuple[str, Race]


@dataclass(frozen=True, slots=True)
class Column:
    """A figure goes into [0, 1] as the root of its share of `cap`. A signed one is then centred on 0.5."""

    name: str
    cap: float
    signed: bool = False
    backdated: bool = False
    """It rests on starts, which a replay shows only for what was finished later. No win model may use it."""
    place: int = 0
    """In a block that has a column for some of a race's things: the thing's place among all of that race."""


def _stat_cap(name: str) -> int:
    if name.startswith("supply"):
        return MOST_SUPPLY
    return {"workers": 120, "used": 20_000, "lost": 60_000, "killed": 60_000}.get(name.split("_")[0], 10_000)


def _most(thing: Thing) -> float:
    return 1 if thing.is_research else 30 if thing.is_structure and thing.verb else 120 / max(thing.supply, 1)


def _each(
    prefix: str, wanted: Callable[[Thing], object], cap: Callable[[Thing], float], *, backdated: bool = False
) -> dict[BlockKey, tuple[Column, ...]]:
    return {
        (prefix, race): tuple(
            Column(f"{prefix}_{thing.name}", cap(thing), backdated=backdated, place=place)
            for place, thing in enumerate(things)
            if wanted(thing)
        )
        for race, things in OF_RACE.items()
    }


def _mortal(thing: Thing) -> bool:
    return not (thing.is_research or thing.is_brood or thing.name == "MULE")


def _repeatable(thing: Thing) -> bool:
    return bool(thing.verb) and not thing.is_research


ANY = Race.NEUTRAL
ENEMY_BLOCKS = ("killed", "met", "seen", "known")
BLOCKS: dict[BlockKey, tuple[Column, ...]] = {
    ("frame", ANY): (Column("loop", 60_000),),
    ("races", ANY): tuple(Column(f"{side}_{race.name.lower()}", 1) for side in ("is", "against") for race in RACES),
    ("resources", ANY): (
        *(Column(name, _stat_cap(name)) for name in STATS),
        Column("collected_minerals", 100_000),
        Column("collected_vespene", 40_000),
    ),
    ("alerts", ANY): (Column("alert_nuke", 1), Column("alert_nydus", 1)),
    **_each("upgrade", lambda thing: thing.is_research, _most),
    **_each("research", lambda thing: thing.is_research, _most, backdated=True),
    **_each("own", lambda thing: not thing.is_research, _most),
    **_each("placed", lambda thing: thing.is_placed, lambda _: 16),
    **_each("seen", _mortal, _most),
    ("trends", ANY): (
        Column("supply_left", 100, signed=True),
        Column("trade_balance", 30_000, signed=True),
        *(Column(f"{name}_change_{loops}", cap, signed=True) for loops in WINDOWS for name, cap in TRENDS.items()),
    ),
    ("values", ANY): (Column("own_army_value", 20_000), Column("met_army_value", 20_000)),
    ("holdings", ANY): (
        *(Column(f"{group}_bases", 12) for group in ("own", "placed", "lost", "killed")),
        *(Column(f"{group}_workers", 200) for group in ("lost", "killed")),
        Column("upgrades", 30),
    ),
    ("fights", ANY): tuple(Column(f"{name}_{loops}", 30_000) for loops in WINDOWS for name in FIGHTS),
    **_each("lost", _mortal, lambda thing: 4 * _most(thing)),
    **_each("killed", _mortal, lambda thing: 4 * _most(thing)),
    **_each("met", _mortal, _most),
    **_each("known", _mortal, _most),
    ("scouting", ANY): (
        *(Column(f"known_{name}_value", 20_000) for name in ("army", "air", "structure")),
        Column("known_workers", 120),
        Column("known_bases", 12),
        Column("sighted_army_value", 20_000),
        Column("sighted_workers", 120),
        *(Column(f"loops_since_site_{rank + 1}", MOST_UNSEEN_LOOPS) for rank in range(SITES)),
        Column("loops_since_army", MOST_UNSEEN_LOOPS),
        Column("has_sight", 1),
        Column("enemy_cheats", 1),
    ),
    ("budget", ANY): (
        Column("minerals_now", 2000, signed=True, backdated=True),
        Column("vespene_now", 2000, signed=True, backdated=True),
        Column("supply_left_now", 100, signed=True, backdated=True),
        Column("loops_since_start", 960, backdated=True),
    ),
    ("outlook", ANY): (
        Column("workers_soon", 120, backdated=True),
        Column("spare_workers", 60, signed=True, backdated=True),
        *(Column(name, 12, signed=True, backdated=True) for name in _SPARE + _IDLE),
        Column("supply_used_now", MOST_SUPPLY, backdated=True),
        *(Column(f"supply_room_{when}", 100, signed=True, backdated=True) for when in ("now", "soon")),
        *(Column(f"supply_free_{when}", 100, signed=True, backdated=True) for when in ("now", "soon")),
    ),
    ("rhythm", ANY): (
        *(Column(f"loops_since_{moment}", 960) for moment in MOMENTS),
        *(Column(f"{moment}_burst", 30) for moment in MOMENTS),
    ),
    **_each("queue", _repeatable, lambda _: 24, backdated=True),
    **_each("recent", _repeatable, lambda _: 40, backdated=True),
    **_each("waited", _repeatable, lambda _: MOST_WAIT_LOOPS, backdated=True),
    **_each("last", lambda thing: thing.verb, lambda _: 1, backdated=True),
    **_each("due", lambda thing: thing.verb, lambda _: MOST_DUE_LOOPS, backdated=True),
    **_each("done", lambda thing: thing.verb, lambda _: MOST_DUE_LOOPS, backdated=True),
}
"""Columns that are computed together. A block with a race is zero unless the player, or the enemy, is of that race."""
COLUMNS = {column.name: column for block in BLOCKS.values() for column in block}


def possible_blocks(race: Race, enemy_race: Race) -> dict[BlockKey, tuple[Column, ...]]:
    """Those that are not always zero for a player of `race` against `enemy_race`."""
    return {
        (name, owner): block
        for (name, owner), block in BLOCKS.items()
        if owner in (ANY, enemy_race if name in ENEMY_BLOCKS else race)
    }


class Columns(Immutable):
    """An ordered choice of columns. Make one once and keep it: `features` caches its indexes by it."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = tuple(names)
        self.caps = np.array([COLUMNS[name].cap for name in self.names], np.float32)
        self.signed = np.array([COLUMNS[name].signed for name in self.names], bool)

    def __len__(self) -> int:
        return len(self.names)

    def scaled(self, figures: NDArray[np.float32]) -> NDArray[np.float32]:
        """Figures in their own units to features in [0, 1]."""
        roots = np.sqrt(np.minimum(np.abs(figures) / self.caps, 1))
        return np.where(self.signed, 0.5 + 0.5 * np.copysign(roots, figures), roots)

    def of_matchup(self, race: Race, enemy_race: Race) -> "Columns":
        """Those of `possible_blocks`: about a third."""
        possible = {column.name for block in possible_blocks(race, enemy_race).values() for column in block}
        return Columns(name for name in self.names if name in possible)


def _of_blocks(prefixes: Sequence[str]) -> list[str]:
    return [column.name for (prefix, _), block in BLOCKS.items() if prefix in prefixes for column in block]


def _causal(names: Iterable[str]) -> Columns:
    return Columns(name for name in names if not COLUMNS[name].backdated)


ALL = Columns(COLUMNS)

PAPER_BUILD = Columns(_of_blocks(["frame", "resources", "alerts", "upgrade", "research", "own", "placed", "seen"]))
"""The paper's seven groups, in its order."""
PAPER_WIN = _causal(PAPER_BUILD.names)

_BOOSTED = [thing.name for thing in OF_RACE[Race.PROTOSS] if thing.verb in (Verb.TRAIN, Verb.RESEARCH)]
"""Chrono boost takes up to a third off these times, so a replay dates their starts too early, and out of order."""
NOT_LIVE = frozenset(
    [
        *_of_blocks(["alerts", "seen", "met"]),
        *(name for name in COLUMNS if name == "met_army_value" or "_fighting_" in name),
        *(f"{block}_{name}" for block in ("due", "done") for name in _BOOSTED),
        *(column.name for block in ("last", "research") for column in BLOCKS[block, Race.PROTOSS]),
    ]
)
"""A live game and its replay disagree on these, so a model that is trained on replays and asked live lacks them."""
SCOUTING = Columns(_of_blocks(["known", "scouting"]))
"""What the player has seen of the enemy, and how long ago. A replay shows only what was met in fights."""
SUPERSEDED = frozenset(["supply_room_now", "supply_room_soon", "idle_laboratories"])
"""Networks of 0.1.0 read them. The first two miss supply drops and morphing overlords, and the third the forge."""
_NOT_FOR_BUILDS = NOT_LIVE.union(SCOUTING.names)
BUILD = Columns(name for name in COLUMNS if name not in _NOT_FOR_BUILDS)
_NOT_FOR_WINS = frozenset(_of_blocks(["seen", "rhythm", "known", "scouting"]))
WIN_IN_REPLAYS = _causal(name for name in COLUMNS if name not in _NOT_FOR_WINS)
"""For a model that is only ever asked about replays."""
WIN = Columns(name for name in WIN_IN_REPLAYS.names if name not in NOT_LIVE)

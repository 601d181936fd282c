"""The tracker route: both players' records from a replay's tracker events."""

import numpy as np
from numpy.typing import NDArray

from ...gamedata.build_times import LADDER_BUILD
from ...gamedata.supply import MOST_SUPPLY
from ...gamedata.units import Race
from ..catalog import BY_UNIT_NAME, BY_UPGRADE_NAME, is_known_unit, is_known_upgrade
from ..record import EVENT, MOST_LOOPS, STAT_LOOPS, STATS, USES, Kind, PlayerRecord
from ..skips import Reason, UnusableError
from .balance import facts_of
from .follow import NONE, NOTE, SPECIAL, UNIT, FollowState, follow
from .scan import LOOP
from .tracker import STAT_NAMES, Table, Tracker

MOST_UNIT_INDEX = 2**14
"""The API's tags have 14 bits for it."""
_MOST_NOTES_AN_EVENT = 8
_SUPPLY_UNIT = 4096
_TOWNHALLS = {"CommandCenter": Race.TERRAN, "Nexus": Race.PROTOSS, "Hatchery": Race.ZERG}


def _sources(stat: str) -> list[str]:
    """The tracker's figures that add up to one of the record's."""
    if not stat.endswith(USES):
        return ["supply_made" if stat == "supply_cap" else stat]
    state, resource, use = stat.split("_")
    return [f"{resource}_{part}_{use}" for part in (("current", "in_progress") if state == "used" else (state,))]


_STAT_SUMS = np.array([[name in _sources(stat) for stat in STATS] for name in STAT_NAMES], float)
_STAT_SUMS[:, [STATS.index("supply_used"), STATS.index("supply_cap")]] /= _SUPPLY_UNIT


def read_records(
    tracker: Tracker, loops: int, chose_random: tuple[bool, bool] = (False, False), build: int = LADDER_BUILD
) -> list[PlayerRecord]:
    """The records of players 1 and 2, in a game that lasted `loops` and had the balance of `build`."""
    (first, first_home), (second, second_home) = _start(tracker, 1), _start(tracker, 2)
    races, homes = (first, second), (first_home, second_home)
    notes = _notes(tracker, races, build)
    reports, figures = tracker.events["stats"], tracker.stats
    # A player who leaves gets a last report off the beat. The winner's copy of the replay runs on after that, without
    # reports, so a game that is left right on the beat ends before the next one.
    leaving = reports["loop"][(reports["loop"] % STAT_LOOPS != 0) & (reports["loop"] > 1)]
    loops = min(int(leaving.min(initial=loops)), int(reports["loop"].max(initial=0)) + STAT_LOOPS)
    records = []
    for side, player in enumerate((1, 2)):
        events = _events(notes[(notes["player"] == player) & (notes["loop"] <= loops)])
        contact = events["loop"][(events["kind"] == Kind.MET) | (events["kind"] == Kind.KILLED)]
        race_loop = int(contact.min(initial=loops)) if chose_random[1 - side] else 0
        own = np.flatnonzero((reports["player"] == player) & (reports["loop"] <= loops))
        stat_loops, stats = _stats(reports["loop"][own], figures[own])
        facts = races[side], races[1 - side], race_loop, homes[side], loops
        records.append(PlayerRecord(*facts, False, stat_loops, stats, events, unknown_names(tracker, player)))
    return records


def unknown_names(tracker: Tracker, player: int) -> tuple[str, ...]:
    """The player's units and research that the catalogue neither counts nor leaves out on purpose."""

    def named(events: Table, rows: NDArray[np.bool_]) -> set[str]:
        return {tracker.names[name] for name in set(events["name"][rows].tolist())}

    changed, upgraded = tracker.events["type_changed"], tracker.events["upgraded"]
    units, is_own_change = set(), np.zeros(len(changed["name"]), bool)
    might_be_unknown = not all(is_known_unit(tracker.names[name]) for name in set(changed["name"].tolist()))
    for arrived in (tracker.events["born"], tracker.events["started"]):
        is_own = arrived["owner"] == player
        units |= named(arrived, is_own)
        if might_be_unknown:  # A change names no owner, and rocks change too.
            is_own_change |= np.isin(_tags(changed), _tags(arrived)[is_own])
    unknown = {name for name in units | named(changed, is_own_change) if not is_known_unit(name)}
    unknown |= {name for name in named(upgraded, upgraded["player"] == player) if not is_known_upgrade(name)}
    return tuple(sorted(unknown))


def _tags(events: Table) -> NDArray[np.int64]:
    return events["recycle"] * MOST_UNIT_INDEX + events["index"]


def _start(tracker: Tracker, player: int) -> tuple[Race, tuple[int, int]]:
    """The race and the start location, from the town hall: a race's name is in the language of the client."""
    born = tracker.events["born"]
    first = np.flatnonzero((born["loop"] == 0) & (born["owner"] == player)).tolist()
    halls = [at for at in first if tracker.names[born["name"][at]] in _TOWNHALLS]
    if len(halls) != 1:
        raise UnusableError(Reason.ARCADE, f"player {player} does not start with one town hall")
    x, y = np.clip([born["x"][halls[0]], born["y"][halls[0]]], 0, 255).tolist()
    return _TOWNHALLS[tracker.names[born["name"][halls[0]]]], (x, y)


def _notes(tracker: Tracker, races: tuple[Race, Race], build: int) -> NDArray[np.void]:
    slots = 1 + max(int(tracker.events[kind]["index"].max(initial=0)) for kind in ("born", "started"))
    if slots > MOST_UNIT_INDEX or tracker.rows[-1, LOOP] > MOST_LOOPS:
        raise UnusableError(Reason.DAMAGED, "its tracker events number a unit or a loop past the game's limit")
    notes = np.empty(_MOST_NOTES_AN_EVENT * len(tracker.rows) + 2 * len(tracker.items), NOTE)
    world = FollowState(
        facts_of(build),
        SPECIAL,
        np.array((0, *races)),
        np.zeros(slots, UNIT),
        np.zeros(3, np.int64),
        np.zeros(3, np.int64),
        notes,
        np.zeros(1, np.int64),
    )
    try:
        follow(
            world,
            tracker.rows,
            tracker.items,
            np.array([BY_UNIT_NAME.get(name, NONE) for name in tracker.names]),
            np.array([BY_UPGRADE_NAME.get(name, NONE) for name in tracker.names]),
            np.array([name.startswith("Hallucination") for name in tracker.names], np.int64),
        )
    except IndexError as error:
        raise UnusableError(Reason.DAMAGED, "a tracker event names a unit that was never born") from error
    return notes[: world.written[0]]


def _events(notes: NDArray[np.void]) -> NDArray[np.void]:
    order, events = np.argsort(notes["loop"], kind="stable"), np.empty(len(notes), EVENT)
    for field in EVENT.names or ():
        events[field] = notes[field][order]
    return events


def _stats(loops: NDArray[np.int64], figures: NDArray[np.int64]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """The reports on the beat. The first, at loop 1, stands for the start."""
    steady, rows = np.unique(np.where(loops <= 1, 0, loops), return_index=True)
    on_beat = steady % STAT_LOOPS == 0
    if not on_beat[:1].any() or steady[0] != 0:
        raise UnusableError(Reason.DAMAGED, "its tracker events do not report a player's economy from the start")
    stats = np.clip(figures[rows[on_beat]] @ _STAT_SUMS, 0, np.iinfo(np.int32).max).astype(np.int32)
    cap = stats[:, STATS.index("supply_cap")]
    np.minimum(cap, MOST_SUPPLY, out=cap)
    return steady[on_beat].astype(np.int32), stats

"""Follows every unit through a tracker stream, and writes down what each of the two players knew."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...gamedata.units import Race
from ..catalog import LONGEST_BUILD_LOOPS, NUMBER, THINGS, Verb
from ..record import CONTACT_RANGE, Kind
from .compiler import kernel
from .scan import FIRST_FIELD, KIND, LOOP, Ints
from .tracker import EVENT_FIELDS

NONE = -1
MOST_LISTED = 256
"""The game's own limit on the units in one report of fights."""
_FLAGS = ("is_structure", "is_landmark", "is_brood", "uses_drone")
FACTS = np.array(
    [
        (
            thing.race,
            thing.loops,
            thing.loops,
            bool(thing.verb),
            thing.verb is Verb.MORPH,
            *(getattr(thing, flag) for flag in _FLAGS),
        )
        for thing in THINGS
    ],
    [(figure, np.int64) for figure in ("race", "loops", "researched_loops")]
    + [(flag, np.bool_) for flag in ("is_action", "is_morph", *_FLAGS)],
)
"""The catalogue as an array. It is passed to the kernels, since their cache would miss an edit to the tables.

`researched_loops` is the time once warp gate is researched.
"""
SPECIAL = np.array(
    [tuple(NUMBER[name] for name in ("Drone", "Zergling", "Baneling", "NydusCanal", "MULE", "WarpGateResearch"))],
    [(name, np.int64) for name in ("drone", "zergling", "baneling", "nydus", "mule", "warp_gate")],
)
UNIT = np.dtype(
    [(field, np.int64) for field in ("thing", "owner", "recycle", "x", "y", "met_as", "changed_loop", "made_loop")]
    + [("alive", np.bool_), ("finished", np.bool_)]
)
NOTE = np.dtype([(field, np.int32) for field in ("player", "loop", "kind", "thing", "x", "y")])

BORN, DIED, TYPE_CHANGED, UPGRADED, STARTED, DONE, POSITIONS = (
    list(EVENT_FIELDS).index(kind)
    for kind in ("born", "died", "type_changed", "upgraded", "started", "done", "positions")
)


def _fields(kind: str, *fields: str) -> list[int]:
    return [FIRST_FIELD + EVENT_FIELDS[kind].index(field) for field in fields]


INDEX, RECYCLE, NAME, OWNER, X, Y = _fields("born", "index", "recycle", "name", "owner", "x", "y")
CREATOR, ABILITY = _fields("born", "creator_index", "ability")
KILLER_PLAYER, DEATH_X, DEATH_Y = _fields("died", "killer_player", "x", "y")
KILLER, KILLER_RECYCLE = _fields("died", "killer_index", "killer_recycle")
PLAYER, UPGRADE = _fields("upgraded", "player", "name")
FIRST_INDEX, ITEMS = _fields("positions", "first_index", "items")
PROTOSS = int(Race.PROTOSS)


class FollowState(NamedTuple):
    """The state of the walk. Players are 1 and 2."""

    facts: NDArray[np.void]
    special: NDArray[np.void]
    races: Ints
    units: NDArray[np.void]
    """By tag index."""
    zerglings: Ints
    """How many each player has hatched, since two come of one order."""
    warp_gate_loops: Ints
    """When each player finished that research, or 0."""
    notes: NDArray[np.void]
    written: Ints


@kernel
def _note(world: FollowState, player: int, loop: int, kind: Kind, thing: int, x: int, y: int) -> None:
    note = world.notes[world.written[0]]
    note["player"], note["loop"], note["kind"], note["thing"] = player, loop, kind.value, thing
    note["x"], note["y"] = min(max(x, 0), 255), min(max(y, 0), 255)
    world.written[0] += 1


@kernel
def _own(world: FollowState, unit: np.void, loop: int, kind: Kind) -> None:
    """Only a structure's place is worth storing: a replay does not say where a unit has walked to."""
    fixed = world.facts[unit["thing"]]["is_structure"]
    _note(world, unit["owner"], loop, kind, unit["thing"], unit["x"] * fixed, unit["y"] * fixed)


@kernel
def _made(world: FollowState, player: int, thing: int, start: int, end: int) -> None:
    _note(world, player, max(start, end - LONGEST_BUILD_LOOPS, 1), Kind.STARTED, thing, 0, 0)
    _note(world, player, end, Kind.ENDED, thing, 0, 0)


@kernel
def _know(world: FollowState, unit: np.void, loop: int, thing: int) -> None:
    """The owner's opponent now knows the unit as this thing, or as NONE."""
    for kind, each in ((Kind.FORGOTTEN, unit["met_as"]), (Kind.MET, thing)):
        if each != NONE and unit["met_as"] != thing:
            fixed = world.facts[each]["is_structure"]
            _note(world, 3 - unit["owner"], loop, kind, each, unit["x"] * fixed, unit["y"] * fixed)
    unit["met_as"] = thing


@kernel
def _meet_structures(world: FollowState, player: int, loop: int, x: int, y: int) -> None:
    for unit in world.units:
        near = (unit["x"] - x) ** 2 + (unit["y"] - y) ** 2 <= CONTACT_RANGE**2
        if near and unit["alive"] and unit["owner"] != player and world.facts[unit["thing"]]["is_landmark"]:
            _know(world, unit, loop, unit["thing"])


@kernel
def _arrive(world: FollowState, event: Ints, thing: int) -> None:
    unit, loop, owner = world.units[event[INDEX]], event[LOOP], event[OWNER]
    unit["alive"] = thing != NONE and 1 <= owner <= 2 and world.facts[thing]["race"] == world.races[owner]
    if not unit["alive"]:
        return
    unit["thing"], unit["owner"], unit["recycle"], unit["x"], unit["y"] = (
        thing,
        owner,
        event[RECYCLE],
        event[X],
        event[Y],
    )
    unit["met_as"], unit["changed_loop"], unit["made_loop"], unit["finished"] = NONE, NONE, NONE, event[KIND] == BORN
    fact = world.facts[thing]
    if event[KIND] == STARTED:
        _note(world, owner, loop, Kind.PLACED, thing, event[X], event[Y])
        if fact["is_action"]:
            _note(world, owner, loop, Kind.STARTED, thing, 0, 0)
        if fact["uses_drone"]:
            _note(world, owner, loop, Kind.GONE, world.special[0]["drone"], 0, 0)
        return
    shown = not fact["is_brood"]
    _note(world, owner, loop, Kind.APPEARED, thing, event[X] * shown, event[Y] * shown)
    if thing == world.special[0]["zergling"]:
        world.zerglings[owner] += 1
        if world.zerglings[owner] % 2 == 0:
            return
    if loop > 0 and fact["is_action"]:
        _made(world, owner, thing, _start_loop(world, event, thing), loop)


@kernel
def _start_loop(world: FollowState, birth: Ints, thing: int) -> int:
    """An egg gives the true start. Otherwise it is one build time back, but not while the maker was still busy."""
    start: int = birth[LOOP] - world.facts[thing]["researched_loops"]
    if not 0 < world.warp_gate_loops[birth[OWNER]] <= start:
        start = birth[LOOP] - world.facts[thing]["loops"]
    if birth[CREATOR] < 0 or not world.units[birth[CREATOR]]["alive"]:
        return start
    maker = world.units[birth[CREATOR]]
    if world.facts[maker["thing"]]["is_brood"] and maker["changed_loop"] != NONE:
        return maker["changed_loop"]
    if world.facts[thing]["race"] == PROTOSS:  # Chrono boost shortens the time, and there are no reactors.
        start = max(start, maker["made_loop"])
        maker["made_loop"] = birth[LOOP]
    return start


@kernel
def _unplace(world: FollowState, unit: np.void, loop: int) -> None:
    _own(world, unit, loop, Kind.UNPLACED)
    if world.facts[unit["thing"]]["is_action"]:
        _note(world, unit["owner"], loop, Kind.ENDED, unit["thing"], 0, 0)


@kernel
def _finish(world: FollowState, unit: np.void, loop: int) -> None:
    unit["finished"] = True
    _unplace(world, unit, loop)
    _own(world, unit, loop, Kind.APPEARED)
    if unit["thing"] == world.special[0]["nydus"]:
        _note(world, 3 - unit["owner"], loop, Kind.NYDUS_ALERT, 0, 0, 0)


@kernel
def _change(world: FollowState, unit: np.void, loop: int, thing: int) -> None:
    if (
        thing in (NONE, unit["thing"])
        or not unit["finished"]
        or world.facts[thing]["race"] != world.races[unit["owner"]]
    ):
        return
    if world.facts[thing]["is_morph"]:
        hatched = world.facts[unit["thing"]]["is_brood"]
        _made(
            world, unit["owner"], thing, unit["changed_loop"] if hatched else loop - world.facts[thing]["loops"], loop
        )
    _own(world, unit, loop, Kind.GONE)
    unit["thing"], unit["changed_loop"] = thing, loop
    _own(world, unit, loop, Kind.APPEARED)


@kernel
def _die(world: FollowState, unit: np.void, event: Ints) -> None:
    """No killer means that it was used up: an egg, a templar, or a drone whose structure is done."""
    loop, owner, thing, killer_player = event[LOOP], unit["owner"], unit["thing"], event[KILLER_PLAYER]
    fact, special = world.facts[thing], world.special[0]
    unit["alive"] = False
    by_enemy = killer_player == 3 - owner or (killer_player == owner and thing == special["baneling"])
    x, y = (unit["x"], unit["y"]) if fact["is_structure"] else (event[DEATH_X], event[DEATH_Y])
    if not unit["finished"]:
        _unplace(world, unit, loop)
        if fact["uses_drone"] and not by_enemy:
            _note(world, owner, loop, Kind.APPEARED, special["drone"], x, y)
    elif killer_player < 0 or fact["is_brood"] or thing == special["mule"]:
        if thing != special["drone"]:
            _own(world, unit, loop, Kind.GONE)
    else:
        _note(world, owner, loop, Kind.LOST, thing, x, y)
        if by_enemy:
            _note(world, 3 - owner, loop, Kind.KILLED, thing, x, y)
    if by_enemy:
        _know(world, unit, loop, NONE)
        _meet_structures(world, owner, loop, event[DEATH_X], event[DEATH_Y])
        if event[KILLER] >= 0:
            killer = world.units[event[KILLER]]
            if killer["alive"] and killer["recycle"] == event[KILLER_RECYCLE] and killer["owner"] != owner:
                _know(world, killer, loop, killer["thing"])


@kernel
def _fight(world: FollowState, event: Ints, items: Ints) -> None:
    """An enemy in the report is known only if it is next to one of the player's own that is in it."""
    listed = items[event[ITEMS] + 1 : event[ITEMS] + 1 + 3 * min(items[event[ITEMS]] // 3, MOST_LISTED)]
    steps, xs, ys = listed[0::3], listed[1::3], listed[2::3]
    index = event[FIRST_INDEX]
    for i in range(len(steps)):
        index += steps[i]
        unit = world.units[index]
        if not unit["alive"] or world.facts[unit["thing"]]["is_brood"]:
            continue
        _note(world, unit["owner"], event[LOOP], Kind.OWN_FIGHTING, unit["thing"], xs[i], ys[i])
        _meet_structures(world, unit["owner"], event[LOOP], xs[i], ys[i])
        other_index = event[FIRST_INDEX]
        for j in range(len(steps)):
            other_index += steps[j]
            other = world.units[other_index]
            near = (xs[i] - xs[j]) ** 2 + (ys[i] - ys[j]) ** 2 <= CONTACT_RANGE**2
            if near and other["alive"] and other["owner"] != unit["owner"]:
                _note(world, other["owner"], event[LOOP], Kind.ENEMY_FIGHTING, unit["thing"], xs[i], ys[i])
                _know(world, unit, event[LOOP], unit["thing"])
                break


@kernel
def follow(world: FollowState, events: Ints, items: Ints, units: Ints, upgrades: Ints, hallucinating: Ints) -> None:
    """Fill `world.notes`. The last three give, for each name in the stream, its thing or its meaning as an ability."""
    for at, event in enumerate(events):
        kind, loop = event[KIND], event[LOOP]
        if kind in (BORN, STARTED):
            unreal = kind == BORN and event[ABILITY] >= 0 and hallucinating[event[ABILITY]]
            _arrive(world, event, NONE if unreal else units[event[NAME]])
        elif kind == POSITIONS:
            _fight(world, event, items)
        elif kind == UPGRADED:
            player, thing = event[PLAYER], upgrades[event[UPGRADE]]
            if thing != NONE and 1 <= player <= 2 and world.facts[thing]["race"] == world.races[player]:
                _note(world, player, loop, Kind.APPEARED, thing, 0, 0)
                _made(world, player, thing, loop - world.facts[thing]["loops"], loop)
                if thing == world.special[0]["warp_gate"]:
                    world.warp_gate_loops[player] = loop
        elif kind in (DIED, DONE, TYPE_CHANGED) and world.units[event[INDEX]]["alive"]:
            unit, after = world.units[event[INDEX]], events[min(at + 1, len(events) - 1)]
            if kind == DIED:
                _die(world, unit, event)
            elif kind == DONE:
                if not unit["finished"]:
                    _finish(world, unit, loop)
            elif not (after[KIND] == DIED and after[INDEX] == event[INDEX] and after[LOOP] == loop):
                _change(world, unit, loop, units[event[NAME]])  # A hatched egg turns back into a larva as it dies.

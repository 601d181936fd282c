"""The fights in a replay: who took part, and what was left."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ...dataset.catalog import THINGS
from ...dataset.counters import HOME_RANGE
from ...dataset.game import ParsedGame
from ...dataset.record import FIGHT_LOOPS, Kind, PlayerRecord
from ...gamedata.upgrades import UPGRADE_EFFECTS, Stat
from .examples import FightExample, Force
from .kinds import NAMES, RESEARCH

Events = NDArray[np.void]
PAUSE_LOOPS, RADIUS = 160, 22
"""A death belongs to the fight of one that was this recent and this near."""
LONGEST_LOOPS = 1000
"""A longer one is a stream of reinforcements."""
LEAST_VALUE, LEAST_LOSS, MOST_STRANGERS = 600, 0.3, 0.2
"""Of each side; the share that one must lose; the share of workers, and of other units that the model lacks."""

_FIGHTS = np.array([thing.is_army or thing.is_worker or thing.name in (*NAMES, "Bunker") for thing in THINGS])
_IS_ARMY = np.array([thing.is_army for thing in THINGS])
_VALUES = {thing.name: thing.value for thing in THINGS}


def fights_in(game: ParsedGame) -> Iterator[FightExample]:
    """Those that a side lost much in. A fighter is a unit that died there, or dealt or took damage."""
    if len(game.views) < 2:
        return
    records = [view.record for view in game.views]
    deaths = np.concatenate([record.of_kind(Kind.LOST) for record in records])
    for first, last, place in _spans(np.sort(deaths[_IS_ARMY[deaths["thing"]]], order="loop")):
        records.sort(key=lambda record: -abs(complex(*record.home) - place))
        sides = [_side(record, first, last, place) for record in records]
        if sides[0] and sides[1] and min(sides[0][1], sides[1][1]) <= 1 - LEAST_LOSS:
            holds = abs(complex(*records[1].home) - place) < HOME_RANGE
            yield FightExample(first, sides[0][0], sides[1][0], holds, False, (sides[0][1], sides[1][1]))


def _spans(deaths: Events) -> Iterator[tuple[int, int, complex]]:
    fights: list[list[tuple[int, complex]]] = []
    for loop, place in zip(deaths["loop"].tolist(), _places(deaths).tolist(), strict=True):
        going_on = (one for one in fights[-4:] if loop <= one[-1][0] + PAUSE_LOOPS and abs(one[-1][1] - place) < RADIUS)
        if (fight := next(going_on, None)) is None:
            fights.append(fight := [])
        fight.append((loop, place))
    for fight in fights:
        if len(fight) > 2 and fight[-1][0] - fight[0][0] <= LONGEST_LOOPS:
            yield fight[0][0], fight[-1][0], sum(place for _, place in fight) / len(fight)


def _places(events: Events) -> NDArray[np.complex128]:
    return np.asarray(events["x"] + 1j * events["y"].astype(float))


def _side(record: PlayerRecord, first: int, last: int, place: complex) -> tuple[Force, float] | None:
    """With the share of its value that was left."""
    events = record.events[slice(*record.events["loop"].searchsorted([first, last + FIGHT_LOOPS]))]
    events = events[_FIGHTS[events["thing"]] & (abs(_places(events) - place) < RADIUS)]
    dead = events[(events["kind"] == Kind.LOST) & (events["loop"] <= last)]
    fighting, units = events[events["kind"] == Kind.OWN_FIGHTING], _counts(dead)
    for loop in np.unique(fighting["loop"]):
        units |= _counts(fighting[fighting["loop"] == loop]) + _counts(dead[dead["loop"] < loop])
    known = {name: count for name, count in units.items() if name in NAMES}
    if _value(known) < max(LEAST_VALUE, (1 - MOST_STRANGERS) * _value(units)):
        return None
    done = _counts(record.events[(record.events["kind"] == Kind.APPEARED) & (record.events["loop"] <= first)])
    research = tuple(name for name, users in RESEARCH.items() if name in done and not known.keys().isdisjoint(users))
    attack, armor = (_level(known, done, stat) for stat in (Stat.ATTACK_LEVEL, Stat.ARMOR_LEVEL))
    return Force(known, research, attack, armor), 1 - _value(_counts(dead) & Counter(known)) / _value(known)


def _level(units: dict[str, int], done: Counter[str], stat: Stat) -> int:
    """That of most of the units."""
    effects = [effect for name in done for effect in UPGRADE_EFFECTS.get(name, ()) if effect.stat == stat]
    levels = {name: count * sum(name in effect.units for effect in effects) for name, count in units.items()}
    return round(_value(levels) / _value(units))


def _counts(events: Events) -> Counter[str]:
    return Counter(THINGS[thing].name for thing in events["thing"].tolist())


def _value(units: dict[str, int]) -> float:
    return sum(_VALUES[name] * count for name, count in units.items())

"""The paper's four tactics, for one squad: troops of the field army that stand together."""

from collections.abc import Callable, Iterable

from ....layers.army import anchor
from ....layers.geometry import Point, centre, nearest
from ....layers.goals import Mission, Mode
from ....layers.tactical.tactics import ATTACK, CONQUER, EXPLORE, RETREAT
from ....layers.unit import Unit
from ...scenarios.judge import TERRITORY_RADIUS
from .state import TrialState

Tactic = Callable[[TrialState, list[Unit]], Mission]

STRAGGLER_SHARE = 0.4
"""A squad does not turn back for fewer troops than this share of its own."""


def attack(trial: TrialState, squad: list[Unit]) -> Mission:
    """Fight the nearest enemy that we know of. With none known, gather and wait for one."""
    if not trial.sightings:
        return retreat(trial, squad)
    return _mission(squad, Mode.FIGHT, nearest(trial.sightings.values(), centre(squad)).pos)


def explore(trial: TrialState, squad: list[Unit]) -> Mission:
    """Unite the army if it is split, and go to the territory that has been longest out of sight."""
    others = max((other for other in trial.squads if other[0] not in squad), key=len, default=[])
    if len(others) > STRAGGLER_SHARE * len(squad):
        return _mission(squad, Mode.HOLD, anchor(others))
    places = trial.stand_ins.ours + trial.stand_ins.wanted if trial.stand_ins else trial.territories
    return _mission(squad, Mode.HOLD, _longest_unseen(trial, places))


def retreat(trial: TrialState, squad: list[Unit]) -> Mission:
    """Break off, and gather in the territory of ours that is nearest to the army, or else in a free one."""
    here, hostile = anchor(trial.field_army), trial.enemy_territories
    place = min(
        trial.stand_ins.ours if trial.stand_ins else trial.territories,
        key=lambda place: (place not in trial.garrisons, place in hostile, trial.walk(here, place)),
    )
    return _mission(squad, Mode.HOLD if abs(centre(squad) - place) < TERRITORY_RADIUS else Mode.FLEE, place)


def conquer(trial: TrialState, squad: list[Unit]) -> Mission:
    """Clear the nearest territory that is not ours, and leave a garrison there."""
    if trial.stand_ins:
        return _mission(squad, Mode.FIGHT, _longest_unseen(trial, trial.stand_ins.wanted))
    here = centre(squad)
    wanted = [place for place in trial.territories if place not in trial.garrisons]
    if not wanted:
        return _mission(squad, Mode.HOLD, here)
    place = min(wanted, key=lambda place: trial.walk(here, place))
    trial.garrison(place, squad)
    return _mission(squad, Mode.FIGHT, place)


TACTICS: dict[str, Tactic] = {ATTACK: attack, EXPLORE: explore, RETREAT: retreat, CONQUER: conquer}


def _longest_unseen(trial: TrialState, places: Iterable[Point]) -> Point:
    here, unseen = anchor(trial.field_army), trial.view.seconds_unseen
    return min(places, key=lambda place: (-unseen(place), trial.walk(here, place)))


def _mission(squad: list[Unit], mode: Mode, target: Point) -> Mission:
    return Mission(tuple(unit.tag for unit in squad), mode, target)

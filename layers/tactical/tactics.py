"""The paper's four tactics. Each turns a squad into missions for the reactive layer."""

from collections.abc import Callable

import numpy as np

from layers.geometry import Point, centre, nearest, positions, within
from layers.goals import Mission, Mode, Stance
from layers.tactical.squads import ATTACK, CONQUER, EXPLORE, RETREAT, Squad, can_hit
from layers.terrain import Base
from layers.view import View

Tactic = Callable[[Squad], list[Mission]]

HOPELESS_ODDS = 0.27
JUST_SEEN_LOOPS = 45
SEARCH_STRIDE = 6
"""Cells between the points that a search visits: less than any unit's sight."""


def attack(squad: Squad) -> list[Mission]:
    """Fight the enemy in contact, or the one at home, or else march on the nearest of its structures."""
    view = squad.view
    foes = [foe for foe in squad.foes if view.loop - foe.seen_loop < JUST_SEEN_LOOPS and can_hit(squad.units, [foe])]
    # One stray enemy is not worth turning an army for.
    if sum(foe.kind.value for foe in foes) > 0.1 * squad.value:
        target = nearest(foes, squad.pos).pos
    elif squad.intruders:
        target = nearest(squad.intruders, centre(squad.intruders)).pos
    elif squad.main:
        target = squad.main.pos
    elif squad.foes and squad.goal.stance != Stance.PRESS:
        target = nearest(squad.foes, squad.pos).pos
    elif (structure := _nearest_structure(squad)) is not None:
        target = structure
    else:
        return explore(squad)
    return [Mission(squad.tags, Mode.FIGHT, target)]


def explore(squad: Squad) -> list[Mission]:
    """Send one fast unit to the base that we know least about. With no enemy left to find there, search the map."""
    view = squad.view
    if is_hunting(view):
        return _search(squad)
    scout = max(squad.units, key=lambda unit: (not unit.kind.is_flying, unit.kind.speed / unit.kind.value))
    missions = retreat(squad)
    if scout.kind.speed and (base := least_known_base(view)):
        missions.append(Mission((scout.tag,), Mode.SCOUT, base.pos))
    return missions


def retreat(squad: Squad) -> list[Mission]:
    """Go back to the rally, and stand there. Followed there, turn and fight with everything."""
    if squad.is_cornered and squad.local_odds > HOPELESS_ODDS:
        return [Mission(squad.tags, Mode.FIGHT, nearest(squad.foes, squad.pos).pos)]
    return [Mission(squad.tags, Mode.HOLD if squad.is_at_rally else Mode.FLEE, squad.goal.rally)]


def conquer(squad: Squad) -> list[Mission]:
    """Take the nearest territory: when pressing, one of the enemy's, and otherwise the site of our next base."""
    view = squad.view
    held = [base for base in view.enemy_bases if view.terrain.can_reach(base.pos)]
    free = [base for base in view.terrain.bases if base not in view.bases and view.terrain.can_reach(base.pos)]
    if squad.goal.stance == Stance.PRESS and held:
        return [Mission(squad.tags, Mode.FIGHT, nearest(held, squad.pos).pos)]
    if not free:
        return retreat(squad)
    # In front of the site, so as not to stand in the builder's way.
    guard_post = view.terrain.to_enemy_starts[view.memory.enemy_start].ahead(free[0].pos, 7)
    return [Mission(squad.tags, Mode.FIGHT, free[0].pos if free[0] in held else guard_post)]


TACTICS: dict[str, Tactic] = {ATTACK: attack, EXPLORE: explore, RETREAT: retreat, CONQUER: conquer}


def is_hunting(view: View) -> bool:
    """Whether we know of nothing to destroy, though the game goes on."""
    return not view.enemy_structures and not view.enemy_bases


def least_known_base(view: View) -> Base | None:
    """Of the enemy's bases and the two that it would take next, the one longest out of sight."""
    routes = view.terrain.to_enemy_starts[view.memory.enemy_start]
    others = [base for base in view.terrain.bases if base not in view.bases and view.terrain.can_reach(base.pos)]
    likely = sorted(others, key=lambda base: routes.length(base.pos))[: len(view.enemy_bases) + 2]
    return max(likely, key=lambda base: view.seconds_unseen(base.pos), default=None)


def _nearest_structure(squad: Squad) -> Point | None:
    view = squad.view
    structures = [unit for unit in view.enemy_structures if can_hit(squad.units, [unit])]
    grounded = [unit for unit in structures if not unit.kind.is_flying and view.terrain.can_reach(unit.pos)]
    if close := within(grounded, squad.pos, 15):
        return nearest(close, squad.pos).pos
    # Bases first: the nearest structure as the crow flies may be up a cliff, the whole way round.
    if bases := [base for base in view.enemy_bases if view.terrain.can_reach(base.pos)]:
        return min(bases, key=lambda base: abs(base.pos - squad.pos) + view.terrain.to_home.length(base.pos)).pos
    return nearest(grounded or structures, squad.pos).pos if structures else None


def _search(squad: Squad) -> list[Mission]:
    """Send each unit to a different place: bases first, then whatever is nearest and longest out of sight."""
    view, terrain = squad.view, squad.view.terrain
    rows, columns = np.nonzero(terrain.playable[::SEARCH_STRIDE, ::SEARCH_STRIDE])
    spots = np.append(positions(terrain.bases), SEARCH_STRIDE * (columns + rows * 1j))
    cells = spots.imag.astype(int), spots.real.astype(int)
    can_walk = terrain.walkable[cells] & np.array([terrain.can_reach(spot) for spot in spots.tolist()])
    staleness = np.minimum(view.loop - view.memory.seen_loops[cells], 6000.0)
    staleness[: len(terrain.bases)] *= 3
    missions = []
    for unit in squad.units:
        suited = ~can_walk * 2000.0 if unit.kind.is_flying else np.where(can_walk, 0, -np.inf)
        best = (staleness + suited - 20 * np.abs(spots - unit.pos)).argmax()
        staleness[np.abs(spots - spots[best]) < 1.5 * SEARCH_STRIDE] = 0
        missions.append(Mission((unit.tag,), Mode.SEARCH, complex(spots[best])))
    return missions

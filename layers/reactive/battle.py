"""Who can hit whom: one pass over the distances, shared by every unit's behaviour."""

import numpy as np
from numpy.typing import NDArray

from ...gamedata.buffs import BUFFS
from ..cached import cached_property
from ..geometry import Point, Points, near_any, positions
from ..kinds import KINDS
from ..matchups import DPS, FEARED_RANGE, IS_FLYING, RADIUS, RANGE, SPEED, SPLASHES, indices
from ..settings.combat import MicroSettings
from ..unit import Unit
from ..view import View

LIFTED = KINDS["Overseer"].index
"""A walker in a graviton beam is a flyer that cannot shoot."""

SPLASH_CASTERS = {"HighTemplar", "Infestor", "Ghost"}


class Battle:
    """Our fighters that are near an enemy, as rows, and the enemies near them, as columns."""

    def __init__(
        self, view: View, ours: list[Unit], theirs: list[Unit], offsets: Points, distances: NDArray[np.float64]
    ) -> None:
        """`offsets` lead from each of theirs to each of ours."""
        self.ours, self.theirs, self._view = ours, theirs, view
        self.settings: MicroSettings = view.settings.reactive.micro
        self.our_kinds, self.their_kinds = indices(ours), indices(theirs)
        if "Phoenix" in view.own_by_name:
            self.their_kinds[[enemy.has_buff(BUFFS["GravitonBeam"].id) for enemy in theirs]] = LIFTED
        self._pairs = self.our_kinds[:, None] * len(RANGE) + self.their_kinds
        self._reversed_pairs = self.our_kinds[:, None] + self.their_kinds * len(RANGE)
        self._offsets, self.distances = offsets, distances
        self.gaps = distances - RADIUS[self.our_kinds, None] - RADIUS[self.their_kinds]
        """Between edges, as ranges are."""
        self.our_reach = self.ours_on_theirs(RANGE)
        if bonuses := view.range_bonuses:
            self.our_reach += np.array([bonuses.get(unit.kind.name, 0) for unit in ours])[:, None]
        self._is_visible = [enemy.is_visible for enemy in theirs]
        if not all(self._is_visible):
            self.our_reach[:, ~self.is_visible] = -np.inf
        self.their_reach = self.theirs_on_ours(FEARED_RANGE)
        if unfinished := [column for column, enemy in enumerate(theirs) if not enemy.is_ready]:
            self.their_reach[:, unfinished] = -np.inf

    def ours_on_theirs(self, table: NDArray) -> NDArray:
        """From a table of `layers.matchups`, what each of ours does to each of theirs."""
        return table.take(self._pairs)

    def theirs_on_ours(self, table: NDArray) -> NDArray:
        """What each of theirs does to each of ours. Ours are still the rows."""
        return table.take(self._reversed_pairs)

    @cached_property
    def odds(self) -> float:
        return self._view.odds(self.ours, self.theirs)

    @cached_property
    def is_close(self) -> list[bool]:
        """For each of ours, whether it may shoot or be shot at within a few loops."""
        margins = (self.gaps - np.maximum(self.our_reach, self.their_reach)).min(axis=1)
        return (margins < self.settings.close_gap).tolist()

    @cached_property
    def is_visible(self) -> NDArray[np.bool_]:
        return np.array(self._is_visible)

    @cached_property
    def their_dps(self) -> NDArray[np.float64]:
        return self.theirs_on_ours(DPS)

    @cached_property
    def their_splashes(self) -> NDArray[np.bool_]:
        return self.theirs_on_ours(SPLASHES)

    @cached_property
    def our_places(self) -> Points:
        return positions(self.ours)

    @cached_property
    def their_places(self) -> Points:
        return positions(self.theirs)

    @cached_property
    def their_life(self) -> NDArray[np.float64]:
        return np.array([enemy.life for enemy in self.theirs])

    @cached_property
    def their_spacing(self) -> NDArray[np.float64]:
        """From the centre of each enemy to the edge of each."""
        return np.abs(self.their_places[:, None] - self.their_places) - RADIUS[self.their_kinds]

    @cached_property
    def their_fire(self) -> NDArray[np.float64]:
        """Their damage a Normal second, raised for splash."""
        return self.their_dps * np.where(self.their_splashes, self.settings.splash_danger, 1)

    @cached_property
    def exposures(self) -> NDArray[np.float64]:
        """How far each of ours stands inside each enemy's range. Negative outside it."""
        return self.their_reach - self.gaps

    @cached_property
    def escapes(self) -> list[Point]:
        """For each of ours, a direction away from what can hurt it, the nearest and strongest most."""
        weights = self.their_dps * np.minimum(np.maximum(self.exposures + 5, 0), 6) / (self.distances + 0.5) ** 2
        return (weights * self._offsets).sum(axis=1).tolist()

    @cached_property
    def chaser_gaps(self) -> list[float]:
        """For each of ours, how far it is outside the range of the closest moving enemy that it outranges."""
        outranges = (self.our_reach >= self.their_reach + 1) & (SPEED[self.their_kinds] > 0)
        return np.where(outranges, -self.exposures, np.inf).min(axis=1).tolist()

    @cached_property
    def outranged_shares(self) -> list[float]:
        """For each of ours, the share of the fire round it that comes from enemies which outrange it."""
        fire = self.their_fire * (self.exposures > -3)
        return ((fire * (self.their_reach > self.our_reach + 1)).sum(axis=1) / (fire.sum(axis=1) + 0.1)).tolist()

    @cached_property
    def split_directions(self) -> list[Point]:
        """For each of ours that splash may hit, a direction away from the friends that crowd it. Otherwise 0."""
        fears = (self.their_splashes & (self.exposures > -5)).any(axis=1)
        fears |= any(enemy.kind.name in SPLASH_CASTERS for enemy in self.theirs)
        if not fears.any():
            return [0j] * len(self.ours)
        offsets = self.our_places[:, None] - self.our_places
        apart, radii, flies = np.abs(offsets), RADIUS[self.our_kinds], IS_FLYING[self.our_kinds]
        crowding = np.maximum(0, self.settings.split_gap + radii[:, None] + radii - apart)
        crowding *= flies[:, None] == flies
        return ((crowding * offsets / (apart + 0.01)).sum(axis=1) * fears).tolist()


def enemies_near(view: View) -> list[Unit]:
    """Those near our army that are worth its notice, but for what is frozen in stasis."""
    if not view.enemy_fighters:
        return []
    enemies = near_any(
        view.enemy_fighters, view.army + view.named("OverlordTransport"), view.settings.reactive.micro.aware_gap + 2
    )
    if "Oracle" in view.memory.enemy_kinds:
        return [unit for unit in enemies if not unit.has_buff(BUFFS["OracleStasisTrapTarget"].id)]
    return enemies


def find_battle(view: View, units: list[Unit], enemies: list[Unit]) -> Battle | None:
    """Between those of the two that are near one of the other."""
    if not enemies or not units:
        return None
    offsets = positions(units)[:, None] - positions(enemies)
    distances = np.abs(offsets)
    is_near = distances < view.settings.reactive.micro.aware_gap + 2
    rows, columns = np.nonzero(is_near.any(axis=1))[0], np.nonzero(is_near.any(axis=0))[0]
    if not len(rows):
        return None
    if len(rows) < len(units) or len(columns) < len(enemies):
        units, enemies = [units[row] for row in rows.tolist()], [enemies[column] for column in columns.tolist()]
        offsets, distances = offsets[rows][:, columns], distances[rows][:, columns]
    return Battle(view, units, enemies, offsets, distances)

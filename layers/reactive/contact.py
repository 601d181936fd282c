"""Who can hit whom: one pass over the distances, shared by every unit's behaviour."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...gamedata.buffs import BUFFS
from ..geometry import Point, Points, near_any, positions
from ..goals import Mission
from ..kinds import KINDS
from ..matchups import DPS, FEARED_RANGE, IS_FLYING, RADIUS, RANGE, SPEED, SPLASHES, indices
from ..unit import Unit
from ..view import View
from .claims import Claims
from .hazards import Hazard

AWARE_GAP = 14
"""An enemy farther than this plays no part in a unit's behaviour."""

LATE_LOOPS = 1.5
"""Against another bot, the game carries out an order a loop late."""

ARRIVAL_GAP = 10
ELBOW_ROOM = 1.2
"""The gap to its friends that a unit keeps against splash."""

SPLASH_DANGER = 2.5
"""A weapon with splash counts as this many without."""

LIFTED = KINDS["Overseer"].index
"""A walker in a graviton beam is a flyer that cannot shoot."""

SPLASH_CASTERS = {"HighTemplar", "Infestor", "Ghost"}


class Field:
    """Our fighters that are near an enemy, as rows, and the enemies near them, as columns."""

    def __init__(self, view: View, ours: list[Unit], theirs: list[Unit], offsets: Points) -> None:
        """`offsets` lead from each of theirs to each of ours."""
        self.ours, self.theirs = ours, theirs
        self.our_kinds, self.their_kinds = indices(ours), indices(theirs)
        if view.named("Phoenix"):
            self.their_kinds[[enemy.has_buff(BUFFS["GravitonBeam"].id) for enemy in theirs]] = LIFTED
        self.pairs = np.ix_(self.our_kinds, self.their_kinds)
        self._offsets, self.distances = offsets, np.abs(offsets)
        self.gaps = self.distances - RADIUS[self.our_kinds, None] - RADIUS[self.their_kinds]
        """Between edges, as ranges are."""
        bonuses = [view.range_bonuses.get(unit.kind.name, 0) for unit in ours]
        self.our_reach = RANGE[self.pairs] + np.array(bonuses)[:, None]
        self.is_visible = np.array([enemy.is_visible for enemy in theirs])
        self.our_reach[:, ~self.is_visible] = -np.inf
        self.their_reach = FEARED_RANGE.T[self.pairs]
        self.their_reach[:, [not enemy.is_ready for enemy in theirs]] = -np.inf
        self.their_dps = DPS.T[self.pairs]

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
        return self.their_dps * np.where(SPLASHES.T[self.pairs], SPLASH_DANGER, 1)

    @cached_property
    def exposures(self) -> NDArray[np.float64]:
        """How far each of ours stands inside each enemy's range. Negative outside it."""
        return self.their_reach - self.gaps

    @cached_property
    def escapes(self) -> list[Point]:
        """For each of ours, a direction away from what can hurt it, the nearest and strongest most."""
        weights = self.their_dps * np.clip(self.exposures + 5, 0, 6) / (self.distances + 0.5) ** 2
        return (weights * self._offsets).sum(axis=1).tolist()

    @cached_property
    def chaser_gaps(self) -> list[float]:
        """For each of ours, how far it is outside the range of the closest moving enemy that it outranges."""
        outranges = (self.our_reach >= self.their_reach + 1) & (SPEED[self.their_kinds] > 0)
        return np.where(outranges, -self.exposures, np.inf).min(axis=1).tolist()

    @cached_property
    def shelled_shares(self) -> list[float]:
        """For each of ours, the share of the fire round it that comes from enemies which outrange it."""
        fire = self.their_fire * (self.exposures > -3)
        return ((fire * (self.their_reach > self.our_reach + 1)).sum(axis=1) / (fire.sum(axis=1) + 0.1)).tolist()

    @cached_property
    def elbows(self) -> list[Point]:
        """For each of ours that splash may hit, a direction away from the friends that crowd it. Otherwise 0."""
        fears = (SPLASHES.T[self.pairs] & (self.exposures > -5)).any(axis=1)
        fears |= any(enemy.kind.name in SPLASH_CASTERS for enemy in self.theirs)
        if not fears.any():
            return [0j] * len(self.ours)
        offsets = self.our_places[:, None] - self.our_places
        apart, radii, flies = np.abs(offsets), RADIUS[self.our_kinds], IS_FLYING[self.our_kinds]
        crowding = np.maximum(0, ELBOW_ROOM + radii[:, None] + radii - apart) * (flies[:, None] == flies)
        return ((crowding * offsets / (apart + 0.01)).sum(axis=1) * fears).tolist()


@dataclass(eq=False)
class Party:
    """The units that share a mission."""

    view: View
    units: list[Unit]
    anchor: Point
    """Where the most central of them stands."""
    claims: Claims
    hazards: list[Hazard]
    fighters: list["Fighter"] = field(default_factory=list)
    posts: dict[int, Point] = field(default_factory=dict)
    """By tag, each unit's place in the formation, while there is one."""

    @cached_property
    def engaged(self) -> list["Fighter"]:
        return [fighter for fighter in self.fighters if fighter.field]

    @cached_property
    def odds(self) -> float:
        battle = self.engaged[0].field if self.engaged else None
        return self.view.odds(battle.ours, battle.theirs) if battle else 1.0

    @cached_property
    def is_fighting(self) -> bool:
        """Whether more than a stray few of those that can move have an enemy in range."""
        return sum(bool(one.target and one.unit.kind.speed) for one in self.engaged) > 0.1 * len(self.units)

    @cached_property
    def has_arrived(self) -> bool:
        """Whether its body, and not just its fastest units, has come up to the enemy."""
        near = [one.prey.pos for one in self.engaged if one.prey]
        return any(abs(place - self.anchor) < ARRIVAL_GAP for place in near)

    @cached_property
    def life_share(self) -> float:
        return sum(unit.life_share for unit in self.units) / len(self.units)


@dataclass(slots=True)
class Fighter:
    """A unit on a mission, and the enemies that matter to it. Gaps are between edges, as ranges are."""

    unit: Unit
    mission: Mission
    party: Party
    leash: float
    """How far from the party's anchor it still counts as with it."""
    field: Field | None = None
    """None with no enemy near."""
    row: int = 0
    """Its row in the field's arrays."""
    target: Unit | None = None
    """The best enemy in range, other than unarmed structures."""
    prey: Unit | None = None
    """The nearest enemy that it can hit, other than unarmed structures."""
    prey_gap: float = np.inf
    threat: Unit | None = None
    """Of the enemies that can hit it, the one whose range it is deepest in, or nearest to."""
    exposure: float = -np.inf
    """How far it stands inside the threat's range. Negative outside it."""

    def is_loaded(self, step_loops: int) -> bool:
        """Whether it can shoot before an order of the next step would take effect."""
        return self.unit.cooldown_loops <= step_loops + LATE_LOOPS

    @property
    def is_under_fire(self) -> bool:
        return self.exposure > -0.5


def enemies_near(view: View) -> list[Unit]:
    """Those near our army that are worth its notice: not unarmed structures, and not what is frozen in stasis."""
    enemies = [one for one in view.enemies if one.kind.is_target and (one.kind.is_armed or not one.kind.is_structure)]
    enemies = near_any(enemies, view.army, AWARE_GAP + 2) if enemies else []
    if "Oracle" in view.memory.enemy_kinds:
        return [unit for unit in enemies if not unit.has_buff(BUFFS["OracleStasisTrapTarget"].id)]
    return enemies


def find_contacts(view: View, fighters: list[Fighter], enemies: list[Unit]) -> Field | None:
    """Fill in each fighter's field, prey and threat."""
    if not enemies or not fighters:
        return None
    offsets = positions(fighter.unit for fighter in fighters)[:, None] - positions(enemies)
    is_near = np.abs(offsets) < AWARE_GAP + 2
    rows, columns = np.flatnonzero(is_near.any(axis=1)), np.flatnonzero(is_near.any(axis=0))
    if not len(rows):
        return None
    fighters, enemies = [fighters[row] for row in rows.tolist()], [enemies[column] for column in columns.tolist()]
    battle = Field(view, [fighter.unit for fighter in fighters], enemies, offsets[np.ix_(rows, columns)])

    prey_gaps = np.where(battle.our_reach >= 0, battle.gaps, np.inf)
    preys, nearest_prey = prey_gaps.argmin(axis=1).tolist(), prey_gaps.min(axis=1).tolist()
    threats, exposures = battle.exposures.argmax(axis=1).tolist(), battle.exposures.max(axis=1).tolist()
    for row, fighter in enumerate(fighters):
        fighter.field, fighter.row = battle, row
        if nearest_prey[row] < AWARE_GAP:
            fighter.prey, fighter.prey_gap = enemies[preys[row]], nearest_prey[row]
        if exposures[row] > -AWARE_GAP:
            fighter.threat, fighter.exposure = enemies[threats[row]], exposures[row]
    return battle

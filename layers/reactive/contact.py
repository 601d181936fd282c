"""What a behaviour is given: a unit on a mission, the group that shares it, and the enemies that matter to it."""

from dataclasses import dataclass, field

import numpy as np

from ...gamedata.units import Attribute
from ..army import anchor
from ..cached import cached_property
from ..cargo import rides
from ..cover import cover_at
from ..geometry import Point, near_any
from ..goals import Mission, Mode
from ..unit import Unit, value
from ..view import View
from .battle import Battle
from .claims import Claims
from .hazards import Hazard

BIOLOGICAL = Attribute.BIOLOGICAL
LATE_LOOPS = 1.5
"""Against another bot, the game carries out an order a loop late."""


@dataclass(eq=False)
class Group:
    """The units that share a mission."""

    view: View
    units: list[Unit]
    """Those in the field."""
    claims: Claims
    hazards: list[Hazard]
    fighters: list["Fighter"] = field(default_factory=list)
    """The `Fighter` of each."""
    posts: dict[int, Point] = field(default_factory=dict)
    """By tag, each unit's place in the formation, while there is one."""
    mode: Mode = Mode.FIGHT
    """As it was given. Its fighters' mission has the nearest of the plain modes."""
    waypoint: Point = 0j
    """The next place on its way: the mission's target, or a point on a safe way there."""

    def let_go(self) -> None:
        """It and its fighters refer to each other, which would leave the whole view to the garbage collector."""
        self.fighters = self.engaged = []

    @cached_property
    def anchor(self) -> Point:
        """Where the most central of them stands."""
        return anchor(self.units)

    @cached_property
    def engaged(self) -> list["Fighter"]:
        """The fighters that have an enemy near."""
        return [fighter for fighter in self.fighters if fighter.battle]

    @cached_property
    def odds(self) -> float:
        """Our share of the strength in its fight, or 1 with no fight."""
        battle = self.engaged[0].battle if self.engaged else None
        return battle.odds if battle else 1.0

    @cached_property
    def odds_against_guards(self) -> float:
        """Of its own units, against the enemies near them that are not workers."""
        near = near_any(self.view.dangers, self.units, self.view.settings.reactive.micro.arrival_gap)
        return self.view.odds(self.units, near)

    @cached_property
    def cover(self) -> list[Unit]:
        """The towers that it should stay with while it holds its place."""
        return cover_at(self.view, self.waypoint)

    @cached_property
    def rides(self) -> dict[int, Unit]:
        """By tag, the transport that each of its walkers would board."""
        return rides(self.units)

    @cached_property
    def is_fighting(self) -> bool:
        """Whether more than a stray few of those that can move have an enemy in range."""
        return sum(bool(one.target and one.unit.kind.speed) for one in self.engaged) > 0.1 * len(self.units)

    @cached_property
    def has_arrived(self) -> bool:
        """Whether its body, and not just its fastest units, has come up to the enemy."""
        gap = self.view.settings.reactive.micro.arrival_gap
        return any(abs(one.closest.pos - self.anchor) < gap for one in self.engaged if one.closest)

    @cached_property
    def is_strung_out(self) -> bool:
        """Whether, on its way to a fight, much of it is slower than the rest and has fallen behind."""
        settings, way = self.view.settings.reactive.micro, self.view.terrain.to_home
        if self.engaged or len(self.units) < settings.fewest_in_arc or self.view.loop // settings.pause_loops % 2:
            return False
        front, (near, far) = way.length(self.anchor), settings.straggling_cells
        if not way.length(self.waypoint) > front > way.length(self.waypoint) / 3:
            return False
        late = [unit for unit in self.units if not unit.kind.is_flying and near < front - way.length(unit.pos) < far]
        return value(late) > settings.straggling_share * value(self.units)

    @cached_property
    def wounded_infantry(self) -> list[Unit]:
        walkers = [unit for unit in self.units if not unit.kind.is_flying and BIOLOGICAL in unit.kind.type.attributes]
        return [unit for unit in walkers if unit.life_share < 1]

    @cached_property
    def life_share(self) -> float:
        """The mean of its units'."""
        return sum(unit.life_share for unit in self.units) / len(self.units)


@dataclass(slots=True)
class Fighter:
    """A unit on a mission, and the enemies that matter to it. Gaps are between edges, as ranges are."""

    unit: Unit
    """The unit to command."""
    mission: Mission
    """Its orders from the tactical layer: a mode and a target."""
    group: Group
    """All the units that share the mission."""
    leash: float
    """How far from the group's anchor it still counts as with it."""
    battle: Battle | None = None
    """None with no enemy near."""
    row: int = 0
    """Its row in the battle's arrays."""
    target: Unit | None = None
    """The best enemy in range, other than unarmed structures."""
    closest: Unit | None = None
    """The nearest enemy that it can hit, other than unarmed structures."""
    closest_gap: float = np.inf
    """The cells between it and `closest`. Infinite if there is none."""
    threat: Unit | None = None
    """Of the enemies that can hit it, the one whose range it is deepest in, or nearest to."""
    exposure: float = -np.inf
    """How far it stands inside the threat's range. Negative outside it."""

    def is_loaded(self, step_loops: int) -> bool:
        """Whether it can shoot before an order of the next step would take effect."""
        return self.unit.proto.weapon_cooldown <= step_loops + LATE_LOOPS

    @property
    def is_under_fire(self) -> bool:
        """Whether it is in an enemy's range, or within half a cell of it."""
        return self.exposure > -0.5


def note_contacts(battle: Battle, fighters: list[Fighter]) -> None:
    """Fill in the battle, the closest enemy and the threat of each fighter that is in it."""
    aware_gap, enemies = battle.settings.aware_gap, battle.theirs
    gaps = np.where(battle.our_reach >= 0, battle.gaps, np.inf)
    closest, closest_gaps = gaps.argmin(axis=1).tolist(), gaps.min(axis=1).tolist()
    threats, exposures = battle.exposures.argmax(axis=1).tolist(), battle.exposures.max(axis=1).tolist()
    rows = {unit: row for row, unit in enumerate(battle.ours)}
    for fighter in fighters:
        if (row := rows.get(fighter.unit)) is not None:
            fighter.battle, fighter.row = battle, row
            if closest_gaps[row] < aware_gap:
                fighter.closest, fighter.closest_gap = enemies[closest[row]], closest_gaps[row]
            if exposures[row] > -aware_gap:
                fighter.threat, fighter.exposure = enemies[threats[row]], exposures[row]

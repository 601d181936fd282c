"""Squads: what each of them is, and what it faces."""

import math
from dataclasses import dataclass

from ..army import anchor, backing
from ..cached import cached_property
from ..cover import batteries, cover_at, is_covered
from ..curves import at
from ..fight import weighted
from ..fight_model import Ground
from ..geometry import Point, cell, centre, near_any, positions
from ..goals import Goal, Stance
from ..matchups import USUAL_SPEED
from ..settings.tactical import TacticalSettings
from ..terrain import SAME_LEVEL
from ..unit import Unit, supply, value
from ..view import View

ATTACK, EXPLORE, RETREAT, CONQUER = "Attack", "Explore", "Retreat", "Conquer"


@dataclass(eq=False)
class Squad:
    """One squad at one decision. Its `id` stays the same for as long as the squad lasts."""

    units: list[Unit]
    """Those in the field."""
    view: View
    """The game at this decision."""
    goal: Goal
    """What the strategy asks for: the stance, the rally and more."""
    id: int = 0
    """The number that `roles.squad_of(unit)` gives for its units."""
    main: "Squad | None" = None
    """The largest squad, unless this is it."""
    tactic: str | None = None
    """What it has been doing."""
    following_value: float = 0.0
    """Of the other squads, if this is the largest."""
    fought_seconds: float = 0.0
    """For how long the army has been exchanging fire."""

    @property
    def settings(self) -> TacticalSettings:
        """The tactical layer's tuned numbers."""
        return self.view.settings.tactical

    @cached_property
    def pos(self) -> Point:
        """Where its most central unit stands."""
        return anchor(self.units)

    @cached_property
    def tags(self) -> tuple[int, ...]:
        """With the passengers'."""
        return tuple([unit.tag for unit in self.units + self.passengers])

    @cached_property
    def passengers(self) -> list[Unit]:
        """Its fighters inside its transports."""
        riding = self.view.passengers(self.units)
        return [unit for unit in riding if unit.kind.is_army and unit.tag not in self.view.roles.taken]

    @cached_property
    def value(self) -> float:
        """With the passengers'."""
        return value(self.units + self.passengers)

    @cached_property
    def foes(self) -> list[Unit]:
        """The enemies that it is in contact with, and those that would join them."""
        fighters, settings = self.view.fresh_fighters, self.settings
        if not fighters:
            return []
        radius = settings.contact_radius + settings.break_off_cells * (self.tactic == RETREAT)
        dug_in = near_any(
            [unit for unit in fighters if unit.kind.ground_range > 9], self.units, settings.contact_radius + 4
        )
        return with_support(self.view, near_any(fighters, self.units, radius) + dug_in)

    @cached_property
    def is_locked(self) -> bool:
        """Whether a good part of it is within reach of the enemy."""
        locked = near_any(self.units, self.view.dangers, self.settings.locked_radius)
        return value(locked) > self.settings.locked_share * self.value

    @cached_property
    def is_at_rally(self) -> bool:
        """Whether it has reached the goal's rally point."""
        return abs(self.pos - self.goal.rally) < self.settings.arrived_radius + 0.6 * math.sqrt(supply(self.units))

    @cached_property
    def is_cornered(self) -> bool:
        """Whether the enemy has followed it to the rally, or shells it there, so that running gains nothing."""
        if abs(self.pos - self.goal.rally) > self.settings.cornered_radius or self.waits_in_cover:
            return False
        artillery = [foe for foe in self.foes if foe.kind.ground_range >= self.settings.artillery_range]
        is_shelled = bool(near_any(artillery, self.units, self.settings.contact_radius))
        return (is_shelled or (self.is_locked and not self.holds_the_ramp)) and can_hit(self.units, self.foes)

    @cached_property
    def is_cut_off(self) -> bool:
        """Whether its way to the rally leads closer to much of the enemy, and through their fire."""
        walkers = [foe for foe in self.foes if foe.kind.ground_range >= 0]
        if not walkers or self.is_at_rally or all(unit.kind.is_flying for unit in self.units):
            return False
        way = self.view.terrain.to_home.between(self.pos, self.goal.rally)[::2] or [self.pos]
        gaps, margin = abs(positions(walkers)[:, None] - way).min(axis=1).tolist(), self.settings.passing_margin
        passed = [
            foe
            for foe, gap in zip(walkers, gaps, strict=True)
            if gap < min(foe.kind.ground_range + margin, abs(foe.pos - self.pos) - margin)
        ]
        return value(passed) > self.settings.passed_share * max(value(walkers), self.value / 2)

    @cached_property
    def waits_in_cover(self) -> bool:
        """Whether the rally has towers, and the enemy keeps out of their range and does no harm there."""
        view, foes = self.view, self.foes or self.intruders
        if not foes or self.goal.stance == Stance.PRESS or not (towers := cover_at(view, self.goal.rally)):
            return False
        failing = [townhall for townhall in view.townhalls if townhall.is_ready and townhall.life_share < 0.7]
        if near_any(foes, view.workers, 6) or near_any(foes, failing, 9):
            return False
        artillery_range = self.settings.artillery_range
        pressing = [foe for foe in foes if foe.kind.ground_range >= artillery_range or is_covered(towers, foe)]
        return value(pressing) < self.settings.covered_share * value(foes)

    @cached_property
    def holds_the_ramp(self) -> bool:
        """Whether it stands at the rally, with most of its foes still below."""
        height, level = self.view.terrain.height, self.view.terrain.height[cell(self.goal.rally)] - SAME_LEVEL
        below = [foe for foe in self.foes if height[cell(foe.pos)] < level and not foe.kind.is_flying]
        return self.is_at_rally and 2 * value(below) > value(self.foes)

    @cached_property
    def pursuer_share(self) -> float:
        """The share of its foes that it cannot outrun."""
        pace = sum(unit.kind.value * USUAL_SPEED[unit.kind.index] for unit in self.units) / value(self.units)
        return value(foe for foe in self.foes if USUAL_SPEED[foe.kind.index] > 1.1 * pace) / max(1, value(self.foes))

    @cached_property
    def intruders(self) -> list[Unit]:
        """The strongest group of enemies at our structures, if this squad should answer it."""
        if not self.view.intruders:
            return []
        groups = [group for group in self.view.raids if can_hit(self.units, group) and _is_harmful(group)]
        least, far = self.settings.small_raid_share * self.value, self.settings.answer_distance
        groups = [one for one in groups if value(one) >= least * (2 if abs(centre(one) - self.pos) > far else 1)]
        return max(groups, key=value, default=[])

    @cached_property
    def local_odds(self) -> float:
        """In the fight that it is in, or else in the one that waits at home. 1 if there is neither."""
        view, settings = self.view, self.settings
        # A skirmish on the way home does not hide what waits there.
        foes = max(self.foes, with_support(view, self.intruders), key=value)
        if self.goal.stance == Stance.PRESS and not self.intruders:
            # A few flyers that it cannot hit do less harm than it does meanwhile, and would follow it home.
            flyers = [foe for foe in foes if foe.kind.is_flying and not can_hit(self.units, [foe])]
            if value(flyers) < settings.endured_air_share * self.value:
                foes = [foe for foe in foes if foe not in flyers]
        if not foes:
            return 1.0
        helpers = view.defenders + batteries(view)
        friends = near_any(view.army, self.units, settings.support_radius) + near_any(
            helpers, foes, settings.defence_radius
        )
        behind = backing(view, foes, self.goal.enemy_army_value, at(settings.unseen_share, self.fought_seconds))
        uphill = self._uphill_share(foes)
        if view.fights is not None and (odds := view.fights.odds(view, friends, foes, self._ground(foes, uphill))):
            return weighted(odds, settings.model_factor / behind)
        return weighted(view.odds(friends, foes), (1 - settings.uphill_loss * uphill) / behind)

    def _ground(self, foes: list[Unit], uphill: float) -> Ground:
        """A side holds its ground at its own structures, and the enemy also where it has dug in."""
        if self.intruders or (self.is_at_rally and self.goal.stance != Stance.PRESS):
            they_hold = float(any(not foe.kind.speed for foe in foes))
            return Ground(self.is_at_rally * (1 - they_hold), they_hold, uphill)
        is_ready = any(not foe.kind.speed for foe in foes) or near_any(foes, self.view.enemy_townhalls, 16)
        return Ground(0, max(bool(is_ready), uphill), uphill)

    def _uphill_share(self, foes: list[Unit]) -> float:
        """How much of the fight is a climb to the enemy."""
        height, walkers = self.view.terrain.height, [foe for foe in foes if not foe.kind.is_flying]
        above = [foe for foe in walkers if height[cell(foe.pos)] > height[cell(self.pos)] + SAME_LEVEL]
        on_foot = value(unit for unit in self.units if not unit.kind.is_flying) / self.value
        return on_foot * value(above) / max(1, value(foes))

    @cached_property
    def overall_odds(self) -> float:
        """Against all of the enemy's army that we know of."""
        return self.view.odds(self.units + self.passengers, self.view.enemy_army)


def can_hit(units: list[Unit], enemies: list[Unit]) -> bool:
    kinds = {unit.kind: unit for unit in units}.values()
    return any(unit.range_against(enemy) >= 0 for enemy in enemies if not enemy.is_hidden for unit in kinds)


def _is_harmful(raid: list[Unit]) -> bool:
    """An army does not leave its post for an overlord."""
    return any(unit.kind.is_armed or not unit.kind.is_flying or unit.kind.type.cargo_space for unit in raid)


def with_support(view: View, enemies: list[Unit]) -> list[Unit]:
    return near_any(view.fresh_fighters, enemies, view.settings.tactical.support_radius)

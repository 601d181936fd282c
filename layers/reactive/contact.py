"""Who can hit whom: one pass over the distances, shared by every unit's behaviour."""

from dataclasses import dataclass

import numpy as np

from layers.geometry import Point, distances
from layers.goals import Mission
from layers.unit import Unit
from layers.view import View

AWARE_GAP = 14
"""An enemy farther than this plays no part in a unit's behaviour."""

SUPPORT_DANGER = 6.0
"""An unarmed caster or healer is as good a target as a unit with this much damage a second."""


@dataclass(slots=True)
class Fighter:
    """A unit on a mission, and the enemies that matter to it. Gaps are between edges, as ranges are."""

    unit: Unit
    mission: Mission
    anchor: Point
    """The middle of the units that share its mission."""
    leash: float
    """How far from the anchor it still counts as with them."""
    is_near_enemy: bool = False
    target: Unit | None = None
    """The best enemy in range, other than unarmed structures."""
    prey: Unit | None = None
    """The nearest enemy that it can hit, other than unarmed structures."""
    prey_gap: float = np.inf
    threat: Unit | None = None
    """The nearest enemy that can hit it."""
    threat_gap: float = np.inf


def find_contacts(view: View, fighters: list[Fighter]) -> None:
    """Fill in each fighter's target, prey and threat."""
    enemies = [
        unit for unit in view.enemies if unit.kind.is_target and (unit.kind.is_armed or not unit.kind.is_structure)
    ]
    if not enemies or not fighters:
        return
    gaps = distances([fighter.unit for fighter in fighters], enemies)
    rows, columns = np.flatnonzero(gaps.min(axis=1) < AWARE_GAP + 2), np.flatnonzero(gaps.min(axis=0) < AWARE_GAP + 2)
    if not len(rows):
        return
    fighters, enemies = [fighters[row] for row in rows.tolist()], [enemies[column] for column in columns.tolist()]
    ours, theirs = _Side([fighter.unit for fighter in fighters]), _Side(enemies)
    gaps = gaps[np.ix_(rows, columns)] - ours.radius[:, None] - theirs.radius
    our_reach = ours.reach(theirs)
    for row, fighter in enumerate(fighters):
        if bonus := view.range_bonuses.get(fighter.unit.kind.name):
            our_reach[row] += bonus

    prey_gaps = np.where((our_reach >= 0) & [enemy.is_visible for enemy in enemies], gaps, np.inf)
    threat_gaps = np.where((theirs.reach(ours).T >= 0) & [enemy.is_ready for enemy in enemies], gaps, np.inf)
    life = [enemy.life for enemy in enemies]
    worth = np.array([enemy.kind.dps or SUPPORT_DANGER * enemy.kind.is_army for enemy in enemies]) + 1
    scores = np.where(prey_gaps <= our_reach, worth / np.add(life, 10) * (1 - 0.02 * gaps), 0)

    preys, nearest_prey = prey_gaps.argmin(axis=1).tolist(), prey_gaps.min(axis=1).tolist()
    threats, nearest_threat = threat_gaps.argmin(axis=1).tolist(), threat_gaps.min(axis=1).tolist()
    targets, best_scores = scores.argmax(axis=1).tolist(), scores.max(axis=1).tolist()
    for row, fighter in enumerate(fighters):
        fighter.is_near_enemy = True
        if nearest_prey[row] < AWARE_GAP:
            fighter.prey, fighter.prey_gap = enemies[preys[row]], nearest_prey[row]
        if nearest_threat[row] < AWARE_GAP:
            fighter.threat, fighter.threat_gap = enemies[threats[row]], nearest_threat[row]
        if best_scores[row]:
            column = targets[row]
            fighter.target = enemies[column]
            if fighter.unit.kind.weapons and fighter.unit.cooldown_loops <= view.step_loops:
                weapon = fighter.unit.kind.weapons[0]
                was_alive = life[column] > 0
                life[column] -= weapon.damage * weapon.attacks
                # Shots beyond those that kill it are better spent on another.
                if was_alive and life[column] <= 0:
                    scores[:, column] *= 0.01
                    targets = scores.argmax(axis=1).tolist()


class _Side:
    def __init__(self, units: list[Unit]) -> None:
        kinds = [unit.kind for unit in units]
        self.radius = np.array([kind.type.radius for kind in kinds])
        self.ground_range = np.array([kind.ground_range for kind in kinds], dtype=float)
        self.air_range = np.array([kind.air_range for kind in kinds], dtype=float)
        self.is_on_ground = np.array([not kind.is_flying for kind in kinds])
        self.is_in_air = np.array([kind.is_flying or "tall" in kind.type.traits for kind in kinds])

    def reach(self, other: "_Side") -> np.ndarray:
        """Each of these units' range against each of the others. Negative where it has no weapon for it."""
        at_ground = np.where(other.is_on_ground, self.ground_range[:, None], -100)
        return np.maximum(at_ground, np.where(other.is_in_air, self.air_range[:, None], -100))

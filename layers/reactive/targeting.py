"""Whom each unit shoots: the enemy of whose danger its shot takes away most."""

import numpy as np
from numpy.typing import NDArray

from ..kinds import Kind
from ..matchups import IS_FLYING, SPLASHES, VOLLEY, by_kind
from .contact import Field, Fighter

DANGER_PER_VALUE = 0.01
SUPPORT_DANGERS = {
    "Medivac": 9,
    "HighTemplar": 30,
    "Infestor": 25,
    "Viper": 25,
    "Raven": 15,
    "Ghost": 8,
    "Sentry": 5,
    "WarpPrism": 20,
    "Observer": 5,
    "Overseer": 3,
    "BroodLord": 12,
    "Baneling": 10,
}
"""What a unit does beyond its weapon, as damage a Normal second."""

SHORT_LIVED_SHARE = 0.25
"""Broodlings and locusts die by themselves."""

SPLASH_RADIUS = 0.9
SPLASH_SHARE = 0.5
LOYALTY = 1.3
"""A change of target restarts the attack, so the present one is kept unless another is this much better."""

SPARE_LIFE = 10
"""Added to every enemy's life, so that a large shot is not spent on a sliver."""


def _base_danger(kind: Kind) -> float:
    return 0.1 + DANGER_PER_VALUE * kind.value * (not kind.is_structure) + SUPPORT_DANGERS.get(kind.counts_as[-1], 0)


BASE_DANGER = by_kind(_base_danger)
LASTING = by_kind(lambda kind: SHORT_LIVED_SHARE if "temporary" in kind.type.traits else 1)
MINIMUM_RANGE = by_kind(lambda kind: max((weapon.minimum_range for weapon in kind.weapons), default=0))
HURTS_FRIENDS = by_kind(lambda kind: any("friendly_fire" in weapon.traits for weapon in kind.weapons))


def dangers(field: Field) -> NDArray[np.float64]:
    """What each enemy does to the army that we have here."""
    return (field.their_fire.mean(axis=0) + BASE_DANGER[field.their_kinds]) * LASTING[field.their_kinds]


def choose_targets(field: Field, fighters: list[Fighter], step_loops: int) -> None:
    """Fill in each fighter's target. Shots beyond those that kill an enemy go to another."""
    in_range = (field.gaps <= field.our_reach) & (field.gaps + 1e-3 >= _least_gaps(field)[:, None])
    has_target = in_range.any(axis=1).tolist()
    if not any(has_target):
        return
    volleys, life = VOLLEY[field.pairs], field.their_life
    gains = dangers(field) * np.minimum(volleys, life) / (life + SPARE_LIFE)
    scores = np.where(in_range, _with_splash(field, gains) * (1 - 0.02 * field.gaps), 0)
    columns = {enemy.tag: column for column, enemy in enumerate(field.theirs)}
    armed = [fighter for fighter in fighters if fighter.field and has_target[fighter.row]]
    loaded = [fighter.is_loaded(step_loops) for fighter in armed]
    for fighter, is_loaded in zip(armed, loaded, strict=True):
        if is_loaded and (order := fighter.unit.current_order) and order.target_unit_tag in columns:
            scores[fighter.row, columns[order.target_unit_tag]] *= LOYALTY

    choices, life_left = scores.argmax(axis=1).tolist(), life.tolist()
    for fighter, is_loaded in zip(armed, loaded, strict=True):
        column = choices[fighter.row]
        fighter.target = field.theirs[column]
        if is_loaded and life_left[column] > 0:
            life_left[column] -= volleys.item(fighter.row, column)
            if life_left[column] <= 0:
                scores[:, column] *= 0.01
                choices = scores.argmax(axis=1).tolist()


def _least_gaps(field: Field) -> NDArray[np.float64]:
    least = MINIMUM_RANGE[field.our_kinds]
    return np.where(least > 0, least, -np.inf)


def _with_splash(field: Field, gains: NDArray[np.float64]) -> NDArray[np.float64]:
    """A splashing shot also gains from the target's neighbours, and a tank's loses from our own."""
    splashes = SPLASHES[field.pairs]
    rows = np.flatnonzero(splashes.any(axis=1))
    if len(rows):
        neighbours = (field.their_spacing < SPLASH_RADIUS) & ~np.eye(len(field.theirs), dtype=bool)
        gains[rows] += SPLASH_SHARE * (gains[rows] @ neighbours.T) * splashes[rows]
        friends = (field.gaps[~IS_FLYING[field.our_kinds]] < 0.5).sum(axis=0)
        gains[HURTS_FRIENDS[field.our_kinds]] /= 1 + friends
    return gains

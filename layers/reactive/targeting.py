"""Whom each unit shoots: the enemy of whose danger its shot takes away most."""

import numpy as np
from numpy.typing import NDArray

from ..kinds import UnitKind
from ..matchups import IS_FLYING, SPLASHES, VOLLEY, by_kind
from .battle import Battle
from .contact import Fighter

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


def _base_danger(kind: UnitKind) -> float:
    return 0.1 + DANGER_PER_VALUE * kind.value * (not kind.is_structure) + SUPPORT_DANGERS.get(kind.counts_as[-1], 0)


BASE_DANGER = by_kind(_base_danger)
LASTING = by_kind(lambda kind: SHORT_LIVED_SHARE if "temporary" in kind.type.traits else 1)
MINIMUM_RANGE = by_kind(lambda kind: max((weapon.minimum_range for weapon in kind.weapons), default=0))
HAS_SPLASH = by_kind(lambda kind: SPLASHES[kind.index].any())
HURTS_FRIENDS = by_kind(lambda kind: any("friendly_fire" in weapon.traits for weapon in kind.weapons))


def dangers(battle: Battle) -> NDArray[np.float64]:
    """What each enemy does to the army that we have here."""
    fire = battle.their_fire.sum(axis=0) / len(battle.ours)
    return (fire + BASE_DANGER[battle.their_kinds]) * LASTING[battle.their_kinds]


def choose_targets(battle: Battle, fighters: list[Fighter], step_loops: int) -> None:
    """Fill in each fighter's target. Shots beyond those that kill an enemy go to another."""
    in_range, settings = battle.gaps <= battle.our_reach, battle.settings
    if (least := MINIMUM_RANGE[battle.our_kinds]).any():
        in_range &= battle.gaps + 1e-3 >= np.where(least > 0, least, -np.inf)[:, None]
    has_target = in_range.any(axis=1).tolist()
    if not any(has_target):
        return
    volleys, life = battle.ours_on_theirs(VOLLEY), battle.their_life
    gains = dangers(battle) * np.minimum(volleys, life) / (life + settings.spare_life)
    scores = np.where(in_range, _with_splash(battle, gains) * (1 - 0.02 * battle.gaps), 0)
    columns = {enemy.tag: column for column, enemy in enumerate(battle.theirs)}
    armed = [fighter for fighter in fighters if fighter.battle and has_target[fighter.row]]
    loaded = [fighter.is_loaded(step_loops) for fighter in armed]
    for fighter, is_loaded in zip(armed, loaded, strict=True):
        if is_loaded and (order := fighter.unit.current_order) and order.target_unit_tag in columns:
            scores[fighter.row, columns[order.target_unit_tag]] *= settings.target_loyalty

    choices, life_left = scores.argmax(axis=1).tolist(), life.tolist()
    for fighter, is_loaded in zip(armed, loaded, strict=True):
        column = choices[fighter.row]
        fighter.target = battle.theirs[column]
        if is_loaded and life_left[column] > 0:
            life_left[column] -= volleys.item(fighter.row, column)
            if life_left[column] <= 0:
                scores[:, column] *= 0.01
                choices = scores.argmax(axis=1).tolist()


def _with_splash(battle: Battle, gains: NDArray[np.float64]) -> NDArray[np.float64]:
    """A splashing shot also gains from the target's neighbours, and a tank's loses from our own."""
    if len(rows := HAS_SPLASH[battle.our_kinds].nonzero()[0]):
        splashes, settings = battle.ours_on_theirs(SPLASHES), battle.settings
        neighbours = (battle.their_spacing < settings.splash_radius) & ~np.eye(len(battle.theirs), dtype=bool)
        gains[rows] += settings.splash_share * (gains[rows] @ neighbours.T) * splashes[rows]
        friends = (battle.gaps[~IS_FLYING[battle.our_kinds]] < 0.5).sum(axis=0)
        gains[HURTS_FRIENDS[battle.our_kinds]] /= 1 + friends
    return gains

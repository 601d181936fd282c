"""Chooses the army: the build network proposes units, and the fight model ranks them against the expected enemy."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from ...learning.fights.model import PLACES, Sides
from ..curves import at
from ..fight_model import VALUES, Ground, LearnedFights
from ..view import View
from .controller import Situation

Shares = NDArray[np.float64]
TRIAL_SHARE = 0.1
"""A unit's merit is what it adds when this share of the army's price is spent on it."""
HALF_READY = Ground(they_hold=0.5)


class ArmyChoice:
    """The mix moves a little at each review, so that one sighting does not turn the production over."""

    def __init__(self) -> None:
        self._merits: Shares | None = None
        """By the race's `choosable`, the log of the strength that each adds for its price, less the mix's mean."""
        self._reviewed_seconds = -math.inf

    def mix(self, view: View, situation: Situation, usual: Mapping[str, float]) -> dict[str, float]:
        """`usual` is the hand-coded mix. Its units that are not choosable keep their shares."""
        settings, names = view.settings.strategic.army_choice, list(view.race.choosable)
        room = sum(usual.get(name, 0) for name in names)
        if view.fights is None or not situation.expected_enemy or not room:
            return dict(usual)
        merits = np.zeros(len(names)) if self._merits is None else self._merits
        priors = _priors(view, situation, usual, room)
        if (waited := view.seconds - self._reviewed_seconds) >= settings.review_seconds:
            found = _merits(view, view.fights, situation.expected_enemy, _shares(view, priors, merits))
            merits = self._merits = found + (merits - found) * math.exp(-waited / settings.memory_seconds)
            self._reviewed_seconds = view.seconds
        chosen = {name: room * share for name, share in zip(names, _shares(view, priors, merits).tolist(), strict=True)}
        return {name: share for name, share in {**usual, **chosen}.items() if share}


def _priors(view: View, situation: Situation, usual: Mapping[str, float], room: float) -> Shares:
    """The hand-coded mix and the network's, with what the results of games have taught."""
    settings, priors = view.settings.strategic.army_choice, []
    for name in view.race.choosable:
        prior = usual.get(name, 0) / room + settings.proposal_weight * situation.proposed_army.get(name, 0)
        is_new = name not in usual and any(not view.counts[needed] for needed in view.prices.needs[name])
        priors.append(prior * math.exp(situation.preferences.get(name, 0)) * settings.new_technology_factor**is_new)
    return np.array(priors)


def _shares(view: View, priors: Shares, merits: Shares) -> Shares:
    """Of the army's supply, within the race's limits."""
    settings, most = view.settings.strategic.army_choice, np.array(list(view.race.choosable.values()))
    shares = priors * np.exp(settings.merit_weight * merits)
    for _ in range(3):
        shares = np.minimum(shares / shares.sum(), most)
    shares[shares < min(settings.least_share, shares.max())] = 0
    return shares / shares.sum()


def _merits(view: View, fights: LearnedFights, enemy: Mapping[str, float], shares: Shares) -> Shares:
    """Our army grows by the mix to the enemy's size, and then by each unit in turn."""
    settings, names = view.settings.strategic.army_choice, list(view.race.choosable)
    types, places = [view.kind(name).type for name in names], [PLACES[name] for name in names]
    supply_price, supplies = at(settings.supply_price, view.supply_used), np.array([one.supply for one in types])
    prices = np.array([one.minerals + settings.vespene_price * one.vespene for one in types]) + supply_price * supplies
    sides = fights.sides(view, view.army, view.enemy_army, HALF_READY, enemy)
    our_value, their_value = sides.units.dot(VALUES).tolist()
    size = max(our_value * settings.least_growth, their_value, settings.least_value)
    units = np.repeat(sides.units[None] * np.float32([[1], [size / max(1, their_value)]]), len(names) + 1, axis=0)
    units[:, 0, places] += (size - our_value) * (counts := shares / supplies) / counts.dot(VALUES[places])
    units[np.arange(len(names)), 0, places] += TRIAL_SHARE * size / prices
    research = np.maximum(sides.research, np.float32([[settings.coming_research], [0]]))
    leads = fights.model.lead(Sides(units, units, research, np.broadcast_to(sides.facts, (len(units), 2, 6))))
    gains = np.log(np.clip((leads[:-1] - leads[-1]) / TRIAL_SHARE, 0.1, 3))
    return np.asarray(gains - gains.dot(shares))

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
"""For each of the race's `choosable` units."""
TRIAL_SHARE = 0.1
"""A unit's merit is what it adds when this share of the army's value is spent on it."""
HALF_READY = Ground(they_hold=0.5)
VESPENE_PRICES = (1.0, 1.4, 2.0, 3.0, 5.0)
"""In minerals. The lowest is taken at which the mix needs no more gas than bases give."""


class ArmyChoice:
    """The mix moves a little at each review, so that one sighting does not turn the production over."""

    def __init__(self) -> None:
        self._merits: Shares | None = None
        """The log of the strength that each unit adds for its value."""
        self._shares: Shares | None = None
        self._reviewed_seconds = -math.inf

    def mix(self, view: View, situation: Situation, usual: Mapping[str, float]) -> dict[str, float]:
        """`usual` is the hand-coded mix. Its units that are not choosable keep their shares."""
        settings, names = view.settings.strategic.army_choice, view.race.choosable
        room = sum(usual.get(name, 0) for name in names)
        if view.fights is None or not situation.expected_enemy or not room:
            return dict(usual)
        if self._shares is None or view.seconds >= self._reviewed_seconds + settings.review_seconds:
            priors = _priors(view, situation, usual, room)
            found = _merits(
                view, view.fights, situation.expected_enemy, priors if self._shares is None else self._shares
            )
            kept = math.exp((self._reviewed_seconds - view.seconds) / settings.memory_seconds)
            self._merits = found if self._merits is None else found + kept * (self._merits - found)
            self._shares, self._reviewed_seconds = _shares(view, priors, self._merits), view.seconds
        chosen = {name: room * share for name, share in zip(names, self._shares.tolist(), strict=True)}
        return {name: share for name, share in {**usual, **chosen}.items() if share}


def _priors(view: View, situation: Situation, usual: Mapping[str, float], room: float) -> Shares:
    """The hand-coded mix and the network's, with what the results of games have taught."""
    settings, priors = view.settings.strategic.army_choice, []
    for name in view.race.choosable:
        prior = usual.get(name, 0) / room + settings.proposal_weight * situation.proposed_army.get(name, 0)
        is_new = name not in usual and any(not view.counts[needed] for needed in view.prices.needs[name])
        priors.append(prior * math.exp(situation.preferences.get(name, 0)) * settings.new_technology_factor**is_new)
    return np.array(priors)


def _costs(view: View) -> NDArray[np.float64]:
    """Rows of minerals, vespene and supply."""
    types = [view.kind(name).type for name in view.race.choosable]
    return np.array([(one.minerals, one.vespene, one.supply) for one in types], float).T


def _shares(view: View, priors: Shares, merits: Shares) -> Shares:
    """Of the army's supply, within the race's limits and the gas."""
    settings, most = view.settings.strategic.army_choice, np.array(list(view.race.choosable.values()))
    (minerals, vespene, supply), values = _costs(view), VALUES[[PLACES[name] for name in view.race.choosable]]
    for vespene_price in VESPENE_PRICES:
        prices = minerals + vespene_price * vespene + at(settings.supply_price, view.supply_used) * supply
        shares = _capped(priors * (np.exp(merits) * values / prices) ** settings.merit_weight, most)
        if (shares / supply).dot(vespene) <= settings.most_vespene_share * (shares / supply).dot(minerals + vespene):
            break
    return _capped(np.where(shares < min(settings.least_share, shares.max()), 0, shares), most)


def _capped(weights: Shares, most: Shares) -> Shares:
    """As shares, with what is over a limit going to the others. If all are at their limits, those give way."""
    shares = weights / weights.sum()
    while (is_over := shares > most + 1e-9).any() and (is_free := (shares > 0) & (shares < most)).any():
        excess = (shares - most)[is_over].sum()
        shares = np.minimum(shares, most) + is_free * shares * excess / shares[is_free].sum()
    return np.asarray(shares)


def _merits(view: View, fights: LearnedFights, enemy: Mapping[str, float], shares: Shares) -> Shares:
    """Our army grows by the mix to the enemy's size, and then by each unit in turn."""
    settings, places = view.settings.strategic.army_choice, [PLACES[name] for name in view.race.choosable]
    sides, counts = fights.sides(view, view.army, view.enemy_army, HALF_READY, enemy), shares / _costs(view)[2]
    our_value, their_value = sides.units.dot(VALUES).tolist()
    size = max(our_value * settings.least_growth, their_value, settings.least_value)
    units = np.repeat(sides.units[None] * np.array([[1], [size / max(1, their_value)]]), len(places) + 1, axis=0)
    units[:, 0, places] += (size - our_value) * counts / counts.dot(VALUES[places])
    units[np.arange(len(places)), 0, places] += TRIAL_SHARE * size / VALUES[places]
    research = np.maximum(sides.research, [[settings.coming_research], [0.0]])
    leads = fights.model.lead(Sides(units, units, research, np.repeat(sides.facts[None], len(units), axis=0)))
    return np.asarray(np.log(np.clip((leads[:-1] - leads[-1]) / TRIAL_SHARE, 0.1, 3)))

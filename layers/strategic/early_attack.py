"""When to leave: the cases may send the army out while the stance would keep it at home."""

import math

from ..army import anchor
from ..geometry import centre, near_any
from ..unit import supply, value
from ..view import View
from .controller import Situation
from .threats import ALL_INS
from .trades import RecentTrade

EARLY_ATTACK = "early attack"
KEEP_HOME = ALL_INS | {"air_raid", "tech"}
FULL_ARMY_SUPPLY = 130
RECENT_SECONDS = 40


class EarlyAttack:
    """It stands for a while, since half a walk across the map gains nothing."""

    def __init__(self) -> None:
        self._next_offer_seconds = self._until = -math.inf
        self._is_on = False
        self._lately = RecentTrade()

    def stands(self, view: View) -> bool:
        """Whether one was taken whose time has not run out."""
        return view.seconds < self._until

    def is_on(self, view: View, situation: Situation, confidence: float, *, by_rule: bool) -> bool:
        """Call it at every plan. `by_rule` says that the stance presses anyway. After any attack the army regroups."""
        settings, seconds, was_on = view.settings.strategic.early_attack, view.seconds, self._is_on
        traded = self._lately.look(view, RECENT_SECONDS)
        if by_rule or confidence <= settings.least_confidence or _is_needed_at_home(view, situation):
            self._until = -math.inf
        elif situation.options and seconds >= max(self._until, self._next_offer_seconds):
            self._next_offer_seconds = seconds + settings.decision_seconds
            if _is_free(view) and (was_on or view.advance(anchor(view.army)) <= settings.most_advance):
                features = _features(view, situation, confidence, traded)
                if situation.options.takes(EARLY_ATTACK, view, features, view.race.early_attack):
                    self._until = seconds + settings.commitment_seconds
        self._is_on = self.stands(view)
        if by_rule or (was_on and not self._is_on):
            self._next_offer_seconds = seconds + view.settings.strategic.regroup_seconds
        return self._is_on


def _is_needed_at_home(view: View, situation: Situation) -> bool:
    """The cases know only games in which both sides grow. `tech` is never forgotten, so its time is checked here."""
    is_early = view.build_seconds < view.settings.strategic.threats.all_in_ends_seconds
    return is_early and not situation.threats.isdisjoint(KEEP_HOME)


def _features(view: View, situation: Situation, confidence: float, traded: float) -> dict[str, float]:
    ours, theirs = max(1, view.army_value), max(1, situation.enemy_fielded_value, view.enemy_army_value)
    located = [unit for unit in view.fresh_fighters if unit.kind.is_army]
    enemy_advance = 1 - view.advance(centre(located)) if located else 0
    return {
        "confidence": confidence,
        "win_probability": 0.5 if situation.win_probability is None else situation.win_probability,
        "known_odds": view.odds(view.army, view.enemy_army + view.enemy_defences),
        "army_size": min(1, supply(view.army) / FULL_ARMY_SUPPLY),
        "army_share": ours / (ours + theirs),
        "enemy_known": view.enemy_army_value / theirs,
        "advance": view.advance(anchor(view.army)),
        "enemy_advance": enemy_advance * min(1, 2 * value(located) / theirs),
        "recent_trade": min(1, max(0, 0.5 + traded / ours)),
    }


def _is_free(view: View) -> bool:
    """Whether there is an army that is in no fight, while no base is attacked."""
    settings, tactical = view.settings.strategic.early_attack, view.settings.tactical
    if supply(view.army) < settings.least_army_supply or view.is_attacked or view.is_hunting:
        return False
    met = value(near_any(view.fresh_fighters, view.army, tactical.contact_radius))
    return met <= tactical.stray_share * view.army_value

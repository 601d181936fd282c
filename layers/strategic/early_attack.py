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
"""The threats that need the army at home. The cases know only games in which both sides grow."""
FULL_ARMY_SUPPLY = 130
RECENT_SECONDS = 40


class EarlyAttack:
    """It stands for a while, since half a walk across the map gains nothing."""

    def __init__(self) -> None:
        self._asked_seconds = self._until = -math.inf
        self._lately = RecentTrade()

    def is_on(self, view: View, situation: Situation, confidence: float, *, is_needless: bool) -> bool:
        """Call it at every plan. `is_needless` says that the stance presses anyway."""
        settings, seconds = view.settings.strategic.early_attack, view.seconds
        traded = self._lately.look(view, RECENT_SECONDS)
        is_due = seconds >= max(self._until, self._asked_seconds + settings.decision_seconds)
        if confidence <= settings.least_confidence or not situation.threats.isdisjoint(KEEP_HOME):
            self._until = -math.inf
        elif is_due and situation.options and not is_needless:
            self._asked_seconds = seconds
            if _is_free(view):
                features = _features(view, situation, confidence, traded)
                if situation.options.takes(EARLY_ATTACK, view, features, view.race.early_attack):
                    self._until = seconds + settings.commitment_seconds
        return seconds < self._until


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
    """Whether there is an army that is in no fight, is not needed at home, and has not yet arrived."""
    settings, tactical = view.settings.strategic.early_attack, view.settings.tactical
    if supply(view.army) < settings.least_army_supply or view.is_attacked or view.is_hunting:
        return False
    met = value(near_any(view.fresh_fighters, view.army, tactical.contact_radius))
    return met <= tactical.stray_share * view.army_value and view.advance(anchor(view.army)) <= settings.most_advance

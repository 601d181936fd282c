"""When to leave: the cases may send the army out before the stance would, or hold back one that it sends."""

import math
from collections import deque

from ..army import anchor
from ..geometry import centre, near_any
from ..options import Options
from ..unit import supply, value
from ..view import View
from .controller import Situation
from .threats import ALL_INS

EARLY_ATTACK, LATE_ATTACK = "early attack", "late attack"
FULL_ARMY_SUPPLY = 130
RECENT_SECONDS = 40


class Departure:
    """A change that the cases make stands for a while, since half a walk across the map gains nothing."""

    def __init__(self) -> None:
        self._presses, self._until = False, -math.inf
        self._asked_seconds = self._held_seconds = -math.inf
        self._trades: deque[tuple[float, float]] = deque()
        """The second, and value destroyed less value lost."""

    def presses(self, view: View, situation: Situation, confidence: float, *, by_rule: bool) -> bool:
        settings, seconds = view.settings.strategic.departure, view.seconds
        self._trades.append((seconds, view.memory.killed_value - view.memory.lost_value))
        while self._trades[0][0] < seconds - RECENT_SECONDS:
            self._trades.popleft()
        if self._presses and not _may_go(view, situation, confidence):
            self._until = -math.inf
        if seconds < self._until:
            return self._presses
        if situation.options and seconds >= self._asked_seconds + settings.decision_seconds:
            self._asked_seconds = seconds
            may_change = self._may_hold(view, confidence) if by_rule else _may_go(view, situation, confidence)
            if may_change and _is_free(view) and self._takes(view, situation, situation.options, confidence, by_rule):
                self._presses, self._until = not by_rule, seconds + settings.commitment_seconds
                self._held_seconds = seconds if by_rule else self._held_seconds
                return self._presses
        return by_rule

    def _may_hold(self, view: View, confidence: float) -> bool:
        """Not again and again, since a wait always looks cheap, and not when it can add nothing."""
        settings = view.settings.strategic
        has_rested = view.seconds >= self._held_seconds + settings.departure.hold_every_seconds
        return has_rested and confidence < settings.sure_confidence and view.supply_used < settings.full_supply

    def _takes(self, view: View, situation: Situation, options: Options, confidence: float, by_rule: bool) -> bool:
        ours, theirs = view.army_value, max(1, situation.enemy_fielded_value, view.enemy_army_value)
        located = [unit for unit in view.fresh_fighters if unit.kind.is_army]
        recent = self._trades[-1][1] - self._trades[0][1]
        features = {
            "confidence": confidence,
            "win_probability": 0.5 if situation.win_probability is None else situation.win_probability,
            "known_odds": view.odds(view.army, view.enemy_army + view.enemy_defences),
            "army_size": min(1, supply(view.army) / FULL_ARMY_SUPPLY),
            "army_share": ours / (ours + theirs),
            "enemy_known": view.enemy_army_value / theirs,
            "advance": view.advance(anchor(view.army)),
            "enemy_advance": (1 - view.advance(centre(located))) * min(1, 2 * value(located) / theirs)
            if located
            else 0,
            "recent_trade": min(1, max(0, 0.5 + recent / ours)),
        }
        name = LATE_ATTACK if by_rule else EARLY_ATTACK
        return options.takes(name, view, features, -view.settings.strategic.departure.reluctance)


def _may_go(view: View, situation: Situation, confidence: float) -> bool:
    is_safe = situation.threats.isdisjoint(ALL_INS)
    return is_safe and confidence > view.settings.strategic.departure.least_confidence


def _is_free(view: View) -> bool:
    """Whether there is an army that is in no fight, is not needed at home, and can still turn back."""
    settings, tactical = view.settings.strategic.departure, view.settings.tactical
    if supply(view.army) < settings.least_army_supply or view.is_attacked or view.is_hunting:
        return False
    met = value(near_any(view.fresh_fighters, view.army, tactical.contact_radius))
    return met <= tactical.stray_share * view.army_value and view.advance(anchor(view.army)) <= settings.most_advance

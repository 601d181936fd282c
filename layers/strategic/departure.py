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
        self._asked_seconds = -math.inf
        self._trades: deque[tuple[float, float]] = deque()
        """The second, and value destroyed less value lost."""

    def presses(self, view: View, situation: Situation, confidence: float, *, by_rule: bool) -> bool:
        settings, seconds = view.settings.strategic.departure, view.seconds
        self._trades.append((seconds, view.memory.killed_value - view.memory.lost_value))
        while self._trades[0][0] < seconds - RECENT_SECONDS:
            self._trades.popleft()
        if seconds < self._until:
            return self._presses
        if situation.options and seconds >= self._asked_seconds + settings.decision_seconds:
            self._asked_seconds = seconds
            if self._is_open(view, situation, confidence, by_rule) and self._is_changed(
                view, situation, situation.options, confidence, by_rule
            ):
                self._presses, self._until = not by_rule, seconds + settings.commitment_seconds
                return self._presses
        return by_rule

    def _is_open(self, view: View, situation: Situation, confidence: float, by_rule: bool) -> bool:
        """Not with the armies in contact, against an all-in, or when waiting can add nothing."""
        settings = view.settings.strategic
        if supply(view.army) < settings.departure.least_army_supply or view.is_attacked or view.is_hunting:
            return False
        place = anchor(view.army)
        met = near_any(view.fresh_fighters, view.army, view.settings.tactical.contact_radius)
        if (
            value(met) > view.settings.tactical.stray_share * view.army_value
            or view.advance(place) > settings.departure.most_advance
        ):
            return False
        if by_rule:
            return confidence < settings.sure_confidence and view.supply_used < settings.full_supply
        return situation.threats.isdisjoint(("rush", *ALL_INS)) and confidence > settings.departure.least_confidence

    def _is_changed(self, view: View, situation: Situation, options: Options, confidence: float, by_rule: bool) -> bool:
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

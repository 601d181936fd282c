"""Whether to defend, grow or press."""

import math

from ..curves import at
from ..fight_model import Ground
from ..goals import Stance
from ..unit import supply, value
from ..view import View
from .controller import Situation
from .early_attack import EarlyAttack

ATTACKING = Ground(they_hold=1)


def confidence(view: View, situation: Situation) -> float:
    """Our share of the two armies' strength, moved by the win probability."""
    settings, judged = view.settings.strategic, None
    if view.fights is not None and situation.hidden_enemy:
        share = settings.greedy_hidden_share if "greed" in situation.threats else 1
        hidden = {name: share * count for name, count in situation.hidden_enemy.items()}
        judged = view.fights.odds(view, view.army, view.enemy_army + view.enemy_defences, ATTACKING, hidden)
    log_odds = _estimated_log_odds(view, situation) if judged is None else _log_odds(judged)
    if situation.win_probability is not None:
        fought = view.memory.killed_value + view.memory.lost_value
        lead = _log_odds(situation.win_probability)
        sway = min(lead, 0) + max(0, lead - _log_odds(settings.sure_win_probability))
        log_odds += at(settings.win_probability_weight, fought) * sway
    return 1 / (1 + math.exp(-log_odds))


def _estimated_log_odds(view: View, situation: Situation) -> float:
    settings, ours = view.settings.strategic, view.army_value
    # What we have not seen is taken to be like what we have, if that is much of it, and otherwise like our own army.
    known = view.enemy_army_value
    theirs = known + settings.unseen_weight * max(0, situation.enemy_army_value - known)
    seen = (known + 1) / (theirs + 1)
    by_value = ours / max(1, ours + theirs + value(view.enemy_defences))
    by_fight = _log_odds(view.odds(view.army, view.enemy_army + view.enemy_defences)) + math.log(seen)
    return seen * by_fight + (1 - seen) * _log_odds(by_value)


class StanceChooser:
    """Commits to a stance: a walk across the map takes longer than most reasons for turning back last."""

    def __init__(self) -> None:
        self._pressing_until = self._resting_until = self._defending_until = -math.inf
        self._early_attack = EarlyAttack()
        self._grown = 0.0, 0.0
        """The army's value when it last grew or shrank by much, and the second."""

    def choose(self, view: View, situation: Situation, last: Stance) -> Stance:
        settings, seconds = view.settings.strategic, view.seconds
        sure = confidence(view, situation) if view.army else 0.0
        is_pressing = last == Stance.PRESS and not self._early_attack.stands(view)
        by_rule = _has_no_income(view) or self._presses(view, sure, is_pressing)
        if by_rule:
            if not is_pressing:
                self._pressing_until = seconds + settings.least_press_seconds
            self._resting_until = seconds + settings.regroup_seconds
        if self._early_attack.is_on(view, situation, sure, by_rule=by_rule) or by_rule:
            return Stance.PRESS
        theirs = value(unit for unit in view.enemy_army if unit.kind.is_army)
        if theirs > settings.behind_factor * view.army_value + settings.behind_value:
            self._defending_until = seconds + settings.least_defend_seconds
        return Stance.DEFEND if seconds <= self._defending_until or "rush" in situation.threats else Stance.GROW

    def _presses(self, view: View, sure: float, is_pressing: bool) -> bool:
        settings = view.settings.strategic
        gains_nothing = self._has_stalled(view) and supply(view.army) >= settings.smallest_attack_supply
        if gains_nothing and view.odds(view.army, view.enemy_army) >= settings.stalled_press_odds:
            return True  # It goes to see whether the army that it fears is there.
        if is_pressing and view.seconds < self._pressing_until:
            return _should_press(view, sure, True) or sure > settings.routed_confidence
        if not is_pressing and view.seconds < self._resting_until:
            return supply(view.army) > 0 and sure > settings.sure_confidence
        return _should_press(view, sure, is_pressing)

    def _has_stalled(self, view: View) -> bool:
        settings, (worth, since) = view.settings.strategic, self._grown
        if abs(view.army_value - worth) > settings.stalled_share * worth or not worth:
            self._grown = _, since = view.army_value, view.seconds
        return view.seconds > since + settings.stalled_seconds


def _has_no_income(view: View) -> bool:
    """Nor any to come, so that the army will never be larger."""
    if view.minerals_per_loop or not view.army_value or not view.loop:
        return False
    townhalls = (unit for unit in view.structures if unit.kind.is_townhall)
    return not (view.worker_count and any(unit.kind.is_flying or not unit.is_ready for unit in townhalls))


def _should_press(view: View, sure: float, is_pressing: bool) -> bool:
    """Each test is easier for an attack that has begun."""
    settings, size = view.settings.strategic, supply(view.army)
    full_supply, bank, smallest, margin = (
        settings.full_supply,
        settings.remax_bank,
        settings.smallest_attack_supply,
        0.0,
    )
    if is_pressing:
        full_supply -= settings.keep_pressing_supply
        bank, smallest, margin = bank / 3, smallest / 2, settings.keep_pressing_margin
    if view.supply_used >= full_supply and view.minerals > bank:
        return True
    is_full = view.supply_used >= settings.full_supply
    if is_full and view.odds(view.army, view.enemy_army) >= settings.full_press_odds - margin:
        return True
    return size >= smallest and sure >= at(settings.press_confidence, size) - margin


def _log_odds(share: float) -> float:
    share = min(max(share, 0.02), 0.98)
    return math.log(share / (1 - share))

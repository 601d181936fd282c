"""Whether to defend, grow or press."""

import numpy as np
from scipy.special import expit, logit

from ..goals import Stance
from ..unit import supply, value
from ..view import View
from .controller import Situation

FULL_SUPPLY = 186
REMAX_BANK = 1500
"""With full supply and this much in the bank, waiting gains nothing, however strong the enemy is."""

SMALLEST_ATTACK_SUPPLY = 24
PRESS_ABOVE = ((24, 60, 100), (0.68, 0.61, 0.57))
"""Army supplies, and the confidence that an attack needs at each. A small army fears reinforcements more."""

FULL_PRESS_ABOVE = 0.44
KEEP_PRESSING_MARGIN = 0.09

WIN_PROBABILITY_WEIGHT = ((0, 3000), (0.05, 0.25))
"""The value that both sides have lost, and the weight of the model's log-odds. It knows the enemy only by fights."""

SURE_ABOVE = 0.85
"""A smaller lead only repeats what the armies' sizes say, and counted twice it sends the army into a prepared enemy."""


def confidence(view: View, situation: Situation) -> float:
    """Our share of the two armies' strength, moved by the win probability."""
    known = view.enemy_army + view.enemy_defences
    # What we have not seen is taken to be like what we have, if that is much of it, and otherwise like our own army.
    seen = min(1, (value(view.enemy_army) + 1) / (situation.enemy_army_value + 1))
    by_value = value(view.army) / max(1, value(view.army) + situation.enemy_army_value + value(view.enemy_defences))
    by_fight = _log_odds(view.odds(view.army, known)) + np.log(seen)
    log_odds = seen * by_fight + (1 - seen) * _log_odds(by_value)
    if situation.win_probability is not None:
        fought = view.memory.killed_value + view.memory.lost_value
        lead = _log_odds(situation.win_probability)
        sway = min(lead, 0) + max(0, lead - _log_odds(SURE_ABOVE))
        log_odds += np.interp(fought, *WIN_PROBABILITY_WEIGHT) * sway
    return float(expit(log_odds))


def choose_stance(view: View, situation: Situation, last: Stance) -> Stance:
    ours, size, is_pressing = value(view.army), supply(view.army), last == Stance.PRESS
    is_full = view.supply_used >= FULL_SUPPLY - 25 * is_pressing
    will_mine = view.worker_count and any(
        unit.kind.is_townhall and (unit.kind.is_flying or not unit.is_ready) for unit in view.structures
    )
    has_no_income = bool(ours and view.loop and not view.minerals_per_loop and not will_mine)
    if has_no_income or (is_full and view.minerals > REMAX_BANK / (1 + 2 * is_pressing)):
        return Stance.PRESS
    margin = KEEP_PRESSING_MARGIN * is_pressing
    if view.supply_used >= FULL_SUPPLY and view.odds(view.army, view.enemy_army) >= FULL_PRESS_ABOVE - margin:
        return Stance.PRESS
    needed = np.interp(size, *PRESS_ABOVE) - margin
    if size >= SMALLEST_ATTACK_SUPPLY / (1 + is_pressing) and confidence(view, situation) >= needed:
        return Stance.PRESS
    is_behind = value(unit for unit in view.enemy_army if unit.kind.is_army) > 1.2 * ours + 200
    return Stance.DEFEND if is_behind or "rush" in situation.threats else Stance.GROW


def _log_odds(share: float) -> float:
    return float(logit(min(max(share, 0.02), 0.98)))

"""Whether to defend, grow or press, and where the army waits."""

import numpy as np
from scipy.special import expit, logit

from layers.fight import odds
from layers.geometry import Point, within
from layers.goals import Stance
from layers.strategic.controller import Situation
from layers.unit import supply, value
from layers.view import View

FULL_SUPPLY = 186
REMAX_BANK = 1500
"""With full supply and this much in the bank, waiting gains nothing, however strong the enemy is."""

SMALLEST_ATTACK_SUPPLY = 24
PRESS_ABOVE = ((24, 60, 100), (0.68, 0.61, 0.57))
"""Army supplies, and the confidence that an attack needs at each. A small army fears reinforcements more."""

FULL_PRESS_ABOVE = 0.44
KEEP_PRESSING_MARGIN = 0.09
HOLDS_ABOVE = 0.45
"""At worse odds the rally moves back to the next base."""

WIN_PROBABILITY_WEIGHT = ((0, 3000), (0.05, 0.25))
"""The value that both sides have lost, and the weight of the model's log-odds. It knows the enemy only by fights."""


def confidence(view: View, situation: Situation) -> float:
    """Our share of the two armies' strength, moved by the win probability."""
    known = view.enemy_army + view.enemy_defences
    # What we have not seen is taken to be like what we have, if that is much of it, and otherwise like our own army.
    seen = min(1, (value(view.enemy_army) + 1) / (situation.enemy_army_value + 1))
    by_value = value(view.army) / max(1, value(view.army) + situation.enemy_army_value + value(view.enemy_defences))
    by_fight = _log_odds(odds(view.army, known)) + np.log(seen)
    log_odds = seen * by_fight + (1 - seen) * _log_odds(by_value)
    if situation.win_probability is not None:
        fought = view.memory.killed_value + view.memory.lost_value
        log_odds += np.interp(fought, *WIN_PROBABILITY_WEIGHT) * _log_odds(situation.win_probability)
    return float(expit(log_odds))


def choose_stance(view: View, situation: Situation, last: Stance) -> Stance:
    ours, size, is_pressing = value(view.army), supply(view.army), last == Stance.PRESS
    is_full = view.supply_used >= FULL_SUPPLY - 25 * is_pressing
    has_no_income = bool(ours and view.loop and not view.minerals_per_loop)
    if has_no_income or (is_full and view.minerals > REMAX_BANK / (1 + 2 * is_pressing)):
        return Stance.PRESS
    margin = KEEP_PRESSING_MARGIN * is_pressing
    if view.supply_used >= FULL_SUPPLY and odds(view.army, view.enemy_army) >= FULL_PRESS_ABOVE - margin:
        return Stance.PRESS
    needed = np.interp(size, *PRESS_ABOVE) - margin
    if size >= SMALLEST_ATTACK_SUPPLY / (1 + is_pressing) and confidence(view, situation) >= needed:
        return Stance.PRESS
    is_behind = value(unit for unit in view.enemy_army if unit.kind.is_army) > 1.2 * ours + 200
    return Stance.DEFEND if is_behind or "rush" in situation.threats else Stance.GROW


def choose_rally(view: View, stance: Stance) -> Point:
    """In front of the base nearest to the enemy that we can hold. At home, behind the wall if there is one."""
    terrain = view.terrain
    to_enemy = terrain.to_enemy_starts[view.memory.enemy_start]
    begun_enough = 1 if stance == Stance.DEFEND and not view.race.shares_larvae else 0.3
    held = [base for base, townhall in view.bases.items() if townhall.proto.build_progress >= begun_enough]
    for base in sorted(held, key=lambda base: to_enemy.length(base.pos)):
        if base is terrain.home:
            break
        post = to_enemy.ahead(base.pos, 6)
        friends = within(view.army, post, 30) + within(view.defenders, post, 12)
        if odds(friends, within(view.fresh_fighters, post, 20)) > HOLDS_ABOVE:
            return post
    if terrain.ramp_top is not None and not view.race.shares_larvae:
        return terrain.to_home.ahead(terrain.ramp_top, 5)
    return to_enemy.ahead(terrain.home.pos, 6)


def _log_odds(share: float) -> float:
    return float(logit(min(max(share, 0.02), 0.98)))

"""Which tactics a squad may choose from, and how they rank before any case has been heard."""

from collections.abc import Callable

from layers.geometry import centre, near_any
from layers.goals import Stance
from layers.tactical.squads import CONTACT_RADIUS, Squad
from layers.tactical.tactics import ARRIVED, ATTACK, CONQUER, EXPLORE, RETREAT, is_hunting, least_known_base

Prior = Callable[[Squad], dict[str, float]]
"""A head start for each tactic, on the scale of the reward. A tactic that it leaves out gets none."""

ENGAGE_ABOVE = 0.52
COMMITMENT = 0.09
"""A squad that is already fighting stays in at worse odds, since running away under fire costs as well."""

HOME_BONUS = 0.1
"""At home there is nowhere to run, and reinforcements are close."""

BANK_BONUS = 0.2
"""With full supply and money to rebuild, even a poor trade is a gain."""

ARTILLERY_RANGE = 7
"""Waiting for an enemy with this range only gives it free shots."""

ROUT_ABOVE = 0.68
POINTS_PER_ODDS = 8
STALE_SECONDS = 100


def prior(squad: Squad) -> dict[str, float]:
    view, stance = squad.view, squad.goal.stance
    is_troubled = bool(squad.intruders) or squad.local_odds < 0.85
    if is_troubled:
        needed = ENGAGE_ABOVE - COMMITMENT * (squad.tactic == ATTACK and bool(squad.foes))
        is_at_home = abs(squad.pos - squad.goal.rally) < ARRIVED or near_any(squad.intruders, view.townhalls, 12)
        needed -= HOME_BONUS * bool(is_at_home)
        needed -= BANK_BONUS * (view.supply_used > 190) * min(1, view.minerals / 2500)
        edge = max(-1, min(1, POINTS_PER_ODDS * (squad.local_odds - needed)))
        if stance != Stance.PRESS and squad.local_odds < ROUT_ABOVE and _had_better_wait(squad):
            edge = min(edge, -0.3)
        return {ATTACK: edge, EXPLORE: -2, CONQUER: -1.5}
    if stance == Stance.PRESS:
        return {ATTACK: 0.6, CONQUER: 0.4, EXPLORE: 0.8 if is_hunting(view) else -0.5, RETREAT: -0.5}
    base = least_known_base(view)
    is_stale = base is not None and view.seconds_unseen(base.pos) > STALE_SECONDS and len(squad.units) >= 6
    is_growing = stance == Stance.GROW and len(view.bases) >= 2 and squad.overall_odds > 0.6
    return {ATTACK: -0.8, RETREAT: 0.3, EXPLORE: 0.4 if is_stale else -0.2, CONQUER: 0.1 if is_growing else -0.6}


def _had_better_wait(squad: Squad) -> bool:
    """Whether the enemy does no harm where it is, or must walk into the fire of a squad that stands ready."""
    rally = squad.goal.rally
    if abs(squad.pos - rally) >= ARRIVED:
        return not squad.intruders
    is_coming = not squad.intruders or abs(centre(squad.intruders) - rally) < CONTACT_RADIUS
    return is_coming and all(foe.kind.ground_range < ARTILLERY_RANGE for foe in squad.foes)

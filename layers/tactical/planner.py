"""Which tactics a squad may choose from, and how they rank before any case has been heard."""

from collections.abc import Callable

from ..geometry import centre, near_any, nearest
from ..goals import Stance
from .squads import ARTILLERY_RANGE, CONTACT_RADIUS, Squad
from .tactics import ATTACK, CONQUER, EXPLORE, RETREAT, least_known_base

Prior = Callable[[Squad], dict[str, float]]
"""A head start for each tactic, on the scale of the reward. A tactic that it leaves out gets none."""

ENGAGE_ABOVE = 0.51
COMMITMENT = 0.09
"""A squad that is already fighting stays in at worse odds, since running away under fire costs as well."""

RELUCTANCE = 0.03
"""One that has turned away needs better odds to turn back."""

PURSUIT_BONUS = 0.06
"""Running from faster enemies costs more than fighting them."""

ALL_IN_BONUS = 0.04
MAIN_RADIUS = 20
HOME_BONUS = 0.09
"""At home there is nowhere to run, and reinforcements are close."""

BANK_BONUS = 0.2
"""With full supply and money to rebuild, even a poor trade is a gain."""

ROUT_ABOVE = {Stance.GROW: 0.7, Stance.DEFEND: 0.8}
"""The odds at which a squad leaves a good position to go after the enemy."""

POINTS_PER_ODDS = 8
STALE_SECONDS = 100


def prior(squad: Squad) -> dict[str, float]:
    view, stance = squad.view, squad.goal.stance
    is_troubled = bool(squad.intruders) or squad.local_odds < 0.85
    if is_troubled:
        edge = max(-1, min(1, POINTS_PER_ODDS * (squad.local_odds - _odds_needed(squad))))
        if stance != Stance.PRESS and squad.local_odds < ROUT_ABOVE[stance] and _had_better_wait(squad):
            edge = min(edge, -0.3)
        return {ATTACK: edge, EXPLORE: -2, CONQUER: -1.5}
    if stance == Stance.PRESS:
        return {ATTACK: 0.6, CONQUER: 0.4, EXPLORE: 0.8 if view.is_hunting else -0.5, RETREAT: -0.5}
    base = least_known_base(view)
    is_stale = base is not None and view.seconds_unseen(base.pos) > STALE_SECONDS and len(squad.units) >= 6
    is_stale = is_stale and not squad.goal.is_all_in
    is_growing = stance == Stance.GROW and len(view.bases) >= 2 and squad.overall_odds > 0.6
    return {ATTACK: -0.8, RETREAT: 0.3, EXPLORE: 0.4 if is_stale else -0.2, CONQUER: 0.1 if is_growing else -0.6}


def _odds_needed(squad: Squad) -> float:
    view = squad.view
    needed = ENGAGE_ABOVE - ALL_IN_BONUS * squad.goal.is_all_in
    if squad.tactic == ATTACK and squad.foes:
        needed -= COMMITMENT * (1 if squad.is_locked else 0.5)
    elif squad.tactic == RETREAT and squad.foes:
        needed += RELUCTANCE
    needed -= PURSUIT_BONUS * squad.pursuer_share if squad.is_locked else 0
    if squad.intruders:
        at_stake = len(near_any(view.workers, squad.intruders, 18)) / max(1, len(view.workers))
        is_at_post = abs(nearest(squad.intruders, squad.goal.rally).pos - squad.goal.rally) < CONTACT_RADIUS
        is_in_main = abs(centre(squad.intruders) - view.terrain.home.pos) < MAIN_RADIUS
        needed -= HOME_BONUS * min(1.5, 2 * at_stake + is_at_post + is_in_main)
    return needed - BANK_BONUS * (view.supply_used > 190) * min(1, view.minerals / 2500)


def _had_better_wait(squad: Squad) -> bool:
    """Whether the enemy does no harm where it is, or must walk into the fire of a squad that stands ready."""
    rally = squad.goal.rally
    if (squad.is_locked and not squad.holds_the_ramp) or near_any(squad.intruders, squad.view.workers, 6):
        return False
    if not squad.is_at_rally:
        return not squad.intruders
    is_coming = not squad.intruders or abs(centre(squad.intruders) - rally) < CONTACT_RADIUS
    return is_coming and all(foe.kind.ground_range < ARTILLERY_RANGE for foe in squad.foes)

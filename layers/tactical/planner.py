"""Which tactics a squad may choose from, and how they rank before any case has been heard."""

from collections.abc import Callable

from ..geometry import centre, near_any, within
from ..goals import Stance
from .squads import Squad
from .tactics import ATTACK, CONQUER, EXPLORE, RETREAT, least_known_base

Prior = Callable[[Squad], dict[str, float]]
"""A head start for each tactic, on the scale of the reward. A tactic that it leaves out gets none."""


def prior(squad: Squad) -> dict[str, float]:
    """The hand-coded head start of each tactic, which is added to its learned utility. One that is left out has 0."""
    view, stance, settings = squad.view, squad.goal.stance, squad.settings
    is_troubled = bool(squad.intruders) or squad.local_odds < settings.untroubled_odds
    if is_troubled:
        edge = max(-1, min(1, settings.points_per_odds * (squad.local_odds - _odds_needed(squad))))
        rout_odds = settings.rout_odds_growing if stance == Stance.GROW else settings.rout_odds_defending
        if stance != Stance.PRESS and squad.local_odds < rout_odds and _had_better_wait(squad):
            edge = min(edge, -0.3)
        return {ATTACK: edge, EXPLORE: -2, CONQUER: -1.5}
    if stance == Stance.PRESS:
        return {ATTACK: 0.6, CONQUER: 0.4, EXPLORE: 0.8 if view.is_hunting else -0.5, RETREAT: -0.5}
    can_explore = len(squad.units) >= settings.fewest_to_explore and not squad.goal.is_all_in
    base = least_known_base(view) if can_explore else None
    is_stale = base is not None and view.seconds_unseen(base.pos) > settings.stale_base_seconds
    is_growing = stance == Stance.GROW and len(view.bases) >= 2 and squad.overall_odds > settings.conquer_odds
    return {ATTACK: -0.8, RETREAT: 0.3, EXPLORE: 0.4 if is_stale else -0.2, CONQUER: 0.1 if is_growing else -0.6}


def _odds_needed(squad: Squad) -> float:
    view, settings = squad.view, squad.settings
    needed = settings.engage_odds - settings.all_in_bonus * squad.goal.is_all_in
    if squad.tactic == ATTACK and squad.foes:
        needed -= settings.commitment * (1 if squad.is_locked else 0.5)
    elif squad.tactic == RETREAT and squad.foes:
        needed += settings.reluctance
    needed -= settings.pursuit_bonus * squad.pursuer_share if squad.is_locked else 0
    if squad.intruders:
        threatened = near_any(view.workers, squad.intruders, settings.workers_at_stake_radius)
        at_stake = len(threatened) / max(1, len(view.workers))
        is_at_post = bool(within(squad.intruders, squad.goal.rally, settings.contact_radius))
        is_in_main = abs(centre(squad.intruders) - view.terrain.home.pos) < settings.main_radius
        needed -= settings.home_bonus * min(1.5, 2 * at_stake + is_at_post + is_in_main)
    if view.supply_used > settings.bank_supply:
        needed -= settings.bank_bonus * min(1, view.minerals / settings.bank_minerals)
    return needed


def _had_better_wait(squad: Squad) -> bool:
    """Whether the enemy does no harm where it is, or must walk into the fire of a squad that stands ready."""
    rally, settings = squad.goal.rally, squad.settings
    if squad.waits_in_cover:
        return True
    if (squad.is_locked and not squad.holds_the_ramp) or near_any(squad.intruders, squad.view.workers, 6):
        return False
    if not squad.is_at_rally:
        return not squad.intruders
    is_coming = not squad.intruders or abs(centre(squad.intruders) - rally) < settings.contact_radius
    return is_coming and all(foe.kind.ground_range < settings.artillery_range for foe in squad.foes)

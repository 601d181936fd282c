"""carl play --bot examples/own_tactic.py:Raider:terran"""

from carl_sc2 import TACTICS, CarlBot, Mission, Mode, Parts, Squad, prior


def raid(squad: Squad) -> list[Mission]:
    return [Mission(squad.tags, Mode.FIGHT, squad.view.memory.enemy_start.mineral_line)]


def prior_with_raid(squad: Squad) -> dict[str, float]:
    """Give the new tactic a head start where it looks good. The cases will say whether it is."""
    return prior(squad) | {"Raid": 1.0 if len(squad.units) >= 8 and squad.overall_odds > 0.7 else -1.0}


class Raider(CarlBot):
    parts = Parts(tactics=TACTICS | {"Raid": raid}, prior=prior_with_raid)

"""Has the case-based learner command the field army through one trial after another."""

from collections.abc import Mapping
from typing import NamedTuple

from ....layers.geometry import clusters, near_any
from ....layers.goals import Goal, Mission, Mode
from ....layers.reactive.scene import Scene
from ....layers.tactical.squads import CONTACT_RADIUS
from ....layers.tactical.tactics import ATTACK, RETREAT
from ....layers.view import View
from ....learning.cases.learner import CaseLearner
from .campaign import Campaign
from .drill import drill
from .features import BATTALION_GAP, Feature, worth
from .tactics import TACTICS

SHORTEST_SECONDS, LONGEST_IDLE_SECONDS, LONGEST_SECONDS = 2, 15, 40
"""Between decisions."""
HEAVY_LOSS = 0.14
"""As a share of the troops at the start."""


class Tally(NamedTuple):
    seconds: float
    troops: int
    killed: int
    territories: int
    enemy_territories: int


def _tally(campaign: Campaign) -> Tally:
    territories = len(campaign.garrisons), len(campaign.enemy_territories)
    return Tally(campaign.seconds, len(campaign.view.army), campaign.killed, *territories)


def has_run_its_course(tactic: str, campaign: Campaign, before: Tally) -> bool:
    """A tactic lasts until something has come of it, so that its reward is its own."""
    now = _tally(campaign)
    waited, is_idle = now.seconds - before.seconds, tactic == RETREAT or (tactic == ATTACK and not campaign.sightings)
    return waited >= SHORTEST_SECONDS and (
        waited >= (LONGEST_IDLE_SECONDS if is_idle else LONGEST_SECONDS)
        or now.territories != before.territories
        or now.enemy_territories > before.enemy_territories
        or before.troops - now.troops >= HEAVY_LOSS * campaign.troops
        or (now.killed > before.killed and not near_any(campaign.in_sight, campaign.field_army, CONTACT_RADIUS))
    )


class TerritoryCommander:
    campaign: Campaign

    def __init__(self, learner: CaseLearner, features: Mapping[str, Feature]) -> None:
        self._learner = learner
        self._features = features
        self._missions: list[Mission] = []
        self.tactics: list[str] = []
        """This trial's decisions."""

    def begin(self, campaign: Campaign) -> None:
        self.campaign, self.tactics = campaign, []
        self._worth, self._decided_at = worth(campaign), _tally(campaign)

    def command(self, view: View, goal: Goal) -> list[Mission]:
        """Its missions go to `carry_out`, and none to the bot's usual unit control."""
        campaign = self.campaign
        campaign.update(view)
        self._missions = []
        if field_army := campaign.field_army:
            self._decide_if_due()
            tactic = TACTICS[self.tactics[-1]]
            self._missions = [tactic(campaign, battalion) for battalion in clusters(field_army, BATTALION_GAP)]
        self._missions += [Mission(tags, Mode.HOLD, place) for place, tags in campaign.garrisons.items()]
        return []

    def carry_out(self, scene: Scene) -> None:
        drill(scene.view, self._missions, scene.commands)

    def finish(self, view: View, final_reward: float) -> None:
        self._learner.finish(self._take_reward() + final_reward)

    def _decide_if_due(self) -> None:
        campaign = self.campaign
        if not self.tactics or has_run_its_course(self.tactics[-1], campaign, self._decided_at):
            state = [feature(campaign) for feature in self._features.values()]
            self.tactics.append(self._learner.decide(state, self._take_reward()).action)
            self._decided_at = _tally(campaign)

    def _take_reward(self) -> float:
        before, self._worth = self._worth, worth(self.campaign)
        return self._worth - before

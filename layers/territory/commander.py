"""Has the case-based learner command the field army through one trial after another."""

from collections.abc import Mapping

from gamedata.clock import LOOPS_PER_SECOND
from layers.geometry import clusters
from layers.goals import Goal, Mission, Mode
from layers.reactive.scene import Scene
from layers.territory.campaign import Campaign
from layers.territory.drill import drill
from layers.territory.features import BATTALION_GAP, Feature, measures, score
from layers.territory.tactics import TACTICS
from layers.view import View
from learning.cases.learner import CaseLearner

DECISION_LOOPS = 20 * LOOPS_PER_SECOND
SHORTEST_DECISION_LOOPS = 3 * LOOPS_PER_SECOND
"""A change in the score of this much, such as a troop lost or a territory taken, brings a decision forward to here."""
NOTABLE_CHANGE = 0.4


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
        self._score, self._decided_loop = score(measures(campaign)), 0

    def command(self, view: View, goal: Goal) -> list[Mission]:
        """Its missions go to `carry_out`, and none to the bot's usual unit control."""
        campaign = self.campaign
        campaign.update(view)
        self._missions = []
        if field_army := campaign.field_army:
            self._decide_if_due(view.loop)
            tactic = TACTICS[self.tactics[-1]]
            self._missions = [tactic(campaign, battalion) for battalion in clusters(field_army, BATTALION_GAP)]
        self._missions += [Mission(tags, Mode.HOLD, place) for place, tags in campaign.garrisons.items()]
        return []

    def carry_out(self, scene: Scene) -> None:
        drill(scene.view, self._missions, scene.commands)

    def finish(self, view: View, final_reward: float) -> None:
        self._learner.finish(score(measures(self.campaign)) - self._score + final_reward)

    def _decide_if_due(self, loop: int) -> None:
        waited = loop - self._decided_loop
        if self.tactics and waited < SHORTEST_DECISION_LOOPS:
            return
        now = score(measures(self.campaign))
        if not self.tactics or waited >= DECISION_LOOPS or abs(now - self._score) >= NOTABLE_CHANGE:
            state = [feature(self.campaign) for feature in self._features.values()]
            self.tactics.append(self._learner.decide(state, now - self._score).action)
            self._score, self._decided_loop = now, loop

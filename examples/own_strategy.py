"""carl play --bot examples/own_strategy.py:Impatient:terran"""

from carl_sc2.bot.carl_bot import CarlBot
from carl_sc2.layers.goals import Stance
from carl_sc2.layers.parts import Parts
from carl_sc2.layers.strategic.controller import Situation
from carl_sc2.layers.strategic.planner import Strategy
from carl_sc2.layers.view import View


class PressWithTen(Strategy):
    def stance(self, view: View, situation: Situation) -> Stance:
        return Stance.PRESS if len(view.army) >= 10 else super().stance(view, situation)


class Impatient(CarlBot):
    parts = Parts(strategy=PressWithTen)

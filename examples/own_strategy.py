"""carl play --bot examples/own_strategy.py:Impatient:terran"""

from bot.carl_bot import CarlBot
from layers.goals import Stance
from layers.parts import Parts
from layers.strategic.controller import Situation
from layers.strategic.planner import Strategy
from layers.view import View


class PressWithTen(Strategy):
    def stance(self, view: View, situation: Situation) -> Stance:
        return Stance.PRESS if len(view.army) >= 10 else super().stance(view, situation)


class Impatient(CarlBot):
    parts = Parts(strategy=PressWithTen)

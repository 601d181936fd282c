"""carl play --bot examples/own_strategy.py:Impatient:terran"""

from carl_sc2 import CarlBot, Parts, Situation, Stance, Strategy, View


class PressWithTen(Strategy):
    def stance(self, view: View, situation: Situation) -> Stance:
        return Stance.PRESS if len(view.army) >= 10 else super().stance(view, situation)


class Impatient(CarlBot):
    parts = Parts(strategy=PressWithTen)

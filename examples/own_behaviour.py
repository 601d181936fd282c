"""carl play --bot examples/own_behaviour.py:Merciful:terran"""

from carl_sc2 import BEHAVIOURS, CarlBot, Fighter, Parts, Scene


def go_home_when_hurt(fighter: Fighter, scene: Scene) -> bool:
    if fighter.unit.life_share > 0.3:
        return False
    scene.commands.move(fighter.unit, scene.goal.rally)
    return True


class Merciful(CarlBot):
    parts = Parts(behaviours=BEHAVIOURS | {"Marine": (go_home_when_hurt, *BEHAVIOURS["Marine"])})

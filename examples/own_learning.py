"""carl play --bot examples/own_learning.py:Careful:terran"""

from carl_sc2 import FEATURES, CarlBot, Parts, Squad, View


def air_share(squad: Squad) -> float:
    return sum(unit.kind.is_flying for unit in squad.units) / len(squad.units)


def losses_count_double(view: View) -> float:
    return (view.memory.killed_value - 2 * view.memory.lost_value) / 1000


class Careful(CarlBot):
    parts = Parts(features=FEATURES | {"air_share": air_share}, score=losses_count_double)

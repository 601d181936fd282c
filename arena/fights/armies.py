"""The armies of the staged fights, as shares of a budget."""

from collections.abc import Mapping

from ...gamedata.units import Race
from ...layers.kinds import KINDS

Army = Mapping[str, int]
Mix = dict[str, float]

MIXES: dict[str, Mix] = {
    "bio": {"Marine": 5, "Marauder": 3, "Medivac": 2},
    "bio tank": {"Marine": 4.5, "Marauder": 1.5, "SiegeTank": 3, "Medivac": 1.5},
    "bio ghost": {"Marine": 3, "Marauder": 2.5, "Ghost": 2, "WidowMine": 1, "Liberator": 1, "Medivac": 1.5},
    "mech": {"HellionTank": 2, "SiegeTank": 4, "Cyclone": 1.5, "Thor": 1.5, "VikingFighter": 0.7, "Raven": 0.7},
    "gateway": {"Zealot": 3, "Stalker": 5, "Sentry": 1, "Immortal": 1.5},
    "colossus": {"Zealot": 2.5, "Stalker": 3, "Sentry": 0.5, "Immortal": 1.5, "Colossus": 3},
    "templar": {"Zealot": 3.5, "Stalker": 1.5, "Immortal": 2, "HighTemplar": 2, "Archon": 1.5},
    "disruptor": {"Zealot": 2, "Stalker": 4.5, "Disruptor": 3, "Sentry": 0.5},
    "roach": {"Roach": 6.5, "Ravager": 3.5},
    "hydralisk": {"Roach": 3.5, "Hydralisk": 3.5, "LurkerMP": 2, "Viper": 1},
    "baneling": {"Zergling": 3, "Baneling": 3, "Hydralisk": 3, "Infestor": 1},
    "hive": {"Zergling": 2, "Ultralisk": 2.5, "Corruptor": 1, "BroodLord": 3, "Hydralisk": 1, "Infestor": 1},
}

DETECTORS = {Race.TERRAN: "Raven", Race.PROTOSS: "Observer", Race.ZERG: "Overseer"}
CLOAKED = {"LurkerMP", "WidowMine", "DarkTemplar"}


def buy(mix: Mix, budget: float) -> Army:
    """The most expensive units first, so that the cheapest make up the difference."""
    army, shares = {}, sum(mix.values())
    for name in sorted(mix, key=lambda name: -KINDS[name].value):
        army[name] = max(0, round(budget * mix[name] / shares / KINDS[name].value))
        budget, shares = budget - army[name] * KINDS[name].value, shares - mix[name]
    return {name: count for name, count in army.items() if count}


def with_detector(army: Army, enemy: Army) -> Army:
    return {DETECTORS[race_of(army)]: 1, **army} if CLOAKED & enemy.keys() else army


def race_of(army: Army) -> Race:
    return KINDS[next(iter(army))].type.race

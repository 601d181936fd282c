"""The armies of the staged fights, as shares of a budget."""

import random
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

# fmt: off
FIGHTERS = {
    Race.TERRAN: (
        "Marine", "Marauder", "SiegeTank", "Medivac", "Ghost", "Hellion", "HellionTank", "WidowMine", "Cyclone", "Thor",
        "VikingFighter", "Liberator", "Banshee", "Battlecruiser", "Raven",
    ),
    Race.PROTOSS: (
        "Zealot", "Stalker", "Immortal", "Adept", "Sentry", "HighTemplar", "Archon", "Colossus", "Disruptor", "Phoenix",
        "VoidRay", "Tempest", "Carrier",
    ),
    Race.ZERG: (
        "Zergling", "Roach", "Hydralisk", "Baneling", "Ravager", "LurkerMP", "Infestor", "Ultralisk", "Mutalisk",
        "Corruptor", "BroodLord", "Viper",
    ),
}
# fmt: on
STAPLES = 3
"""So many at the head of each race's list can be the body of an army."""


def buy(mix: Mix, budget: float) -> Army:
    """The most expensive units first, so that the cheapest make up the difference."""
    army, shares = {}, sum(mix.values())
    for name in sorted(mix, key=lambda name: -KINDS[name].value):
        army[name] = max(0, round(budget * mix[name] / shares / KINDS[name].value))
        budget, shares = budget - army[name] * KINDS[name].value, shares - mix[name]
    return {name: count for name, count in army.items() if count}


def random_mix(dice: random.Random) -> Mix:
    """One or two staples, and up to three units of any other kind."""
    names = FIGHTERS[dice.choice(list(FIGHTERS))]
    mix = {name: dice.uniform(0.4, 2) for name in dice.sample(names, dice.randint(1, 3))}
    return mix | {name: dice.uniform(1, 3) for name in dice.sample(names[:STAPLES], dice.randint(1, 2))}


def with_detector(army: Army, enemy: Army) -> Army:
    return {DETECTORS[race_of(army)]: 1, **army} if CLOAKED & enemy.keys() else army


def race_of(army: Army) -> Race:
    return KINDS[next(iter(army))].type.race

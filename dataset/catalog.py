"""What a record counts: units, structures and research, by name, so that they carry across builds of the game."""

import re
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations_with_replacement

from ..gamedata.abilities import ABILITIES
from ..gamedata.production import RECIPES, RECIPES_BY_PRODUCT, Method
from ..gamedata.units import UNIT_VARIANTS, UNITS, UNITS_BY_ID, Race, UnitType
from ..gamedata.upgrades import UPGRADES, Upgrade

RACES = (Race.TERRAN, Race.PROTOSS, Race.ZERG)
"""In the order in which the paper names matchups."""
NOTHING = "Nothing"


class Verb(StrEnum):
    """The paper's four groups of action."""

    BUILD = "Build"
    TRAIN = "Train"
    RESEARCH = "Research"
    MORPH = "Morph"


_VERBS = {
    Method.BUILD: Verb.BUILD,
    Method.ADDON: Verb.BUILD,
    Method.TRAIN: Verb.TRAIN,
    Method.LARVA: Verb.TRAIN,
    Method.WARP: Verb.TRAIN,
    Method.MORPH: Verb.MORPH,
    Method.MERGE: Verb.MORPH,
}
_PLACING = (Method.BUILD, Method.ADDON, Method.WARP, Method.MERGE)
_SAME_AS = {"WarpGate": "Gateway", "AssimilatorRich": "Assimilator", "ExtractorRich": "Extractor"}
_SAME_AS |= {"RefineryRich": "Refinery"}
_EARLIER_RESEARCH = {"hydraliskspeed": (67, "EvolveMuscularAugments")}
"""Today's research under the name and id that it had before patch 3.8."""


@dataclass(frozen=True, slots=True)
class Thing:
    """A unit, a structure or a piece of research. Its modes (sieged, burrowed, lifted) are the same thing."""

    name: str
    race: Race
    verb: Verb | None
    """None for what no macro command makes, such as a larva or a creep tumour."""
    minerals: int = 0
    """What one order costs."""
    vespene: int = 0
    supply: float = 0.0
    loops: int = 0
    value: int = 0
    """Minerals and vespene that went into one."""
    is_structure: bool = False
    is_worker: bool = False
    is_army: bool = False
    is_placed: bool = False
    """It stands on the map while it is made, so a replay shows its start."""
    uses_drone: bool = False
    supply_provided: int = 0

    @property
    def is_research(self) -> bool:
        return self.verb is Verb.RESEARCH

    @property
    def is_landmark(self) -> bool:
        """A structure that anyone nearby sees, as a creep tumour is not."""
        return self.is_structure and self.name != "CreepTumor"

    @property
    def is_brood(self) -> bool:
        """A larva or a cocoon, whose end is no loss."""
        return self.name in ("Larva", "Egg")


def _counted_as(unit: UnitType) -> str | None:
    if unit.race is Race.NEUTRAL or not unit.sight or "retired" in unit.traits:
        return None
    if "temporary" in unit.traits and unit.name != "MULE":
        return None
    return "Egg" if "cocoon" in unit.traits else _SAME_AS.get(unit.name, unit.unit_alias or unit.name)


def _unit_thing(unit: UnitType) -> Thing:
    recipes = [recipe for recipe in RECIPES_BY_PRODUCT.get(unit.name, ()) if recipe.method in _VERBS]
    if not recipes or unit.name == "CreepTumor":
        value = 0 if unit.name == "MULE" else unit.minerals + unit.vespene
        return Thing(unit.name, unit.race, None, value=value, is_structure=unit.is_structure, is_placed=bool(recipes))
    usual = recipes[0]
    return Thing(
        unit.name,
        unit.race,
        _VERBS[usual.method],
        usual.minerals,
        usual.vespene,
        usual.supply,
        round(usual.loops),
        unit.minerals + unit.vespene,
        unit.is_structure,
        unit.is_worker,
        is_army=unit.supply > 0 and not unit.is_worker,
        is_placed=any(recipe.method in _PLACING for recipe in recipes),
        uses_drone="Drone" in usual.makers,
        supply_provided=round(unit.supply_provided),
    )


def _research_thing(upgrade: Upgrade) -> Thing:
    return Thing(upgrade.name, upgrade.race, Verb.RESEARCH, upgrade.minerals, upgrade.vespene, 0, round(upgrade.loops))


_COUNTED_AS = {unit.name: name for unit in UNITS.values() if (name := _counted_as(unit))}
_RESEARCH = [upgrade for upgrade in UPGRADES.values() if upgrade.researched_at]

THINGS = tuple(
    sorted(
        [*(_unit_thing(UNITS[name]) for name in set(_COUNTED_AS.values())), *map(_research_thing, _RESEARCH)],
        key=lambda thing: (RACES.index(thing.race), thing.is_research, thing.name),
    )
)
"""Records name a thing by its place here. Those of one race are together."""
NUMBER = {thing.name: number for number, thing in enumerate(THINGS)}
OF_RACE = {race: tuple(thing for thing in THINGS if thing.race is race) for race in RACES}

BY_UNIT_NAME = {unit: NUMBER[name] for unit, name in _COUNTED_AS.items()}
BY_UNIT_ID = {UNITS[unit].id: number for unit, number in BY_UNIT_NAME.items()}
BY_UPGRADE_NAME = {upgrade.name: NUMBER[upgrade.name] for upgrade in _RESEARCH}
BY_UPGRADE_ID = {upgrade.id: NUMBER[upgrade.name] for upgrade in _RESEARCH}
BY_UNIT_NAME |= {variant: NUMBER[name] for variant, (_, name) in UNIT_VARIANTS.items()}
BY_UNIT_ID |= {id_: NUMBER[name] for id_, name in UNIT_VARIANTS.values()}
BY_UPGRADE_NAME |= {earlier: NUMBER[name] for earlier, (_, name) in _EARLIER_RESEARCH.items()}
BY_UPGRADE_ID |= {id_: NUMBER[name] for id_, name in _EARLIER_RESEARCH.values()}
BY_ABILITY_ID = {
    ABILITIES[ability].id: number
    for ability, number in [
        *((recipe.ability, BY_UNIT_NAME.get(recipe.product)) for recipe in RECIPES if recipe.method in _VERBS),
        *((name, NUMBER[upgrade.name]) for upgrade in _RESEARCH for name in (upgrade.ability, upgrade.listed_ability)),
    ]
    if ability and number is not None and THINGS[number].verb
}
"""What each macro command starts."""
PLACING_ABILITY_IDS = {ABILITIES[recipe.ability].id for recipe in RECIPES if recipe.method in _PLACING}

ACTIONS = {race: (NOTHING, *(thing.name for thing in OF_RACE[race] if thing.verb)) for race in RACES}
"""The labels of each race. A label is a place in its tuple, and 0 is "do nothing"."""
LABEL = tuple(ACTIONS[thing.race].index(thing.name) if thing.verb else 0 for thing in THINGS)
"""The label of each thing."""

LONGEST_BUILD_LOOPS = max(thing.loops for thing in THINGS)

# Left out on purpose, as is whatever the tables list as temporary or retired.
_DUMMIES = {"BroodlingEscort": 143, "InvisibleTargetDummy": 607, "LocustMPPrecursor": 799}
_DUMMIES |= {"ReleaseInterceptorsBeacon": 800, "ParasiticBombRelayDummy": 1942, "SpecialNexus": 0}
"""Units by which the game carries out a spell or an attack, with their ids. One has none in the API."""
_BEACON_IDS = range(296, 311)
_KNOWN_UNIT_IDS = {*BY_UNIT_ID, *UNITS_BY_ID, *_DUMMIES.values(), *_BEACON_IDS}
_RETIRED_RESEARCH = {"EnhancedShockwaves", "InfestorEnergyUpgrade", "UltraliskBurrowChargeUpgrade"}
_COSMETIC = re.compile(r"RewardDance\w+|Spray\w+|\w+Skin|ColossusTal|GhostAlternate|GameHeartActive")
LAST_UPGRADE_ID = 305
"""The API's ids up to this one are of research in the tables, retired research and cosmetics."""


def is_known_unit(name: str) -> bool:
    """Whether a player's unit of this name is counted, or is left out on purpose."""
    return name in BY_UNIT_NAME or name in UNITS or name in _DUMMIES or name.startswith("Beacon")


def is_known_unit_id(id_: int) -> bool:
    return id_ in _KNOWN_UNIT_IDS


def is_known_upgrade(name: str) -> bool:
    return name in BY_UPGRADE_NAME or name in UPGRADES or name in _RETIRED_RESEARCH or bool(_COSMETIC.fullmatch(name))


def matchup(race: Race, enemy_race: Race) -> str:
    """One of the paper's six, such as `TvZ`, whichever side is asked."""
    return "v".join(each.name[0] for each in sorted((race, enemy_race), key=RACES.index))


MATCHUPS = tuple(matchup(*races) for races in combinations_with_replacement(RACES, 2))

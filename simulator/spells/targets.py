"""The words in which a spell says whom it may be cast on, and whom it reaches."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ...gamedata.production import RECIPES, Method
from ...gamedata.units import Attribute
from ...gamedata.upgrades import UPGRADES
from ..engine.commands import Refusal, Result
from ..state.codes import AIR, GROUND, NEUTRAL
from ..state.stats import attribute_mask
from ..state.unit import Unit

PRODUCTIVE = {maker for recipe in RECIPES if recipe.method is not Method.MODE for maker in recipe.makers}
PRODUCTIVE |= {structure for upgrade in UPGRADES.values() for structure in upgrade.researched_at}


class Side(NamedTuple):
    """Who casts. It outlasts the caster."""

    owner: int
    tag: int


class Word(NamedTuple):
    holds: Callable[[Side, Unit], object]
    if_not: int = Result.CantTargetThatUnit
    """The game's answer when the word must hold and does not."""
    if_so: int = Result.CantTargetThatUnit


def _is(*attributes: Attribute) -> Callable[[Side, Unit], object]:
    mask = attribute_mask(attributes)
    return lambda _, unit: unit.stats.attributes & mask


WORDS = {
    "own": Word(
        lambda side, unit: unit.owner == side.owner, Result.MustTargetYourOwnUnits, Result.CantTargetYourOwnUnits
    ),
    "enemy": Word(lambda side, unit: unit.owner not in (side.owner, NEUTRAL), Result.MustTargetEnemyUnits),
    "caster": Word(lambda side, unit: unit.tag == side.tag, if_so=Result.CantTargetCaster),
    "ground": Word(lambda _, unit: unit.stats.planes & GROUND, Result.MustTargetGroundUnits),
    "air": Word(lambda _, unit: unit.stats.planes & AIR, Result.MustTargetAirUnits),
    "structure": Word(_is(Attribute.STRUCTURE), Result.MustTargetStructures, Result.CantTargetStructures),
    "biological": Word(_is(Attribute.BIOLOGICAL), Result.MustTargetBiologicalUnits),
    "machine_or_psionic": Word(_is(Attribute.MECHANICAL, Attribute.PSIONIC), Result.MustTargetMechanicalUnits),
    "massive": Word(_is(Attribute.MASSIVE), if_so=Result.CantTargetMassiveUnits),
    "heroic": Word(_is(Attribute.HEROIC), if_so=Result.CantTargetHeroicUnits),
    "hallucination": Word(lambda _, unit: unit.hallucination, if_so=Result.CantTargetHallucinations),
    "ready": Word(lambda _, unit: unit.is_ready, Result.CantTargetUnderConstructionUnits),
    "wounded": Word(lambda _, unit: unit.health < unit.stats.health, Result.RequiresHealTarget),
    "energized": Word(lambda _, unit: unit.stats.energy, Result.MustTargetEnergyCapableUnits),
    "townhall": Word(lambda _, unit: unit.type.is_townhall),
    "hatchery": Word(lambda _, unit: "Hatchery" in unit.type.counts_as),
    "battery": Word(lambda _, unit: unit.type.name == "ShieldBattery"),
    "depot": Word(lambda _, unit: "SupplyDepot" in unit.type.counts_as),
    "productive": Word(lambda _, unit: unit.type.name in PRODUCTIVE),
}


def objection(words: Iterable[str], side: Side, unit: Unit) -> Refusal:
    """Why the unit is not what the words ask for. Nothing invulnerable ever is."""
    for text in words:
        word = WORDS[text.removeprefix("!")]
        wanted = text[0] != "!"
        if bool(word.holds(side, unit)) != wanted:
            return word.if_not if wanted else word.if_so
    return Result.CantTargetInvulnerableUnits if unit.stats.invulnerable else None

"""Target filters: whom a spell may be cast on, and whom it reaches. `!` before a name turns it round."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ...gamedata.production import RECIPES, Method
from ...gamedata.units import Attribute
from ...gamedata.upgrades import UPGRADES
from ..engine.commands import Refusal, Result
from ..state.codes import AIR, GROUND, NEUTRAL
from ..state.stats import attribute_mask
from ..state.unit import SimUnit

PRODUCTIVE = {maker for recipe in RECIPES if recipe.method is not Method.MODE for maker in recipe.makers}
PRODUCTIVE |= {structure for upgrade in UPGRADES.values() for structure in upgrade.researched_at}


class CasterId(NamedTuple):
    """Who casts. It outlasts the caster."""

    owner: int
    tag: int


class TargetFilter(NamedTuple):
    holds: Callable[[CasterId, SimUnit], object]
    if_not: int = Result.CantTargetThatUnit
    """The game's answer when the condition must hold and does not."""
    if_so: int = Result.CantTargetThatUnit


def _is(*attributes: Attribute) -> Callable[[CasterId, SimUnit], object]:
    mask = attribute_mask(attributes)
    return lambda _, unit: unit.stats.attributes & mask


FILTERS = {
    "own": TargetFilter(
        lambda caster_id, unit: unit.owner == caster_id.owner,
        Result.MustTargetYourOwnUnits,
        Result.CantTargetYourOwnUnits,
    ),
    "enemy": TargetFilter(
        lambda caster_id, unit: unit.owner not in (caster_id.owner, NEUTRAL), Result.MustTargetEnemyUnits
    ),
    "caster": TargetFilter(lambda caster_id, unit: unit.tag == caster_id.tag, if_so=Result.CantTargetCaster),
    "ground": TargetFilter(lambda _, unit: unit.stats.planes & GROUND, Result.MustTargetGroundUnits),
    "air": TargetFilter(lambda _, unit: unit.stats.planes & AIR, Result.MustTargetAirUnits),
    "structure": TargetFilter(_is(Attribute.STRUCTURE), Result.MustTargetStructures, Result.CantTargetStructures),
    "biological": TargetFilter(_is(Attribute.BIOLOGICAL), Result.MustTargetBiologicalUnits),
    "machine_or_psionic": TargetFilter(_is(Attribute.MECHANICAL, Attribute.PSIONIC), Result.MustTargetMechanicalUnits),
    "massive": TargetFilter(_is(Attribute.MASSIVE), if_so=Result.CantTargetMassiveUnits),
    "heroic": TargetFilter(_is(Attribute.HEROIC), if_so=Result.CantTargetHeroicUnits),
    "hallucination": TargetFilter(lambda _, unit: unit.hallucination, if_so=Result.CantTargetHallucinations),
    "ready": TargetFilter(lambda _, unit: unit.is_ready, Result.CantTargetUnderConstructionUnits),
    "wounded": TargetFilter(lambda _, unit: unit.health < unit.stats.health, Result.RequiresHealTarget),
    "energized": TargetFilter(lambda _, unit: unit.stats.energy, Result.MustTargetEnergyCapableUnits),
    "townhall": TargetFilter(lambda _, unit: unit.type.is_townhall),
    "hatchery": TargetFilter(lambda _, unit: "Hatchery" in unit.type.counts_as),
    "battery": TargetFilter(lambda _, unit: unit.type.name == "ShieldBattery"),
    "depot": TargetFilter(lambda _, unit: "SupplyDepot" in unit.type.counts_as),
    "productive": TargetFilter(lambda _, unit: unit.type.name in PRODUCTIVE),
}


def check_filters(filters: Iterable[str], caster_id: CasterId, unit: SimUnit) -> Refusal:
    """Why the unit does not pass the filters. Nothing invulnerable ever does."""
    for text in filters:
        condition = FILTERS[text.removeprefix("!")]
        wanted = text[0] != "!"
        if bool(condition.holds(caster_id, unit)) != wanted:
            return condition.if_not if wanted else condition.if_so
    return Result.CantTargetInvulnerableUnits if unit.stats.invulnerable else None

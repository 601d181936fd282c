"""Everything that can be bought, units and upgrades alike, at the running game's prices."""

from collections.abc import Mapping
from dataclasses import replace

from s2clientprotocol import data_pb2

from ..common.immutable import Immutable
from ..gamedata.abilities import ABILITIES
from ..gamedata.production import RECIPES, Method, Recipe
from ..gamedata.units import UNITS
from ..gamedata.upgrades import UPGRADES
from .cached import cached_property

RESEARCH = tuple(
    Recipe(
        upgrade.name,
        Method.TRAIN,
        upgrade.researched_at,
        upgrade.ability,
        upgrade.minerals,
        upgrade.vespene,
        loops=upgrade.loops,
        requires=upgrade.requires,
    )
    for upgrade in UPGRADES.values()
    if upgrade.researched_at
)
PURCHASES = tuple(recipe for recipe in RECIPES if recipe.minerals and recipe.product != "NydusCanal") + RESEARCH
"""Without what is free, such as a change of mode, and the nydus worm, which is placed like a spell."""
PURCHASES_BY_ABILITY_ID = {ABILITIES[recipe.ability].id: recipe for recipe in PURCHASES}


class Prices(dict[str, tuple[Recipe, ...]], Immutable):
    """The ways to get each thing, the usual one first."""

    @cached_property
    def needs(self) -> dict[str, list[str]]:
        """What must be bought before each thing: its requirements, and its maker or that one's tech lab."""
        return {name: [one for one in _needs(recipes[0]) if one in self] for name, recipes in self.items()}


def prices(units: Mapping[str, data_pb2.UnitTypeData], upgrades: Mapping[str, data_pb2.UpgradeData]) -> Prices:
    """The tables' recipes, corrected wherever the game's data states another cost, as after a balance patch."""

    def change(name: str) -> complex:
        listed = UNITS.get(name) or UPGRADES[name]
        stated = units.get(name) if name in UNITS else upgrades.get(name)
        if stated is None or not stated.mineral_cost:
            return 0
        return complex(stated.mineral_cost - listed.minerals, stated.vespene_cost - listed.vespene)

    table = Prices()
    for recipe in PURCHASES:
        # The game states the whole value of a morph, with that of its maker.
        extra = change(recipe.product) * recipe.count - (recipe.method == Method.MORPH) * change(recipe.makers[0])
        priced = replace(recipe, minerals=recipe.minerals + int(extra.real), vespene=recipe.vespene + int(extra.imag))
        table[recipe.product] = (*table.get(recipe.product, ()), priced)
    return table


def _needs(recipe: Recipe) -> tuple[str, ...]:
    maker = recipe.makers[0]
    if recipe.needs_techlab:
        return *recipe.requires, f"{maker}TechLab"
    return (*recipe.requires, maker) if UNITS[maker].is_structure else recipe.requires

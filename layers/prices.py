"""Everything that can be bought, units and upgrades alike, at the running game's prices."""

from collections.abc import Mapping
from dataclasses import replace

from s2clientprotocol import data_pb2

from ..gamedata.abilities import ABILITIES
from ..gamedata.production import RECIPES, Method, Recipe
from ..gamedata.units import UNITS
from ..gamedata.upgrades import UPGRADES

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

Prices = dict[str, tuple[Recipe, ...]]
"""The ways to get each thing, the usual one first."""


def prices(units: Mapping[str, data_pb2.UnitTypeData], upgrades: Mapping[str, data_pb2.UpgradeData]) -> Prices:
    """The tables' recipes, corrected wherever the game's data states another cost, as after a balance patch."""

    def change(name: str) -> complex:
        listed = UNITS.get(name) or UPGRADES[name]
        stated = units.get(name) if name in UNITS else upgrades.get(name)
        if stated is None or not stated.mineral_cost:
            return 0
        return complex(stated.mineral_cost - listed.minerals, stated.vespene_cost - listed.vespene)

    book: Prices = {}
    for recipe in PURCHASES:
        # The game states the whole value of a morph, with that of its maker.
        extra = change(recipe.product) * recipe.count - (recipe.method == Method.MORPH) * change(recipe.makers[0])
        priced = replace(recipe, minerals=recipe.minerals + int(extra.real), vespene=recipe.vespene + int(extra.imag))
        book[recipe.product] = (*book.get(recipe.product, ()), priced)
    return book


def needs(recipe: Recipe, book: Prices) -> list[str]:
    """What must be bought before it: its requirements, and its maker or that one's tech lab."""
    needed, maker = list(recipe.requires), recipe.makers[0]
    if recipe.needs_techlab:
        needed.append(f"{maker}TechLab")
    elif UNITS[maker].is_structure:
        needed.append(maker)
    return [name for name in needed if name in book]

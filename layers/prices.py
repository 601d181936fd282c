"""Everything that can be bought, units and upgrades alike, at the running game's prices."""

from collections.abc import Mapping
from dataclasses import replace

from s2clientprotocol import data_pb2

from ..common.immutable import Immutable
from ..gamedata.production import RECIPES, RECIPES_BY_ABILITY, Method, Recipe
from ..gamedata.units import UNITS
from ..gamedata.upgrades import UPGRADES
from .cached import cached_property
from .kinds import UnitKind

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


class Prices(dict[str, tuple[Recipe, ...]], Immutable):
    """The ways to get each thing, the usual one first."""

    kinds: Mapping[str, UnitKind]
    """Each type as the running game has it, by name."""
    by_ability_id: dict[int, Recipe]
    """By the running game's ids."""
    warp_gate: Recipe
    """Turning a gateway into one, which some patches charge for."""
    warp_gates_open_themselves = True

    @cached_property
    def needs(self) -> dict[str, list[str]]:
        """What must be bought before each thing: its requirements, and its maker or that one's tech lab."""
        return {name: [one for one in _needs(recipes[0]) if one in self] for name, recipes in self.items()}

    @cached_property
    def made_by_ability_id(self) -> dict[int, Recipe]:
        """What shows only as its maker's order until it is done."""
        return {id_: one for id_, one in self.by_ability_id.items() if one.method not in (Method.BUILD, Method.ADDON)}


def prices(
    kinds: Mapping[str, UnitKind], upgrades: Mapping[str, data_pb2.UpgradeData], ability_ids: Mapping[str, int]
) -> Prices:
    """The tables' recipes, corrected wherever the running game states another cost, supply or time."""
    table = Prices()
    table.kinds, table.by_ability_id = kinds, {}
    for listed in PURCHASES:
        is_unit = listed.product in UNITS
        recipe = _unit_recipe(listed, kinds) if is_unit else _research(listed, upgrades.get(listed.product))
        table[recipe.product] = (*table.get(recipe.product, ()), recipe)
        if recipe.ability in ability_ids:
            table.by_ability_id[ability_ids[recipe.ability]] = recipe
    table.warp_gate = _unit_recipe(RECIPES_BY_ABILITY["MORPH_WARPGATE"], kinds)
    return table


def _unit_recipe(recipe: Recipe, kinds: Mapping[str, UnitKind]) -> Recipe:
    def change(name: str, figure: str) -> float:
        return getattr(kinds[name].type, figure) - getattr(UNITS[name], figure)

    def price(figure: str) -> float:
        # The game states the whole value of a morph, with that of its maker. A drone is part of what it builds.
        maker = recipe.makers[0]
        uses_maker = recipe.method in (Method.MORPH, Method.MODE) or (maker == "Drone" and figure != "supply")
        extra = change(recipe.product, figure) * recipe.count - uses_maker * change(maker, figure)
        return max(0, getattr(recipe, figure) + extra)

    return replace(
        recipe,
        minerals=int(price("minerals")),
        vespene=int(price("vespene")),
        supply=price("supply"),
        loops=max(1, recipe.loops + (recipe.method != Method.WARP) * change(recipe.product, "build_loops")),
    )


def _research(recipe: Recipe, stated: data_pb2.UpgradeData | None) -> Recipe:
    if stated is None or not stated.mineral_cost:
        return recipe
    loops = stated.research_time or recipe.loops
    return replace(recipe, minerals=stated.mineral_cost, vespene=stated.vespene_cost, loops=loops)


def _needs(recipe: Recipe) -> tuple[str, ...]:
    maker = recipe.makers[0]
    if recipe.needs_techlab:
        return *recipe.requires, f"{maker}TechLab"
    return (*recipe.requires, maker) if UNITS[maker].is_structure else recipe.requires

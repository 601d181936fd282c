"""Gives a side its upgrades and its money. The API has no command for one upgrade, or for a chosen sum."""

import math
from collections.abc import Sequence

import numpy as np

from ...common.errors import InputError
from ...gamedata.production import RECIPES_BY_PRODUCT
from ...gamedata.units import UNITS
from ...gamedata.upgrades import UPGRADES
from ...layers.geometry import Point, squares
from ...layers.prices import Prices
from ...layers.terrain import Terrain
from .debug_tools import DebugTools
from .scenario import MONEY_STEP, Side

SITE_SIDE = 7
"""Room for a hatchery, or for a smaller structure with an add-on or a pylon."""
RESEARCH_POLL_LOOPS = 16
GIFT = 5000
"""What the cheats `minerals` and `all_resources` give."""


def research(tools: DebugTools, sides: Sequence[Side], terrain: Terrain, homes: Sequence[Point]) -> None:
    """Each line of upgrades gets a structure of its own, and is researched there at no cost and at speed."""
    sites = squares(terrain.buildable, SITE_SIDE)
    sites = sites[np.abs(sites[:, None] - np.array(homes)).min(axis=1) > SITE_SIDE]
    lines: dict[tuple[int, str], tuple[Point, list[str]]] = {}
    for side in tools.link.sides:
        for name in _missing(tools, side, sides[side].upgrades):
            if (line := (side, name.rstrip("123"))) not in lines:
                if not len(sites):
                    raise InputError("the map has no room to research so many upgrades; give fewer")
                site = complex(sites[np.abs(sites - homes[side]).argmin()])
                sites = sites[np.maximum(abs(sites.real - site.real), abs(sites.imag - site.imag)) >= SITE_SIDE]
                lines[line] = site, []
                _create_researcher(tools, side, name, site)
            lines[line][1].append(name)
    if lines:
        with tools.cheating("free", "fast_build", "tech_tree"):
            for level in range(max(len(upgrades) for _, upgrades in lines.values())):
                _research(
                    tools, [(side, site, line[level]) for (side, _), (site, line) in lines.items() if line[level:]]
                )


def _missing(tools: DebugTools, side: int, upgrades: Sequence[str]) -> list[str]:
    had = {tools.catalogue.upgrades.get(id_) for id_ in tools.seen[side].raw_data.player.upgrade_ids}
    return [name for name in upgrades if name not in had]


def _create_researcher(tools: DebugTools, side: int, upgrade: str, site: Point) -> None:
    """A tech lab that is created stands alone and can research nothing, so its structure has to build it."""
    kind = UNITS[UPGRADES[upgrade].researched_at[0].removesuffix("TechLab")]
    half_cell = 0 if kind.footprint % 2 else 0.5 + 0.5j
    tools.create(side, kind.name, 1, site - 1 + half_cell)
    if "needs_power" in kind.traits:
        tools.create(side, "Pylon", 1, site + 2.5 + 0.5j)


def _research(tools: DebugTools, jobs: list[tuple[int, Point, str]]) -> None:
    def is_done() -> bool:
        left = [(side, site, name) for side, site, name in jobs if _missing(tools, side, [name])]
        for side, site, name in left:
            wanted = UPGRADES[name].researched_at[0]
            here = {unit.kind.name: unit for unit in tools.units(side) if abs(unit.pos - site) < SITE_SIDE / 2}
            if unit := here.get(wanted) or here.get(wanted.removesuffix("TechLab")):
                ability = UPGRADES[name].ability if wanted in here else RECIPES_BY_PRODUCT[wanted][0].ability
                if unit.is_ready and not unit.proto.orders:
                    tools.link.act(side, [tools.action(ability, unit.tag)])
        return not left

    tools.wait_until(is_done, f"research {', '.join(name for _, _, name in jobs)}", RESEARCH_POLL_LOOPS)


def pay(tools: DebugTools, sides: Sequence[Side], homes: Sequence[Point]) -> None:
    """A side is given too much, and spends the rest on eggs, which the caller removes."""
    for side in tools.link.sides:
        while gift := _gift_needed(tools, side, sides[side]):
            before = tools.seen[side].player_common.minerals
            tools.cheat(gift, side=side)
            _wait_for_minerals(tools, side, before + GIFT)
    eggs = {side: _eggs(tools.catalogue.prices, *_excess(tools, side, sides[side])) for side in tools.link.sides}
    if not any(eggs.values()):
        return
    old = {unit.tag for side in eggs for unit in tools.units(side)}

    def new(side: int, name: str) -> list[int]:
        return [unit.tag for unit in tools.units(side) if unit.kind.name == name and unit.tag not in old]

    with tools.cheating("food", "tech_tree"):
        for side, products in eggs.items():
            tools.create(side, "Larva", len(products), homes[side])
        tools.wait_until(lambda: all(len(new(side, "Larva")) >= len(eggs[side]) for side in eggs), "create larvae")
        for side, products in eggs.items():
            abilities = (RECIPES_BY_PRODUCT[product][0].ability for product in products)
            pairs = zip(abilities, new(side, "Larva"), strict=False)
            if orders := [tools.action(ability, tag) for ability, tag in pairs]:
                tools.link.act(side, orders)
        tools.wait_until(lambda: all(len(new(side, "Egg")) == len(eggs[side]) for side in eggs), "take money for eggs")


def _wait_for_minerals(tools: DebugTools, side: int, minerals: int) -> None:
    tools.wait_until(lambda: tools.seen[side].player_common.minerals >= minerals, "give money by a debug command")


def _excess(tools: DebugTools, side: int, wanted: Side) -> tuple[int, int]:
    has = tools.seen[side].player_common
    return has.minerals - wanted.minerals, has.vespene - wanted.vespene


def _gift_needed(tools: DebugTools, side: int, wanted: Side) -> str | None:
    """The eggs that take away gas cost minerals too."""
    minerals, vespene = _excess(tools, side, wanted)
    if vespene < 0:
        return "all_resources"  # The ladder's build ignores the cheat `gas`.
    prices = tools.catalogue.prices
    return "minerals" if minerals < _price(prices, _eggs(prices, 0, vespene)) else None


def _eggs(prices: Prices, minerals: int, vespene: int) -> list[str]:
    """What to hatch to spend these sums, but for less than `MONEY_STEP` of each."""
    vipers, vespene = divmod(vespene // MONEY_STEP * MONEY_STEP, prices["Viper"][0].vespene)
    eggs = ["Viper"] * vipers + ["Roach"] * (vespene // prices["Roach"][0].vespene)
    for name in ("Overlord", "Drone"):
        eggs += [name] * math.floor((minerals - _price(prices, eggs)) / _price(prices, [name]))
    return eggs


def _price(prices: Prices, eggs: list[str]) -> int:
    return sum(prices[name][0].minerals for name in eggs)

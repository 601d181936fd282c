"""Which things a player may start, by the game's rules of makers and technology."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ..dataset.catalog import BY_UNIT_NAME, NOTHING, NUMBER, THINGS
from ..dataset.columns import Columns
from ..gamedata.production import RECIPES_BY_PRODUCT, Method, Recipe
from ..gamedata.units import UNITS
from ..gamedata.upgrades import UPGRADES

Need = tuple[frozenset[str], int]
"""At least this many, in all, in these columns."""

_ONLY_ONE = ("Mothership",)


class ActionMask:
    """Money, supply, larvae and busy makers are left out: they come with waiting, and advice says what to wait for."""

    def __init__(self, actions: Sequence[str], inputs: Columns) -> None:
        bars = [_bars(action) for action in actions]
        self.columns = columns = Columns(dict.fromkeys([*inputs.names, *(name for names in bars for name in names)]))
        """A network's inputs, and then what only the rules may see, such as Protoss research under way."""
        ways = [(place, way) for place, action in enumerate(actions) for way in _ways(action)]
        needs = list({need: None for _, way in ways for need in way})
        counted = {name for names, _ in needs for name in names}.union(*bars)
        self._places = np.array([at for at, name in enumerate(columns.names) if name in counted])
        used = [columns.names[at] for at in self._places]
        self._caps = columns.caps[self._places]
        self._counted = np.array([[name in names for names, _ in needs] for name in used], np.float32)
        self._least = np.array([least for _, least in needs], np.float32)
        self._needs_of_ways = np.array([[need in way for _, way in ways] for need in needs], np.float32)
        self._ways_of_actions = np.eye(len(actions), dtype=np.float32)[[place for place, _ in ways]]
        self._bars = np.array([[name in names for names in bars] for name in used], np.float32)

    def allowed(self, rows: NDArray[np.float32]) -> NDArray[np.bool_]:
        """For a row or rows of `features` in `self.columns`, whether each action can be started."""
        counts = np.rint(np.square(rows.take(self._places, axis=-1)) * self._caps)
        is_open = (counts.dot(self._counted) < self._least).dot(self._needs_of_ways) == 0
        return (is_open.dot(self._ways_of_actions) > 0) & (counts.dot(self._bars) == 0)


def _ways(action: str) -> list[list[Need]]:
    if action == NOTHING:
        return []
    if action in UPGRADES:
        upgrade = UPGRADES[action]
        return [[(_owning(upgrade.researched_at), 1), *map(_requirement, upgrade.requires)]]
    recipes = [recipe for recipe in RECIPES_BY_PRODUCT[action] if recipe.method is not Method.MODE]
    return [[_maker(recipe), *_techlab(recipe), *map(_requirement, recipe.requires)] for recipe in recipes]


def _maker(recipe: Recipe) -> Need:
    if recipe.method is Method.LARVA:
        return _requirement("Hatchery")
    return _owning(recipe.makers), 2 if recipe.method is Method.MERGE else 1


def _techlab(recipe: Recipe) -> list[Need]:
    return [(_owning([f"{maker}TechLab" for maker in recipe.makers]), 1)] if recipe.needs_techlab else []


@cache
def _requirement(name: str) -> Need:
    if name in UPGRADES:
        return frozenset([f"upgrade_{name}"]), 1
    return _owning([unit.name for unit in UNITS.values() if name in unit.counts_as]), 1


def _owning(units: Sequence[str]) -> frozenset[str]:
    return frozenset(f"own_{THINGS[BY_UNIT_NAME[unit]].name}" for unit in units if unit in BY_UNIT_NAME)


def _bars(action: str) -> tuple[str, ...]:
    """The columns in which any count forbids the action."""
    if action != NOTHING and THINGS[NUMBER[action]].is_research:
        return f"upgrade_{action}", f"research_{action}"
    return (f"own_{action}", f"queue_{action}") if action in _ONLY_ONE else ()

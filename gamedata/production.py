"""Who makes what, how, and at what price."""

from dataclasses import dataclass
from enum import StrEnum

from ..common.csv_tables import grouped, read_table
from . import TABLES


class Method(StrEnum):
    TRAIN = "train"
    """In the maker's queue."""
    BUILD = "build"
    """A structure put on a point or a geyser: by a worker, or a creep tumour, nydus worm or stasis ward."""
    ADDON = "addon"
    LARVA = "larva"
    WARP = "warp"
    MORPH = "morph"
    """The maker becomes the product for good, and pays for it."""
    MODE = "mode"
    """A free change of form: siege, burrow, lift, land, lower, uproot, warp gate."""
    MERGE = "merge"
    """Two makers become one product."""


@dataclass(frozen=True, slots=True)
class Recipe:
    """A row of production.csv. The price is what one order takes from the bank."""

    product: str
    method: Method
    makers: tuple[str, ...]
    ability: str
    minerals: int = 0
    vespene: int = 0
    supply: float = 0.0
    """Supply that the order adds: 1 for a pair of zerglings or for a ravager. A drone that builds frees its own."""
    loops: float = 0.0
    count: int = 1
    requires: tuple[str, ...] = ()
    """Finished structures (see `UnitType.counts_as`) and upgrades."""
    needs_techlab: bool = False
    cocoon: str = ""
    """The form that the maker takes meanwhile."""
    cooldown_loops: float = 0.0
    """How long a warp gate waits after it."""


RECIPES = read_table(TABLES / "production.csv", Recipe)
RECIPES_BY_ABILITY = {recipe.ability: recipe for recipe in RECIPES}
RECIPES_BY_PRODUCT = grouped(RECIPES, lambda recipe: [recipe.product])
"""The usual way comes first."""

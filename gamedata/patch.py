"""One balance of the game: the tables as an overlay leaves them, and the figures that are in no table."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ..common.immutable import Immutable
from .abilities import Ability
from .buffs import Buff, Effect
from .production import Recipe
from .spells import SpellData
from .units import UnitType
from .upgrades import Upgrade, UpgradeEffect
from .weapons import WeaponData

IdMoves = Mapping[str, Mapping[int, int]]
"""By table, what becomes of each id that changes."""


@dataclass(frozen=True, slots=True)
class PatchRules:
    """The `[rules]` of a patch file. The defaults are 5.0.14's."""

    starting_workers: int = 12
    starting_minerals: int = 50
    large_field_minerals: int = 1800
    small_field_minerals: int = 900
    geyser_vespene: int = 2250
    rich_geyser_load: int = 8
    larva_loops: int = 240
    stasis_ward_loops: int = 3808
    slow_warp_loops: float = 256
    """At a pylon that has no nexus or warp gate in its field."""
    gateway_time_factor: float = 1
    """The share of its time that a gateway takes for a unit once warp gate is researched."""
    warp_gate_autocast: bool = True
    """Whether a gateway turns into a warp gate by itself."""
    abducts_sieged_tanks: bool = True
    fog_attacker_is_snapshot: bool = False
    """How the API lists an enemy that fires from out of sight. The ladder's build calls it `Visible`."""


@dataclass(frozen=True, eq=False, repr=False)
class Patch(Immutable):
    """Get one from `find_patch`, which gives the same object for the same contents.

    Its rows keep the ids of the tables, by which the engine goes. Only the API shows the `moved_ids`.
    """

    name: str
    build: int
    source: str
    """JSON from which `stored_patch` makes it again: a shipped patch's name, or all of another's overlay."""
    rules: PatchRules
    units: Mapping[str, UnitType]
    weapons: Mapping[str, tuple[WeaponData, ...]]
    production: Mapping[str, Recipe]
    """By ability."""
    upgrades: Mapping[str, Upgrade]
    upgrade_effects: Mapping[str, tuple[UpgradeEffect, ...]]
    abilities: Mapping[str, Ability]
    spells: Mapping[str, SpellData]
    buffs: Mapping[str, Buff]
    effects: Mapping[str, Effect]
    moved_ids: IdMoves
    """Empty if the API shows the tables' own ids."""

    def __repr__(self) -> str:
        return f"Patch({self.name!r})"

    def __reduce__(self) -> tuple[Callable[[Any], "Patch"], tuple[Any]]:
        from .patch_files import stored_patch

        return stored_patch, (self.stored,)

    @property
    def stored(self) -> Any:
        """What a file keeps of it."""
        return json.loads(self.source)

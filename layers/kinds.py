"""What the layers need to know of each unit type, worked out once from the game's tables."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from ..common.immutable import Immutable
from ..gamedata.abilities import ABILITIES, UNIT_ABILITIES
from ..gamedata.clock import LOOPS_PER_NORMAL_SECOND
from ..gamedata.production import RECIPES
from ..gamedata.units import UNITS, UnitType
from ..gamedata.upgrades import UPGRADES
from ..gamedata.weapons import WEAPONS, Splash, Targets, WeaponData

CANNOT_HIT = -100.0
"""The range of a weapon that the unit lacks."""

VESPENE_WORTH = 1.25
"""In minerals."""

MINE_SHOT = WeaponData("WidowMineBurrowed", Targets.ANY, 125, 5, 12, splash=Splash.TARGET)
STAND_IN_WEAPONS = {
    "Bunker": (replace(WEAPONS["Marine"][0], attacks=4, range=6),),
    "Carrier": (replace(WEAPONS["Interceptor"][0], attacks=16, range=8),),
    "WidowMineBurrowed": (MINE_SHOT,),
    "Disruptor": (WeaponData("Disruptor", Targets.GROUND, 100, 9, 10, splash=Splash.TARGET),),
    "LurkerMP": WEAPONS["LurkerMPBurrowed"],
    "WidowMine": (MINE_SHOT,),
}
"""For units that do their harm through passengers, spells or another form."""

ABILITY_IDS = {name: ability.id for name, ability in ABILITIES.items()}
MAKERS = {maker for recipe in RECIPES for maker in recipe.makers}
MAKERS |= {place for upgrade in UPGRADES.values() for place in upgrade.researched_at}
NOT_ARMY = {"Larva", "Overlord", "OverlordTransport", "Queen"}


@dataclass(frozen=True, slots=True, eq=False)
class UnitKind(Immutable):
    """A game on another patch has kinds of its own, which `View.kind` gives. Tell kinds apart by `name` or `index`."""

    type: UnitType
    """The game's figures for it, such as `health`, `supply`, `radius` and `attributes`."""
    name: str
    """The API's name, such as `Marine` or `SiegeTankSieged`."""
    index: int
    """Its row and column in the tables of `carl_sc2.layers.matchups`."""
    counts_as: tuple[str, ...]
    """The names of the types that it counts as. A lair counts as a hatchery too."""
    is_structure: bool
    is_flying: bool
    is_worker: bool
    is_townhall: bool
    is_army: bool
    """Whether it belongs in a squad."""
    is_armed: bool
    is_melee: bool
    is_target: bool
    """Whether it is worth a shot. Larvae, eggs and changelings are not."""
    value: float
    """Its price, as minerals + 1.25 gas. 0 for a summoned unit."""
    speed: float
    """Cells a loop."""
    weapons: tuple[WeaponData, ...]
    ground_range: float
    """In cells, without upgrades. Negative if it cannot hit ground units."""
    air_range: float
    """The same against flyers."""
    dps: float
    """Of its best weapon, per Normal second, without bonuses."""
    abilities: dict[str, int]
    """The id of each ability that it has, under its own name and under its generic one."""
    is_producer: bool
    """Whether its orders can show something that is being made, as a structure's, an egg's or a cocoon's do."""

    @property
    def is_transport(self) -> bool:
        """A medivac, a prism or an overlord that can carry units about."""
        return bool(self.type.cargo_space and self.speed) and not self.is_structure

    def __reduce__(self) -> tuple[Any, ...]:
        """Kinds are compared by identity, so a pickle holds only the name of one that is the tables'."""
        if self is _named(self.name):
            return _named, (self.name,)
        return UnitKind, tuple(getattr(self, field.name) for field in fields(self))


def kind_in_game(unit: UnitType, ability_ids: Mapping[str, int]) -> UnitKind:
    """The kind of a type with the running game's figures. It lacks the abilities that have no id there."""
    listed = KINDS[unit.name]
    is_as_listed = unit == listed.type and _abilities(unit, ability_ids) == listed.abilities
    return listed if is_as_listed else _kind(unit, listed.index, ability_ids)


def _abilities(unit: UnitType, ids: Mapping[str, int]) -> dict[str, int]:
    own = [ability for ability in UNIT_ABILITIES.get(unit.name, ()) if ability.name in ids]
    # The table lists the scan move before the attack, so that a unit with both gets the attack.
    return {one.name: ids[one.name] for one in own} | {one.generic: ids[one.name] for one in own if one.generic}


def _kind(unit: UnitType, index: int, ability_ids: Mapping[str, int] = ABILITY_IDS) -> UnitKind:
    weapons = STAND_IN_WEAPONS.get(unit.name, WEAPONS.get(unit.name, ()))
    weapons = tuple(weapon for weapon in weapons if "harmless" not in weapon.traits)
    is_passing = bool(unit.traits & {"temporary", "cocoon"})

    def reach(targets: Targets) -> float:
        return max((weapon.range for weapon in weapons if weapon.targets & targets), default=CANNOT_HIT)

    return UnitKind(
        type=unit,
        name=unit.name,
        index=index,
        counts_as=tuple(dict.fromkeys((*unit.counts_as, unit.name.removesuffix("Rich")))),
        is_structure=unit.is_structure,
        is_flying=unit.is_flying,
        is_worker=unit.is_worker,
        is_townhall=unit.is_townhall,
        is_army=bool(unit.minerals)
        and not (unit.is_structure or unit.is_worker or is_passing or unit.name in NOT_ARMY),
        is_armed=bool(weapons),
        is_melee=any("melee" in weapon.traits for weapon in weapons),
        is_target=unit.target_priority > 10
        and not unit.traits & {"invulnerable", "untargetable"}
        and "Changeling" not in unit.counts_as,
        value=0 if "temporary" in unit.traits else unit.minerals + VESPENE_WORTH * unit.vespene,
        speed=unit.speed / LOOPS_PER_NORMAL_SECOND,
        weapons=weapons,
        ground_range=reach(Targets.GROUND),
        air_range=reach(Targets.AIR),
        dps=max((weapon.damage * weapon.attacks / weapon.cooldown for weapon in weapons), default=0.0),
        abilities=_abilities(unit, ability_ids),
        is_producer="cocoon" in unit.traits
        or (unit.is_structure and not MAKERS.isdisjoint((unit.name, *unit.counts_as))),
    )


def _named(name: str) -> UnitKind:
    return KINDS.get(name, UNKNOWN)


KINDS = {name: _kind(unit, index) for index, (name, unit) in enumerate(UNITS.items())}
KINDS_BY_ID = {kind.type.id: kind for kind in KINDS.values()}
UNKNOWN = _kind(UnitType("Unknown", 0), len(KINDS))
"""A type from a later patch. It has no abilities, so it is given no commands."""

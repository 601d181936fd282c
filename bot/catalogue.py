"""What the running game means by each id, and what it charges."""

from collections.abc import Collection

from s2clientprotocol import common_pb2, data_pb2

from ..common.immutable import Immutable
from ..gamedata.units import UNIT_VARIANTS
from ..gamedata.upgrades import UPGRADES_BY_ID
from ..layers.kinds import KINDS, KINDS_BY_ID, UNKNOWN, UnitKind
from ..layers.prices import prices


class Catalogue(Immutable):
    """The newer types are numbered differently from build to build and from map to map, so they go by their names."""

    def __init__(
        self, units: Collection[data_pb2.UnitTypeData] = (), upgrades: Collection[data_pb2.UpgradeData] = ()
    ) -> None:
        """What the game's data leaves out is as in the tables."""
        self.kinds = KINDS_BY_ID | {unit.unit_id: _kind(unit) for unit in units}
        self.upgrades = {id_: upgrade.name for id_, upgrade in UPGRADES_BY_ID.items()}
        self.upgrades |= {upgrade.upgrade_id: upgrade.name for upgrade in upgrades}
        self.prices = prices({unit.name: unit for unit in units}, {upgrade.name: upgrade for upgrade in upgrades})


def _kind(unit: data_pb2.UnitTypeData) -> UnitKind:
    """A unit in a skin is that unit, and a resource in a new dress is mined like any other."""
    if unit.name in KINDS:
        return KINDS[unit.name]
    if unit.name in UNIT_VARIANTS:
        _, plain = UNIT_VARIANTS[unit.name]
        return KINDS[plain]
    if unit.race == common_pb2.NoRace and (unit.has_minerals or unit.has_vespene):
        return KINDS["MineralField" if unit.has_minerals else "VespeneGeyser"]
    return UNKNOWN

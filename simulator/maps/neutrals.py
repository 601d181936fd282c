"""A map's neutral units, with what the API leaves out: what fields in fog hold."""

from ...gamedata.footprints import blocked_cells
from ...gamedata.units import UNITS
from .gamemap import Neutral

GEYSER_GAS = 2250
FULL_FIELD, SMALL_FIELD = 1800, 900
SMALLER_FIELDS = {"750": SMALL_FIELD, "900": SMALL_FIELD, "450": 5}
"""By the end of the type's name, whose number is an older patch's. The smallest are the fields of mineral walls."""


def neutral(name: str, x: float, y: float) -> Neutral:
    """A neutral unit of the named type, with its usual contents and footprint."""
    unit = UNITS[name]
    return Neutral(unit.id, x, y, unit.radius, _contents(name), blocked_cells(name, x, y))


def _contents(name: str) -> int:
    traits = UNITS[name].traits
    if "minerals" in traits:
        return SMALLER_FIELDS.get(name[-3:], FULL_FIELD)
    return GEYSER_GAS if "geyser" in traits else 0

"""The names that a scenario may use for units, upgrades, places and measures."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from sc2.ids.unit_typeid import UnitTypeId
from sc2.ids.upgrade_id import UpgradeId

from ...common.errors import InputError
from ...common.names import choose, fold
from ...gamedata.units import UNITS, UNITS_BY_ID, Race
from ...gamedata.upgrades import UPGRADES, UPGRADES_BY_ID
from .checks import inside, is_list, is_number, is_pair, number, text

Place = str | float | tuple[float, float]
"""A name, a share of the walk from our start to theirs, or the map's own x and y."""

CENTRE = "centre"
OWNERS = {"our": "ours", "free": "free", "their": "theirs"}
"""How a territory's name begins, and the field of `Territories` that it is in."""
LANDMARKS = ("home", "mineral line", "ramp", "natural", "third")
PLACES = {
    name: name
    for name in (
        CENTRE,
        *(f"{whose} {landmark}" for whose in ("our", "their") for landmark in LANDMARKS),
        *(f"{whose} territories" for whose in OWNERS),
    )
}
MAP_SIDE = 256

PLAYERS_NAMES = {
    "Hellbat": "HellionTank",
    "Locust": "LocustMP",
    "Lurker": "LurkerMP",
    "LurkerBurrowed": "LurkerMPBurrowed",
    "LurkerDen": "LurkerDenMP",
    "NydusWorm": "NydusCanal",
    "SwarmHost": "SwarmHostMP",
    "TemplarArchives": "TemplarArchive",
    "Viking": "VikingFighter",  # The API's own Viking is a placeholder, which neither moves nor fires.
}
"""What players call the units that the API calls otherwise."""
COUNTED_NAMES = {name: name for name, unit in UNITS.items() if unit.race != Race.NEUTRAL} | PLAYERS_NAMES
UNIT_NAMES = {typed: name for typed, name in COUNTED_NAMES.items() if "addon" not in UNITS[name].traits}
"""Those that can be created."""
RESEARCHED = {name: upgrade for name, upgrade in UPGRADES.items() if upgrade.researched_at}
UPGRADE_NAMES = {
    upgrade.ability.removeprefix("RESEARCH_").title(): name
    for name, upgrade in RESEARCHED.items()
    if upgrade.ability.startswith("RESEARCH_")
} | {name: name for name in RESEARCHED}
"""The API's name, or that of the button: ShieldWall or CombatShield."""

MEASURES = (
    *("won", "value", "enemy_value", "life", "enemy_life"),
    *("health", "troops", "killed", "own_territories", "time", "speed"),
)
"""What a score is made of. docs/scenarios.md says what each is."""


def is_unit(given: object) -> bool:
    return isinstance(given, UnitTypeId) or fold(str(given)) in map(fold, UNIT_NAMES)


def unit_name(given: object, among: Mapping[str, str] = UNIT_NAMES) -> str:
    known = UNITS_BY_ID.get(given.value) if isinstance(given, UnitTypeId) else None
    return choose("unit", known.name if known else text(given), among)


def upgrade_name(given: object) -> str:
    known = UPGRADES_BY_ID.get(given.value) if isinstance(given, UpgradeId) else None
    return choose("upgrade", known.name if known else text(given), UPGRADE_NAMES)


def with_earlier_levels(upgrades: Iterable[str]) -> tuple[str, ...]:
    """Each after the upgrades that it needs."""
    ordered: list[str] = []
    for name in upgrades:
        ordered += [*with_earlier_levels(one for one in UPGRADES[name].requires if one in UPGRADES), name]
    return tuple(dict.fromkeys(ordered))


def score_weights(given: Any) -> tuple[tuple[str, float], ...]:
    """One measure's name stands for it with a weight of 1."""
    pairs = [(given, 1)] if isinstance(given, str) else given.items() if isinstance(given, Mapping) else given
    is_table = isinstance(given, str | Mapping | tuple) and all(is_list(pair) and len(pair) == 2 for pair in pairs)
    if not is_table or not pairs:
        raise InputError(f"{given!r} is not a score; write a table of weights, such as {{ killed = 2, troops = 1 }}")
    weights = {}
    for name, weight in pairs:
        with inside(text(name)):
            weights[choose("measure", name, {one: one for one in MEASURES})] = number(weight, -1e6, 1e6)
    return tuple(weights.items())


def place(given: Any) -> Place:
    if is_number(given):
        return number(given, 0, 1)
    if is_coordinates(given):
        return number(given[0], 0, MAP_SIDE), number(given[1], 0, MAP_SIDE)
    if not isinstance(given, str):
        raise InputError(f'{given!r} is not a place; write a name such as "our natural", a share of the way, or [x, y]')
    spelled = re.sub("^enemy", "their", fold(given)).replace("center", CENTRE)
    if numbered := re.fullmatch(rf"({'|'.join(OWNERS)})territory([1-9][0-9]?)", spelled):
        return f"{numbered[1]} territory {numbered[2]}"
    return choose("place", spelled if spelled in map(fold, PLACES) else given, PLACES)


def is_coordinates(given: Any) -> bool:
    """Two numbers up to 1 are two shares of the way, since no map is played in its very corner."""
    return is_pair(given) and max(given) > 1


def territory_of(name: Place) -> tuple[str, int | None] | None:
    """The field of `Territories` and the index in it, which is None for all of them. None for any other place."""
    whose, kind, count = (*str(name).split(), "", "")[:3]
    return (OWNERS[whose], int(count) - 1 if count else None) if kind.startswith("territor") else None

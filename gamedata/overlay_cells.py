"""Which cells of a row a patch may change, and the check of what it puts there."""

import dataclasses
import typing
from typing import Any

from ..common.errors import InputError
from ..common.names import choose
from ..common.toml_files import by_key, reading
from .units import Attribute, UnitType

LARGEST = 30_000
"""Of any figure or id. The API's tables have a row for every id up to the highest."""
FIXED = ("footprint", "footprint_radius", "link_index")
"""Maps and placement depend on the first two, and the last says which ability it is."""
NEVER_SWITCHED = {
    *("id", "speed", "health", "supply_provided", "cargo_size", "cargo_space", "attacks", "cooldown", "count"),
    *("build_loops", "loops", "period_loops", "channel_loops", "larva_loops", "stasis_ward_loops", "slow_warp_loops"),
    *("starting_workers", "large_field_minerals", "small_field_minerals", "geyser_vespene", "rich_geyser_load"),
    *("multiply", "gateway_time_factor", "speed_factor", "attack_rate_factor", "work_rate_factor"),
}
"""Whether one of these is 0 says what kind of thing the row is, which the engine's rules take for granted."""
MOST = {"starting_workers": 24, "attacks": 100, "count": 100, "cargo_size": 8, "cargo_space": 8}
MOST |= dict.fromkeys(("sight", "detection", "radar", "radius", "speed"), 30) | {"target_priority": 100}
SIGNED = ("add", "armor")
ATTRIBUTES = tuple[Attribute, ...]


def table_in(value: object, example: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"{value!r} is not a table; write it like {example}")
    return value


def checked_cells(row: Any, typed: object) -> dict[str, Any]:
    """The new value of each column that is named."""
    kinds = {
        field.name: field.type
        for field in dataclasses.fields(row)
        if field.type in (int, float, bool, ATTRIBUTES) and field.name not in FIXED
    }
    if isinstance(row, UnitType):
        del kinds["radius"]
    cells = by_key(table_in(typed, "{ minerals = 75 }"), kinds)
    return {column: _cell(column, kinds[column], value, getattr(row, column)) for column, value in cells.items()}


def _cell(column: str, kind: Any, value: Any, before: Any) -> Any:
    if kind is bool:
        if not isinstance(value, bool):
            raise InputError(f"`{column}` is {value!r}; write true or false")
        return value
    if typing.get_origin(kind):
        return _attributes(column, value, before)
    least, most = -LARGEST if column in SIGNED or before < 0 else 0, max(MOST.get(column, LARGEST), before)
    if type(value) not in (int, float) or not least <= value <= most or (kind is int and value % 1):
        number = "a whole number" if kind is int else "a number"
        raise InputError(f"`{column}` is {value!r}; give {number} from {least} to {most:g}")
    if column in NEVER_SWITCHED and bool(value) != bool(before):
        raise InputError(
            f"`{column}` cannot go from {before:g} to {value:g}; {'give over 0' if before else 'leave it out'}"
        )
    return kind(value)


def _attributes(column: str, value: Any, before: tuple[Attribute, ...]) -> tuple[Attribute, ...]:
    if not isinstance(value, list):
        raise InputError(f'`{column}` is {value!r}; give a list, such as ["light"]')
    known = {each.name.lower(): each for each in Attribute}
    attributes = set()
    for name in value:
        with reading(name):
            attributes.add(choose("attribute", str(name), known))
    if column == "attributes" and (Attribute.STRUCTURE in attributes) != (Attribute.STRUCTURE in before):
        raise InputError("a structure stays a structure, and a unit a unit; keep `structure` as it was")
    return tuple(sorted(attributes))

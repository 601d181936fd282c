"""Lays a patch file's differences over the tables. See docs/patches.md."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from ..common.errors import InputError
from ..common.names import choose
from ..common.toml_files import by_key, reading
from .overlay_cells import checked_cells, table_in
from .patch import Patch
from .production import Method, Recipe
from .units import Race, UnitType
from .upgrades import Stat, UpgradeEffect
from .weapons import WeaponData

NUMBERED = ("units", "abilities", "upgrades", "buffs", "effects")
SECTIONS = ("rules", *NUMBERED, "weapons", "production", "spells", "upgrade_effects")
PRICE = ("minerals", "vespene", "supply")
MOST_EFFECT_ID = 255
"""The feature layer of effects has a byte a pixel."""

Changes = dict[str, dict[str, Any]]
"""By row, the new value of each column that changes."""


def overlaid(parent: Patch, overlay: dict[str, Any], **identity: Any) -> Patch:
    """Raises InputError for a mistake."""
    with reading("rules"):
        rules = parent.rules
        for key, value in table_in(overlay.get("rules", {}), "[rules]").items():
            with reading(key):
                rules = replace(rules, **checked_cells(rules, {key: value}))
    changes = {table: _changes(overlay, table, getattr(parent, table)) for table in (*NUMBERED, "spells", "production")}
    moves = {table: _moved_ids(table, getattr(parent, table), changes[table]) for table in NUMBERED}
    changes["units"] = _with_forms(parent, changes["units"])
    tables: dict[str, Any] = {
        table: _changed(getattr(parent, table), changes[table]) for table in (*NUMBERED, "spells")
    }
    production = {name: _repriced(recipe, parent.units, tables["units"]) for name, recipe in parent.production.items()}
    _check_production(production, changes["production"])
    weapons = dict(_weapons_by_key(parent))
    weapons = _changed(weapons, _changes(overlay, "weapons", weapons))
    effects = dict(parent.upgrade_effects)
    for effect in _added_effects(parent, overlay.get("upgrade_effects", [])):
        effects |= {upgrade: (*effects.get(upgrade, ()), effect) for upgrade in effect.upgrades}
    return Patch(
        **identity,
        **tables,
        rules=rules,
        production=_changed(production, changes["production"]),
        weapons={unit: tuple(row for row in weapons.values() if row.unit == unit) for unit in parent.weapons},
        upgrade_effects=effects,
        moved_ids=moves if any(moves.values()) else {},
    )


def _changes(overlay: dict[str, Any], table: str, rows: Mapping[str, Any]) -> Changes:
    changes: Changes = {}
    with reading(table):
        for typed, cells in table_in(overlay.get(table, {}), f"[{table}]").items():
            with reading(typed):
                name = typed if typed in rows else choose(f"row of {table}", typed, {key: key for key in rows})
                if name in changes:
                    raise InputError(f"{name} is given twice; keep one")
                changes[name] = checked_cells(rows[name], cells)
    return changes


def _changed(rows: Mapping[str, Any], changes: Changes) -> dict[str, Any]:
    return {name: replace(row, **changes[name]) if changes.get(name) else row for name, row in rows.items()}


def _moved_ids(table: str, rows: Mapping[str, Any], changes: Changes) -> dict[int, int]:
    """Takes the ids out of the changes. Each free id that is taken swaps with one that is left, so it can be undone."""
    wanted = {name: cells.pop("id") for name, cells in changes.items() if "id" in cells}
    holders = {row.id: name for name, row in rows.items() if name not in wanted}
    for name, new in wanted.items():
        with reading(name):
            if new and (other := holders.setdefault(new, name)) != name:
                raise InputError(f"{name} and {other} both have the id {new}; give one of them another")
            if table == "effects" and new > MOST_EFFECT_ID:
                raise InputError(f"`id` is {new}; give an effect up to {MOST_EFFECT_ID}")
    moves = {rows[name].id: new for name, new in wanted.items() if new != rows[name].id}
    return moves | dict(zip(sorted({*moves.values()} - {*moves}), sorted({*moves} - {*moves.values()}), strict=True))


def _with_forms(parent: Patch, changes: Changes) -> Changes:
    """A mode, such as a sieged tank, follows its unit wherever the two agreed. A cocoon follows its maker's supply."""
    forms = [(unit.name, unit.unit_alias, None) for unit in parent.units.values() if unit.unit_alias]
    cocoons = (recipe for recipe in parent.production.values() if recipe.cocoon and recipe.method is Method.MORPH)
    followed = dict(changes)
    for form, unit, only in (
        *forms,
        *((each.cocoon, each.makers[0], ("supply", "supply_provided")) for each in cocoons),
    ):
        agreed = {
            column: value
            for column, value in changes.get(unit, {}).items()
            if column in (only or [column])
            and getattr(parent.units[form], column) == getattr(parent.units[unit], column)
        }
        followed[form] = agreed | followed.get(form, {})
    return followed


def _repriced(recipe: Recipe, before: Mapping[str, UnitType], after: Mapping[str, UnitType]) -> Recipe:
    """As in the game, an order costs the product's value less that of what it uses up, and takes the product's time."""

    def rise(unit: str, column: str) -> Any:
        return getattr(after[unit], column) - getattr(before[unit], column)

    product, maker = recipe.product, before[recipe.makers[0]]
    cells = {}
    if _is_timed_by_product(recipe, before[product]):
        cells["loops"] = round(recipe.loops + rise(product, "build_loops"), 2)
    if recipe.method not in (Method.MODE, Method.MERGE):
        is_drone = recipe.method is Method.BUILD and maker.is_worker and maker.race is Race.ZERG
        for column in PRICE:
            is_used_up = recipe.method is Method.MORPH or (is_drone and column != "supply")
            price = (
                getattr(recipe, column) + recipe.count * rise(product, column) - is_used_up * rise(maker.name, column)
            )
            if price < min(0, getattr(recipe, column)):
                with reading(product if rise(product, column) else maker.name):
                    raise InputError(f"{product} has less `{column}` than its {maker.name}; give its whole value")
            cells[column] = price
    return replace(recipe, **cells) if any(getattr(recipe, key) != value for key, value in cells.items()) else recipe


def _is_timed_by_product(recipe: Recipe, product: UnitType) -> bool:
    return recipe.method not in (Method.WARP, Method.MODE) or recipe.ability == product.creation_ability


def _check_production(recipes: Mapping[str, Recipe], changes: Changes) -> None:
    """What `data` states of a unit is set in one place, so that it stays true."""
    for name, cells in changes.items():
        own = {Method.WARP: ("loops", "cooldown_loops"), Method.MODE: ("loops", "minerals", "vespene")}
        if stated := sorted(cells.keys() - own.get(recipes[name].method, ())):
            with reading(name):
                raise InputError(
                    f"`{stated[0]}` of {name} follows from its product; set {recipes[name].product} in [units]"
                )


def _weapons_by_key(parent: Patch) -> Iterator[tuple[str, WeaponData]]:
    """`Marine`, or `Queen_air` and `Queen_ground` for a unit that has two."""
    for unit, rows in parent.weapons.items():
        for row in rows:
            yield f"{unit}_{row.targets.name.lower()}" if len(rows) > 1 else unit, row


def _added_effects(parent: Patch, entries: object) -> Iterator[UpgradeEffect]:
    with reading("upgrade_effects"):
        for entry in entries if isinstance(entries, list) else [entries]:
            cells = by_key(table_in(entry, "[[upgrade_effects]]"), ("upgrades", "stat", "units", "add", "multiply"))
            with reading(stat := cells.pop("stat", "")):
                known = choose("stat", str(stat), {each.value: each for each in Stat})
            upgrades = _names("upgrade", cells.pop("upgrades", None), parent.upgrades)
            effect = UpgradeEffect(upgrades, known, _names("unit", cells.pop("units", None), parent.units))
            yield replace(effect, **checked_cells(effect, cells))


def _names(kind: str, typed: object, rows: Mapping[str, Any]) -> tuple[str, ...]:
    if not isinstance(typed, list) or not typed:
        raise InputError(f'an upgrade effect needs a list of {kind}s; write {kind}s = ["{next(iter(rows))}"]')
    names = []
    for name in typed:
        with reading(name):
            names.append(choose(kind, str(name), {key: key for key in rows}))
    return tuple(names)

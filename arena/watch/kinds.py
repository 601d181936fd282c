"""What each type of unit, effect and order is called, what it is worth, and how it is drawn."""

import re
from typing import Any

from s2clientprotocol import raw_pb2 as raw

from ...gamedata.abilities import ABILITIES, ABILITIES_BY_ID
from ...gamedata.display_names import display_name
from ...gamedata.production import RECIPES_BY_ABILITY, Method
from ...gamedata.units import UNITS, UnitType
from ...gamedata.upgrades import UPGRADES, UPGRADES_BY_ABILITY
from ...layers.kinds import KINDS
from ...simulator.maps.neutrals import neutral
from ...simulator.maps.picture import kind_of

FIRST_EFFECT = 60_000
"""Effects are numbered with the unit types, from here on."""
BLIP = 0
"""What a sensor tower shows has no type."""
SMALLEST_RADIUS = 0.25
LARGEST_RADIUS = 30
UNKNOWN_STRUCTURE_RADIUS = 1.3
DEFENCES = {"Bunker", "MissileTurret", "PlanetaryFortress", "PhotonCannon", "ShieldBattery"}
DEFENCES |= {"SpineCrawler", "SporeCrawler"}
VERBS = {
    Method.TRAIN: "Train",
    Method.LARVA: "Morph",
    Method.MORPH: "Morph",
    Method.BUILD: "Build",
    Method.ADDON: "Build",
    Method.WARP: "Warp in",
}
QUEUED = (Method.TRAIN, Method.LARVA, Method.MORPH)
"""What is made in the other ways stands on the map meanwhile."""
_RESEARCH = {upgrade.listed_ability: upgrade for upgrade in UPGRADES.values()} | UPGRADES_BY_ABILITY

Kind = dict[str, Any]


def unit_kind(unit_type: int, name: str, price: int | None, seen: raw.Unit) -> Kind:
    """A type that our tables lack is drawn by what the observation says of it. `price` is the recorded game's."""
    if unit_type == BLIP:
        return _kind("Radar blip", "ground", 0.5)
    known = UNITS.get(name)
    if known is None:
        is_large = seen.radius > UNKNOWN_STRUCTURE_RADIUS
        role = "air" if seen.is_flying else "structure" if is_large else "ground"
        return _kind(display_name(name), "obstacle" if seen.alliance == raw.Neutral else role, seen.radius)
    if not known.race:
        placed = neutral(known.name, seen.pos.x, seen.pos.y)
        cells = [[x - seen.pos.x, y - seen.pos.y] for x, y in placed.blocks]
        return _kind(display_name(name), kind_of(placed), known.radius) | {"cells": cells}
    is_loss = known.minerals > 0 and "temporary" not in known.traits
    return _kind(display_name(name), _role(known), known.footprint / 2 or known.radius) | {
        "family": family(name),
        "value": (price or known.minerals + known.vespene) * is_loss,
        "valueToBot": KINDS[name].value,
        "isArmy": KINDS[name].is_army or (known.supply > 0 and not known.is_worker),
        "isDefence": name in DEFENCES,
        "isBase": known.is_townhall,
    }


def effect_kind(effect: raw.Effect, name: str | None) -> Kind:
    return _kind(display_name(name) if name else f"Effect {effect.effect_id}", "effect", effect.radius)


def family(name: str) -> str:
    """What a type is counted as, whatever its mode."""
    return display_name((name in UNITS and UNITS[name].unit_alias) or name)


def order_kind(ability_id: int) -> Kind:
    """Its name, and what it `makes` in a queue, an egg or a cocoon."""
    if (ability := ABILITIES_BY_ID.get(ability_id)) is None:
        return {"name": f"Ability {ability_id}"}
    if upgrade := _RESEARCH.get(ability.name):
        return {"name": f"Research {display_name(upgrade.name)}", "makes": display_name(upgrade.name), "count": 1}
    if (recipe := RECIPES_BY_ABILITY.get(ability.name)) and recipe.method in VERBS:
        product = display_name(recipe.product)
        made = {"makes": product, "count": recipe.count} if recipe.method in QUEUED else {}
        return {"name": f"{VERBS[recipe.method]} {product}", **made}
    said = ABILITIES.get(ability.generic, ability).friendly_name
    return {"name": display_name(re.sub(r"^(Effect|Behavior|Harvest) |_\d$", "", said))}


def _role(known: UnitType) -> str:
    if known.is_structure:
        return "structure"
    if known.is_flying:
        return "air"
    return "ground" if known.supply and not known.is_worker else "civilian"


def _kind(name: str, role: str, radius: float) -> Kind:
    """A siege tank has the label `ST` where there is room."""
    words = name.partition(" (")[0].split()
    label = "".join(word[0] for word in words[:2]) if len(words) > 1 else name[:2]
    radius = min(LARGEST_RADIUS, max(SMALLEST_RADIUS, radius))
    return {"name": name, "family": name, "label": label, "role": role, "radius": radius, "value": 0}

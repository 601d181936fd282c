"""What each type of unit and effect is called, and how it is drawn."""

import re
from typing import Any

from s2clientprotocol import raw_pb2 as raw

from ...gamedata.units import UNITS, UnitType
from ...simulator.maps.neutrals import neutral
from ...simulator.maps.picture import kind_of

FIRST_EFFECT = 60_000
"""Effects are numbered with the unit types, from here on."""
BLIP = 0
"""What a sensor tower shows has no type."""
SMALLEST_RADIUS = 0.25
LARGEST_RADIUS = 30
UNKNOWN_STRUCTURE_RADIUS = 1.3

Kind = dict[str, Any]


def unit_kind(unit: raw.Unit, name: str) -> Kind:
    """A type that our tables lack is drawn by what the observation says of it."""
    if unit.unit_type == BLIP:
        return _kind("Radar blip", "ground", 0.5)
    known = UNITS.get(name)
    if known is None:
        is_large = unit.radius > UNKNOWN_STRUCTURE_RADIUS
        role = "air" if unit.is_flying else "structure" if is_large else "ground"
        return _kind(name, "obstacle" if unit.alliance == raw.Neutral else role, unit.radius)
    if not known.race:
        placed = neutral(known.name, unit.pos.x, unit.pos.y)
        cells = [[x - unit.pos.x, y - unit.pos.y] for x, y in placed.blocks]
        return _kind(known.name, kind_of(placed), known.radius) | {"cells": cells}
    is_loss = known.minerals > 0 and "temporary" not in known.traits
    roles = {"isArmy": known.supply > 0 and not known.is_worker, "isLoss": is_loss}
    return _kind(known.name, _role(known), known.footprint / 2 or known.radius) | roles


def effect_kind(effect: raw.Effect, name: str | None) -> Kind:
    return _kind(name or f"Effect {effect.effect_id}", "effect", effect.radius)


def _role(known: UnitType) -> str:
    if known.is_structure:
        return "structure"
    if known.is_flying:
        return "air"
    return "ground" if known.supply and not known.is_worker else "civilian"


def _kind(name: str, role: str, radius: float) -> Kind:
    """The API's `LurkerMPBurrowed` is named `Lurker Burrowed`, and has the label `LB` where there is room."""
    words = re.sub("(?<=[a-z])(?=[A-Z])", " ", name.replace("MP", "")).split()
    label = "".join(word[0] for word in words[:2]) if len(words) > 1 else name[:2]
    radius = min(LARGEST_RADIUS, max(SMALLEST_RADIUS, radius))
    return {"name": " ".join(words), "label": label, "role": role, "radius": radius}

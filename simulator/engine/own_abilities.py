"""Which of a unit type's own abilities a generic one stands for."""

import functools

from ...gamedata.abilities import ABILITIES, ABILITIES_BY_ID, UNIT_ABILITIES
from ...gamedata.units import UNITS_BY_ID
from ..state.unit import Order, SimUnit


@functools.cache
def own_ability(kind: str, generic: str) -> int:
    """The id under which a unit type has a generic ability, or 0."""
    ids = [ability.id for ability in UNIT_ABILITIES.get(kind, ()) if generic in (ability.generic, ability.name)]
    return max(ids, default=0)  # Of the two attacks that some have, the real one has the higher id.


@functools.cache
def meanings(type_id: int, ability_id: int) -> tuple[int, ...]:
    """The unit type's own abilities that a generic or specific one can stand for.

    Any burrow stands for its own, and so does any move: python-sc2 sends MOVE_MOVE to a battlecruiser too.
    """
    ability = ABILITIES_BY_ID[ability_id]
    name = ability.generic if ability.generic in ("BURROWDOWN", "BURROWUP", "MOVE") else ability.name
    own = UNIT_ABILITIES.get(UNITS_BY_ID[type_id].name, ())
    return tuple(sorted((other.id for other in own if name in (other.name, other.generic)), reverse=name == "ATTACK"))


def adapt(unit: SimUnit, order: Order) -> bool:
    """Give a waiting order the id that the unit's new form has for it. False if that form has no such ability."""
    if not order.ability:
        return True
    ability = ABILITIES_BY_ID[order.ability]
    own = meanings(unit.type_id, ability.id) or meanings(unit.type_id, ABILITIES.get(ability.generic, ability).id)
    if own:
        order.ability = own[0]
    return bool(own)

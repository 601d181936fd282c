"""Reading the enemy: rushes, air, cloak, and the size of an army that we have not seen."""

import numpy as np

from gamedata.clock import LOOPS_PER_SECOND
from gamedata.units import Race
from layers.geometry import within
from layers.unit import Unit, value
from layers.view import View

AIR_SIGNS = {"Spire", "Mutalisk", "BroodLord", "Stargate", "Oracle", "VoidRay", "Carrier", "Tempest"}
AIR_SIGNS |= {"Banshee", "Liberator", "FusionCore", "Battlecruiser"}
CLOAK_SIGNS = {"DarkShrine", "DarkTemplar", "Mothership", "Banshee", "Ghost", "LurkerDenMP", "LurkerMP"}

RUSH_ENDS_SECONDS = 300
EARLY_POOL_SECONDS = 38
"""A pool begun sooner is meant for an attack."""

USUAL_ARMY_VALUE = {120: 0, 180: 350, 240: 900, 360: 2200, 480: 4400, 600: 7000, 780: 10_000}
"""About what an army is worth at each second of a game without fights."""


def threats(view: View) -> set[str]:
    """Of `rush`, `air` and `cloak`, those that the view gives evidence of."""
    signs = {
        "rush": view.seconds < RUSH_ENDS_SECONDS and _is_rush(view),
        "air": bool(AIR_SIGNS & view.memory.enemy_kinds),
        "cloak": bool(CLOAK_SIGNS & view.memory.enemy_kinds) or any(unit.is_hidden for unit in view.dangers),
    }
    return {threat for threat, is_seen in signs.items() if is_seen}


def enemy_army_value(view: View) -> float:
    """What we know of, or if it is more, what a usual player has who has replaced half the losses that we saw."""
    usual = np.interp(view.seconds, list(USUAL_ARMY_VALUE), list(USUAL_ARMY_VALUE.values()))
    return max(value(view.enemy_army), float(usual) - view.memory.killed_value / 2)


def _is_rush(view: View) -> bool:
    structures, start = view.enemy_structures, view.memory.enemy_start
    pools = [unit for unit in structures if unit.kind.name == "SpawningPool"]
    attackers = [unit for unit in view.enemy_army if unit.kind.is_army]
    return (
        any(_begun_seconds(view, pool) < EARLY_POOL_SECONDS for pool in pools)
        or any(abs(unit.pos - view.terrain.home.pos) < abs(unit.pos - start.pos) for unit in structures)
        or len(view.worker_mob) >= 5
        or value(attackers) > max(1.5 * value(view.army), 3 * (view.seconds - 80), 100)
        or (all(base is start for base in view.enemy_bases) and _is_all_in_on_one_base(view))
    )


def _is_all_in_on_one_base(view: View) -> bool:
    """Many barracks or gateways, or none where they should be by now, or a late natural."""
    structures = view.enemy_structures
    producers = sum(unit.kind.name in ("Barracks", "Gateway", "WarpGate", "SpawningPool") for unit in structures)
    if producers >= 3:
        return view.seconds < 210
    has_built = any(not unit.kind.is_townhall for unit in structures)
    is_hiding_them = not producers and has_built and view.memory.enemy_race != Race.ZERG and 115 < view.seconds < 180
    return is_hiding_them or (has_built and _natural_is_late(view))


def _begun_seconds(view: View, structure: Unit) -> float:
    """The latest that it can have been begun."""
    return (view.loop - structure.proto.build_progress * structure.kind.type.build_loops) / LOOPS_PER_SECOND


def _natural_is_late(view: View) -> bool:
    natural = view.terrain.natural_of(view.memory.enemy_start)
    seen_at_seconds = view.seconds - view.seconds_unseen(natural.pos)
    due_seconds = 120 if view.memory.enemy_race == Race.ZERG else 160
    return seen_at_seconds > due_seconds and view.seconds < 200 and not within(view.enemy_structures, natural.pos, 4)

"""Reading the enemy: rushes, towers, air, cloak and raids."""

from ...gamedata.clock import LOOPS_PER_SECOND
from ...gamedata.units import Race
from ..curves import at
from ..geometry import near_any, within
from ..intel import CLOAK_SIGNS, FIRST_PRODUCERS, is_hiding_producers
from ..unit import Unit, value
from ..view import View

AIR_SIGNS = {"Spire", "Mutalisk", "BroodLord", "Stargate", "Oracle", "VoidRay", "Carrier", "Tempest"}
AIR_SIGNS |= {"Banshee", "Liberator", "FusionCore", "Battlecruiser"}
PROXIES = FIRST_PRODUCERS | {"Factory", "Starport", "RoboticsFacility", "Stargate", "Hatchery"}


TOWERS = {"PhotonCannon", "Bunker", "SpineCrawler", "ShieldBattery"}


def threats(view: View) -> set[str]:
    """Of `rush`, `towers`, `air`, `cloak` and `raids`, those that the view gives evidence of."""
    settings = view.settings.strategic
    signs = {
        "rush": view.seconds < settings.rush_ends_seconds and _is_rush(view),
        "towers": view.seconds < settings.towers_end_seconds and bool(_towers(view)),
        "air": not AIR_SIGNS.isdisjoint(view.memory.enemy_kinds),
        "cloak": bool(CLOAK_SIGNS & view.memory.enemy_kinds) or any(unit.is_hidden for unit in view.dangers),
        "raids": view.seconds > settings.rush_ends_seconds and any(_is_raid(view, group) for group in view.raids),
    }
    return {threat for threat, is_seen in signs.items() if is_seen}


def _towers(view: View) -> list[Unit]:
    """Those at our first two bases, finished or not."""
    towers = [unit for unit in view.enemy_structures if unit.kind.name in TOWERS]
    return near_any(towers, view.terrain.bases[:2], view.settings.strategic.tower_radius)


def _is_raid(view: View, group: list[Unit]) -> bool:
    fighters = [unit for unit in group if unit.kind.is_army and unit.kind.ground_range >= 0]
    least, most = view.settings.strategic.raid_values
    return least <= value(fighters) <= most and any(
        within(fighters, base.mineral_line, view.settings.strategic.raid_radius) for base in view.bases
    )


def _is_rush(view: View) -> bool:
    structures, start, settings = view.enemy_structures, view.memory.enemy_start, view.settings.strategic

    def is_on_our_half(unit: Unit) -> bool:
        return abs(unit.pos - view.terrain.home.pos) < 1.3 * abs(unit.pos - start.pos)

    pools = [unit for unit in structures if unit.kind.name == "SpawningPool"]
    army = [unit for unit in view.enemy_army if unit.kind.is_army]
    menace = sum(unit.kind.value * (1 if is_on_our_half(unit) else settings.army_at_home_weight) for unit in army)
    # A stolen geyser or a blocked base is no attack, and towers have an answer of their own.
    proxies = [unit for unit in structures if unit.kind.name in PROXIES and is_on_our_half(unit)]
    return (
        any(_begun_seconds(view, pool) < settings.early_pool_seconds for pool in pools)
        or bool(proxies)
        or len(view.worker_mob) >= settings.rush_workers
        or menace > max(settings.behind_factor * view.army_value, at(settings.early_army_value, view.seconds))
        or (all(base is start for base in view.enemy_bases) and _is_all_in_on_one_base(view))
    )


def _is_all_in_on_one_base(view: View) -> bool:
    """Many barracks or gateways, or none where they should be by now, or a late natural."""
    structures = view.enemy_structures
    if sum(unit.kind.name in FIRST_PRODUCERS for unit in structures) >= 3:
        return view.seconds < 210
    has_built = any(not unit.kind.is_townhall for unit in structures)
    return (view.seconds > 95 and is_hiding_producers(view)) or (has_built and _natural_is_late(view))


def _begun_seconds(view: View, structure: Unit) -> float:
    """The latest that it can have been begun."""
    return (view.loop - structure.proto.build_progress * structure.kind.type.build_loops) / LOOPS_PER_SECOND


def _natural_is_late(view: View) -> bool:
    natural = view.terrain.natural_of(view.memory.enemy_start)
    seen_at_seconds = view.seconds - view.seconds_unseen(natural.pos)
    due_seconds = 120 if view.memory.enemy_race == Race.ZERG else 160
    return seen_at_seconds > due_seconds and view.seconds < 230 and not within(view.enemy_structures, natural.pos, 4)

"""Who fights in each battle, where, and for how long: the facts of SMAC's maps."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ...common.immutable import Immutable
from ..maps.gamemap import GameMap
from ..state.unit import Point
from . import grounds

WEST, EAST = (9, 16), (23, 16)


class UnitCluster(NamedTuple):
    """Units that the map makes on one point, in this order."""

    point: Point
    counts: Mapping[str, int]


@dataclass(frozen=True)
class BattleSpec(Immutable):
    ground: GameMap
    episode_limit: int
    """In steps."""
    agents: tuple[UnitCluster, ...]
    enemies: tuple[UnitCluster, ...]
    enemy_goal: Point | None = None
    """Where the enemies attack-move to."""
    enemies_hunt: bool = False
    """They are told to attack the agents themselves."""


def _face_off(
    episode_limit: int, agents: Mapping[str, int], enemies: Mapping[str, int], ground: GameMap = grounds.LANE
) -> BattleSpec:
    return BattleSpec(ground, episode_limit, (UnitCluster(WEST, agents),), (UnitCluster(EAST, enemies),), WEST)


BATTLES = {
    "3m": _face_off(60, {"Marine": 3}, {"Marine": 3}),
    "8m": _face_off(120, {"Marine": 8}, {"Marine": 8}),
    "5m_vs_6m": _face_off(70, {"Marine": 5}, {"Marine": 6}),
    "10m_vs_11m": _face_off(150, {"Marine": 10}, {"Marine": 11}),
    "27m_vs_30m": _face_off(180, {"Marine": 27}, {"Marine": 30}),
    "2s3z": _face_off(120, {"Stalker": 2, "Zealot": 3}, {"Stalker": 2, "Zealot": 3}),
    "3s5z": _face_off(150, {"Stalker": 3, "Zealot": 5}, {"Stalker": 3, "Zealot": 5}),
    "3s5z_vs_3s6z": _face_off(170, {"Stalker": 3, "Zealot": 5}, {"Stalker": 3, "Zealot": 6}),
    "1c3s5z": _face_off(180, {"Colossus": 1, "Stalker": 3, "Zealot": 5}, {"Colossus": 1, "Stalker": 3, "Zealot": 5}),
    "MMM2": _face_off(180, {"Marine": 7, "Marauder": 2, "Medivac": 1}, {"Marine": 8, "Marauder": 3, "Medivac": 1}),
    "3s_vs_5z": _face_off(250, {"Stalker": 3}, {"Zealot": 5}, grounds.FIELD),
    "2s_vs_1sc": BattleSpec(
        grounds.ALCOVE,
        300,
        (UnitCluster((11.1208, 10.338), {"Stalker": 1}), UnitCluster((16.976, 10.3662), {"Stalker": 1})),
        (UnitCluster((14, 20), {"SpineCrawler": 1}),),
    ),
    "6h_vs_8z": BattleSpec(
        grounds.PIT,
        150,
        (UnitCluster((14.5998, 9.49), {"Hydralisk": 6}),),
        (UnitCluster((14.41, 16.7597), {"Zealot": 8}),),
        (14.5998, 9.49),
    ),
    "bane_vs_bane": BattleSpec(
        grounds.OCTAGON,
        200,
        (UnitCluster((16, 11), {"Zergling": 20}), UnitCluster((16, 8), {"Baneling": 4})),
        (UnitCluster((16, 21), {"Zergling": 20}), UnitCluster((16, 24), {"Baneling": 4})),
        (16, 8),
    ),
    "2c_vs_64zg": BattleSpec(
        grounds.PLATEAU,
        400,
        (UnitCluster((16, 16), {"Colossus": 2}),),
        (UnitCluster((16, 9), {"Zergling": 64}),),
        enemies_hunt=True,
    ),
    "corridor": BattleSpec(
        grounds.CORRIDOR,
        400,
        (UnitCluster((19.0397, 19.1198), {"Zealot": 6}),),
        (UnitCluster((27.91, 28.24), {"Zergling": 24}),),
        (4.47, 4.3298),
    ),
}

# SMAC runs on game version 4.10. These are the figures of its units that differ from the simulator's tables.
OLD_STATS: dict[str, dict[str, float]] = {"Colossus": {"health": 200, "shields": 150}}
OLD_WEAPONS: dict[str, dict[str, float]] = {"Baneling": {"damage": 20, "bonus": 15}, "Hydralisk": {"windup_loops": 4}}
AGENT_STATS: dict[str, dict[str, float]] = {
    "Hydralisk": {"health": 80},
    "Medivac": {"speed": 2.75 / 16, "acceleration": 2.3125 / 16**2, "always_threatens": True},
}
"""The maps define the agents' units themselves. A speed is in cells a loop."""

COOLDOWN_SCALES = {
    "Baneling": 1,
    "Colossus": 24,
    "Hydralisk": 10,
    "Marauder": 25,
    "Marine": 15,
    "Medivac": 200,
    "Stalker": 35,
    "Zealot": 22,
    "Zergling": 11,
}
"""What the global state divides an agent's weapon cooldown by, or a medivac's energy."""

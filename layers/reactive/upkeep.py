"""Upkeep that every race has."""

from ..geometry import within
from ..intel import is_hiding_producers, proxies, pulled_workers
from .scene import Scene

RALLIED = ("Barracks", "Factory", "Starport", "Gateway", "RoboticsFacility", "Stargate")


def set_rallies(scene: Scene) -> None:
    """A structure lets units out on the side of its rally, which keeps them inside a wall."""
    for structure in scene.named(*RALLIED):
        rallies = [complex(rally.point.x, rally.point.y) for rally in structure.proto.rally_targets]
        if structure.is_ready and not any(abs(rally - scene.goal.rally) < 3 for rally in rallies):
            scene.cast(structure, "RALLY_BUILDING", scene.goal.rally)


def cancel_natural(scene: Scene) -> None:
    """Against a rush that will come before there is an army, a second base is worth less than its price."""
    view, settings = scene.view, scene.settings.defence
    if "rush" not in scene.goal.threats or view.build_seconds > settings.cancel_natural_seconds:
        return
    if view.race.shares_larvae and not (pulled_workers(view) or proxies(view) or is_hiding_producers(view)):
        return  # A hatchery is a producer too.
    for base, townhall in view.bases.items():
        is_young = townhall.proto.build_progress < settings.cancel_natural_progress
        if is_young and base is not view.terrain.home and len(view.bases) > 1 and scene.untaken([townhall]):
            scene.cast(townhall, "CANCEL_BUILDINPROGRESS")


def cancel_doomed(scene: Scene) -> None:
    """Take back three quarters of the price of an unfinished structure that is about to be destroyed."""
    view = scene.view
    for structure in scene.untaken(view.structures) if view.intruders else ():
        progress = structure.proto.build_progress
        is_doomed = progress < 1 and structure.life_share < min(0.1, 0.3 * progress)
        if (
            is_doomed
            and "CANCEL_BUILDINPROGRESS" in structure.kind.abilities
            and within(view.dangers, structure.pos, 10)
        ):
            scene.cast(structure, "CANCEL_BUILDINPROGRESS")

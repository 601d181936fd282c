"""Protoss upkeep: chrono boost and warp gates."""

from ...gamedata.buffs import BUFFS
from ..goals import Stance
from .scene import Scene

CHRONO_ORDER = ("RoboticsBay", "TwilightCouncil", "Forge", "RoboticsFacility", "Stargate", "Nexus", "CyberneticsCore")
CHRONO_ORDER_IN_DANGER = ("RoboticsFacility", "Gateway", "CyberneticsCore")
CHRONO_ORDER_ALL_IN = ("CyberneticsCore", "TwilightCouncil", "RoboticsFacility", "Gateway", "Nexus")


def chrono_boost(scene: Scene) -> None:
    view = scene.view
    nexus = next((unit for unit in scene.named("Nexus") if unit.energy >= 50 and unit.is_ready), None)
    # Before the first pylon, faster probes would only reach the supply limit sooner.
    if nexus is None or "Pylon" not in view.tech:
        return
    order: tuple[str, ...] = CHRONO_ORDER_IN_DANGER if scene.goal.stance == Stance.DEFEND else CHRONO_ORDER
    if scene.goal.is_all_in:
        order = CHRONO_ORDER_ALL_IN
    for structure in view.named(*order):
        has_work = any(work.progress < 0.6 for work in structure.orders)
        if has_work and structure.is_working and not structure.has_buff(BUFFS["ChronoBoostEnergyCost"].id):
            scene.cast(nexus, "EFFECT_CHRONOBOOSTENERGYCOST", structure)
            return


def open_warp_gates(scene: Scene) -> None:
    if "WarpGateResearch" in scene.view.upgrades:
        for gateway in scene.named("Gateway"):
            if gateway.is_working and not gateway.orders:
                scene.cast(gateway, "MORPH_WARPGATE")

"""Protoss upkeep: chrono boost and warp gates."""

from ...gamedata.buffs import BUFFS
from ..goals import Stance
from .bank import Bank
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


def wants_warp_gates(scene: Scene) -> bool:
    """A game that leaves the morph to the player charges a price that its data omits, and has the quicker gateways."""
    return "WarpGateResearch" in scene.view.upgrades and scene.view.prices.warp_gates_open_themselves


def open_warp_gates(scene: Scene, bank: Bank) -> None:
    if not wants_warp_gates(scene):
        return
    recipe = scene.view.prices.warp_gate
    for gateway in scene.named("Gateway"):
        if gateway.is_working and not gateway.orders:
            if bank.loops_until(recipe):
                bank.reserve(recipe)
            elif scene.cast(gateway, recipe.ability):
                bank.pay(recipe)

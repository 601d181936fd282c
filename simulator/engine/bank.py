"""Minerals, gas and supply."""

import math

from ..state.stats import Stats
from .commands import Refusal, Result
from .player import Player

CANCEL_REFUND = 0.75
"""Of a structure, an add-on or a morph. Training and research are refunded in full."""


def afford(player: Player, minerals: float, vespene: float, supply: float = 0) -> Refusal:
    account = player.account
    if not account.free:
        if account.minerals < minerals:
            return Result.NotEnoughMinerals
        if account.vespene < vespene:
            return Result.NotEnoughVespene
    if supply > 0 and account.supply_used + supply > player.supply_cap and not account.ignores_supply:
        return Result.NotEnoughFood
    return None


def pay(player: Player, minerals: float, vespene: float) -> tuple[float, float]:
    """Returns what was taken from the bank."""
    if player.account.free:
        return 0, 0
    _spend(player, minerals, vespene)
    return minerals, vespene


def refund(player: Player, minerals: float, vespene: float, share: float = 1) -> None:
    _spend(player, -math.ceil(minerals * share), -math.ceil(vespene * share))


def _spend(player: Player, minerals: float, vespene: float) -> None:
    account = player.account
    account.minerals -= minerals
    account.vespene -= vespene
    account.spent_minerals += minerals
    account.spent_vespene += vespene


def count_value(player: Player, stats: Stats) -> None:
    """Score a unit or structure that has just been made."""
    account = player.account
    account.total_used_minerals[stats.category] += stats.minerals
    account.total_used_vespene[stats.category] += stats.vespene
    if stats.structure:
        account.total_value_structures += stats.minerals + stats.vespene
    else:
        account.total_value_units += stats.minerals + stats.vespene

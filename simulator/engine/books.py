"""What counts a player's units, kept in step as they come, change and go."""

import functools
from typing import TYPE_CHECKING

from ...gamedata.units import UNITS_BY_ID, UnitType
from ..state.unit import Unit
from . import bases, larvae, treasury

if TYPE_CHECKING:
    from .game import Game


def enlist(game: "Game", unit: Unit, anew: bool = True) -> None:
    """Enter it in its owner's books."""
    stats = unit.stats
    if player := game.players.get(unit.owner):
        player.units[unit.tag] = unit
        if stats.structure:
            player.structure_count += _prevents_defeat(unit.type)
            game.power.connect(unit)
        if unit.build_progress >= 1:
            count_finished(game, unit, anew)


def count_finished(game: "Game", unit: Unit, anew: bool = True) -> None:
    kind, stats = unit.type, unit.stats
    player = game.players.get(unit.owner)
    if player is None or unit.hallucination:
        return
    for name in _counts_as(kind.id):
        player.finished[name] += 1
    if anew:
        treasury.count_value(player, stats)
    if "power_source" in kind.traits:
        game.power.add(unit)
    if "creep_source" in kind.traits:
        game.creep.feed(unit, at_once=game.loop == 0)
    if kind.is_townhall:
        bases.on_townhalls_changed(game, player)
        larvae.tend(game, unit, newly_built=anew)


def discharge(game: "Game", unit: Unit, for_good: bool) -> None:
    """Take it out of its owner's books, to be entered again unless it goes `for_good`."""
    kind = unit.type
    player = game.players.get(unit.owner)
    if player is None:
        return
    del player.units[unit.tag]
    player.structure_count -= _prevents_defeat(kind)
    if unit.build_progress >= 1 and not unit.hallucination:
        for name in _counts_as(kind.id):
            player.finished[name] -= 1
    if "power_source" in kind.traits:
        game.power.remove(unit)
    if for_good and kind.is_townhall:
        bases.on_townhalls_changed(game, player)


def book_supply(game: "Game", unit: Unit, sign: int) -> None:
    account, stats = game.world.accounts[unit.owner], unit.stats
    account.supply_used += sign * stats.supply
    account.supply_provided += sign * stats.supply_provided


@functools.cache
def _counts_as(type_id: int) -> tuple[str, ...]:
    return UNITS_BY_ID[type_id].counts_as


def _prevents_defeat(kind: UnitType) -> bool:
    return kind.is_structure and kind.minerals > 0 and "temporary" not in kind.traits

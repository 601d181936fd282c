"""What the rest of the game does when a unit comes, changes or goes: counts, power, creep, larvae, cargo and spells."""

import functools

from ...gamedata.units import UNITS_BY_ID, UnitType
from ..state.codes import NEUTRAL, NOBODY, OWNERS
from ..state.unit import SimUnit
from . import bank, bases, larvae
from .action_context import ActionContext
from .commands import Aim
from .hooks import UnitHooks

DEATH_REVEAL_RADIUS = 3
DEATH_REVEAL_LOOPS = 64


class Lifecycle(UnitHooks):
    def __init__(self, game: ActionContext) -> None:
        self.game = game

    def count_in(self, unit: SimUnit, *, is_new: bool) -> None:
        if player := self.game.players.get(unit.owner):
            player.units[unit.tag] = unit
            if unit.stats.structure:
                player.structure_count += _prevents_defeat(unit.type)
                self.game.power.connect(unit)
            if unit.build_progress >= 1:
                self._count_finished(unit, is_new)

    def count_out(self, unit: SimUnit, *, for_good: bool) -> None:
        game, kind = self.game, unit.type
        player = game.players.get(unit.owner)
        if player is None:
            return
        del player.units[unit.tag]
        player.structure_count -= _prevents_defeat(kind)
        if unit.build_progress >= 1 and not unit.hallucination:
            for name in _counts_as(kind.id):
                player.finished[name] -= 1
        if "power_source" in kind.traits and game.power.remove(unit):
            game.after(1, game.construction.drop_unpowered_warp_ins)
        if for_good and kind.is_townhall:
            bases.on_townhalls_changed(game, player)

    def adjust(self, unit: SimUnit) -> None:
        self.game.spells.adjust(unit)

    def on_created(self, unit: SimUnit) -> None:
        self.game.spells.on_created(unit)

    def on_finished(self, unit: SimUnit) -> None:
        self._count_finished(unit, is_new=True)
        self.game.spells.on_finished(unit)

    def on_transformed(self, unit: SimUnit, aim: Aim) -> None:
        self.game.spells.on_transformed(unit, aim)

    def on_removed(self, unit: SimUnit, killer: SimUnit | None, died: bool) -> None:
        game = self.game
        if unit.stats.structure or unit.type.footprint:
            game.construction.on_removed(unit)
        if unit.stats.cargo_space or unit.container != NOBODY:
            game.cargo.on_removed(unit)
        if unit.type_id == larvae.LARVA.id and unit.partner != NOBODY:
            larvae.schedule(game, game.slots[unit.partner])
        game.spells.on_removed(unit, killer, died)
        if died and unit.owner != NEUTRAL:
            self._reveal_round(unit)

    def _reveal_round(self, dead: SimUnit) -> None:
        """The enemies that stood beside it stay listed for a while, though nothing sees them any more."""
        until = self.game.loop + DEATH_REVEAL_LOOPS
        for other in self.game.units_near(dead.position, DEATH_REVEAL_RADIUS):
            if other.owner == OWNERS - dead.owner and other.exposed[dead.owner]:
                other.lingers_until = until

    def _count_finished(self, unit: SimUnit, is_new: bool) -> None:
        game, kind = self.game, unit.type
        player = game.players.get(unit.owner)
        if player is None or unit.hallucination:
            return
        for name in _counts_as(kind.id):
            player.finished[name] += 1
        if is_new:
            bank.count_value(player, unit.stats)
        if "power_source" in kind.traits:
            game.power.add(unit)
        if "creep_source" in kind.traits:
            game.creep.feed(unit, at_once=game.loop == 0)
        if kind.is_townhall:
            bases.on_townhalls_changed(game, player)
            larvae.schedule(game, unit, newly_built=is_new)


@functools.cache
def _counts_as(type_id: int) -> tuple[str, ...]:
    return UNITS_BY_ID[type_id].counts_as


def _prevents_defeat(kind: UnitType) -> bool:
    return kind.is_structure and kind.minerals > 0 and "temporary" not in kind.traits

"""A behaviour of some types of unit that no table can express."""

from ..engine.commands import Aim
from ..state.unit import SimUnit
from .context import SpellContext


class UnitRule:
    """Hears the engine's hooks for the types in `units`, and ticks for those that it `watches`."""

    units: tuple[str, ...] = ()
    tick_loops = 4

    def __init__(self, context: SpellContext) -> None:
        self.context = context
        self.game, self.buffs, self.areas = context.game, context.buffs, context.areas
        self._watched: dict[int, None] = {}

    def watch(self, unit: SimUnit) -> None:
        """One timer serves all the watched, and none runs while there is nobody."""
        if not self._watched:
            self.game.after(self.tick_loops - self.game.loop % self.tick_loops, self._tick_all)
        self._watched[unit.tag] = None

    def _tick_all(self) -> None:
        gone = []
        for tag in list(self._watched):
            unit = self.game.find(tag)
            if unit is None or unit.type.name not in self.units or not self.watches(unit):
                gone.append(tag)
            elif unit.is_ready and not unit.hidden:
                self.tick(unit)
        for tag in gone:
            del self._watched[tag]
        if self._watched:
            self.game.after(self.tick_loops, self._tick_all)

    def has_upgrade(self, unit: SimUnit, upgrade: str) -> bool:
        return unit.owner in self.game.players and upgrade in self.game.players[unit.owner].upgrades

    def watches(self, unit: SimUnit) -> bool:
        """Asked whenever the unit's stats are reset, and before each tick."""
        return False

    def tick(self, unit: SimUnit) -> None: ...

    def adjust(self, unit: SimUnit) -> None: ...

    def on_finished(self, unit: SimUnit) -> None: ...

    def on_created(self, unit: SimUnit) -> None: ...

    def on_transformed(self, unit: SimUnit, aim: Aim) -> None: ...

    def on_removed(self, unit: SimUnit, killer: SimUnit | None) -> None: ...

    def on_hit(self, attacker: SimUnit, victim: SimUnit) -> None: ...

    def on_hurt(self, victim: SimUnit) -> None: ...

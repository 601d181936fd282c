"""A carrier's hangar. Its own weapon does no damage: each shot of it sends out the next interceptors."""

from dataclasses import dataclass, field

from ...gamedata.spells import SpellData
from ...gamedata.units import UNITS
from ..engine import orders
from ..engine.commands import Aim, Refusal, Result
from ..state.unit import SimUnit
from .cast import Cast
from .casting import Casting
from .context import SpellContext
from .geometry import gap

FIRST_INTERCEPTORS = 4
DOCKING_GAP = 1.0


@dataclass(slots=True)
class Hangar:
    tags: list[int] = field(default_factory=list)
    """Of its interceptors. The docked ones are hidden."""
    ordered: int = 0
    """Paid for and not finished, with the one being built."""
    target_tag: int = 0


class Interceptors(Cast):
    abilities = ("BUILD_INTERCEPTORS",)
    units = ("Carrier",)
    autocast_by_default = True
    tick_loops = 6
    """One is launched a tick."""

    def __init__(self, context: SpellContext, spell: SpellData) -> None:
        super().__init__(context, spell)
        self._hangars: dict[int, Hangar] = {}

    def on_created(self, unit: SimUnit) -> None:
        self._hangars[unit.tag] = Hangar()
        for _ in range(FIRST_INTERCEPTORS):
            self._add(unit)

    def on_removed(self, unit: SimUnit, killer: SimUnit | None) -> None:
        for interceptor in self._interceptors(self._hangars.pop(unit.tag)):
            self.game.roster.remove(interceptor)

    def check(self, caster: SimUnit, aim: Aim) -> Refusal:
        hangar = self._hangars[caster.tag]
        if len(self._interceptors(hangar)) + hangar.ordered >= self.spell.count:
            return Result.CantHoldAnyMoreAmmo
        return super().check(caster, aim)

    def cast(self, caster: SimUnit, aim: Aim) -> None:
        casting, hangar = self.begin(caster, aim), self._hangars[caster.tag]
        hangar.ordered += 1
        if hangar.ordered == 1:
            self.release(casting)

    def land(self, casting: Casting) -> None:
        if carrier := casting.caster:
            self._add(carrier)
            self._hangars[carrier.tag].ordered -= 1
            if self._hangars[carrier.tag].ordered:
                self.release(casting)

    def adjust(self, unit: SimUnit) -> None:
        unit.stats.weapons[0].notifies = True

    def on_hit(self, attacker: SimUnit, victim: SimUnit) -> None:
        if attacker.alive:
            self._hangars[attacker.tag].target_tag = victim.tag

    def watches(self, unit: SimUnit) -> bool:
        return unit.owner in self.game.players

    def tick(self, unit: SimUnit) -> None:
        if self.autocasts(unit) and not self.check(unit, None):
            self.cast(unit, None)
        hangar = self._hangars[unit.tag]
        target = self._target(unit, hangar)
        interceptors = self._interceptors(hangar)
        docked = [interceptor for interceptor in interceptors if interceptor.hidden]
        if target and docked:
            self.game.roster.teleport(docked[0], unit.position)
            docked[0].hidden = False
            self.buffs.remove(docked[0], "Docked")
        for interceptor in interceptors:
            if interceptor.owner != unit.owner:
                self.game.roster.change_owner(interceptor, unit.owner)
            if not interceptor.hidden:
                self._steer(interceptor, unit, target)

    def _target(self, carrier: SimUnit, hangar: Hangar) -> SimUnit | None:
        """What the carrier last fired on while that is within the leash, and after its death whatever else is."""
        if not hangar.target_tag or carrier.stats.stunned or not carrier.stats.weapon_count:
            return None
        target = self.game.find(hangar.target_tag)
        if not target or target.hidden or not target.exposed[carrier.owner] or gap(carrier, target) > self.spell.leash:
            target = next(iter(self.enemies_in_reach(carrier, self.spell.leash)), None)
        hangar.target_tag = target.tag if target else 0
        return target

    def _steer(self, interceptor: SimUnit, carrier: SimUnit, target: SimUnit | None) -> None:
        if target is None and gap(interceptor, carrier) <= DOCKING_GAP:
            self._dock(interceptor)
        elif not interceptor.order_count or interceptor.orders[0].target_tag != (target or carrier).tag:
            self.game.order(interceptor, "ATTACK_ATTACK" if target else "MOVE_MOVE", target or carrier)

    def _dock(self, interceptor: SimUnit) -> None:
        orders.clear(self.game, interceptor)
        interceptor.hidden = True
        self.buffs.add(interceptor, "Docked")

    def _add(self, carrier: SimUnit) -> None:
        if interceptor := self.game.roster.spawn(UNITS[self.spell.summons], carrier.owner, carrier.position):
            self._hangars[carrier.tag].tags.append(interceptor.tag)
            self._dock(interceptor)

    def _interceptors(self, hangar: Hangar) -> list[SimUnit]:
        interceptors = list(filter(None, map(self.game.find, hangar.tags)))
        hangar.tags = [interceptor.tag for interceptor in interceptors]
        return interceptors


CASTS = (Interceptors,)

"""Who is inside which transport, bunker, command center or nydus network."""

from ...gamedata.units import Attribute
from ..state.codes import MAX_PASSENGERS, NOBODY, Mobility
from ..state.unit import SimUnit
from . import orders, rallies
from .battlefield import Battlefield
from .commands import Refusal, Result

BUNKER_LARGEST_CARGO = 2
DROP_REACH = 1.0
"""How far from a flying transport the ground may be."""


def is_nydus(unit: SimUnit) -> bool:
    return unit.type.name.startswith("Nydus")


class Cargo:
    def __init__(self, game: Battlefield) -> None:
        self.game = game
        self._holds: dict[int, list[SimUnit]] = {}
        """By the carrier's tag. All of a player's nydus ends share one hold, under the player's number."""
        self.unloading: set[tuple[int, int]] = set()
        """The ability and the carrier's tag of each unloading that has a passenger to come."""

    def aboard(self, carrier: SimUnit) -> list[SimUnit]:
        return self._holds.get(self._key(carrier), [])

    def check(self, carrier: SimUnit, unit: SimUnit) -> Refusal:
        stats, kind = unit.stats, carrier.type
        if unit.owner != carrier.owner:
            return Result.CantLoadOtherPlayersUnits
        if not stats.cargo_size or stats.flying or stats.burrowed or unit.hidden or not unit.alive:
            return Result.CantLoadThatUnit
        if stats.speed == 0 or stats.stunned or orders.is_locked(unit):
            return Result.CantLoadImmobileUnits
        if kind.is_townhall and not stats.worker:
            return Result.CantLoadThatUnit
        infantry = stats.attributes & 1 << Attribute.BIOLOGICAL and stats.cargo_size <= BUNKER_LARGEST_CARGO
        if kind.name == "Bunker" and not infantry:
            return Result.CantLoadThatUnit
        if not carrier.is_ready or carrier.cargo_used + stats.cargo_size > carrier.stats.cargo_space:
            return Result.NotEnoughRoomToLoadUnit
        return None

    def load(self, carrier: SimUnit, unit: SimUnit) -> None:
        orders.clear(self.game, unit)
        unit.hidden, unit.container, unit.garrisoned = True, carrier.slot, carrier.type.name == "Bunker"
        unit.x, unit.y = carrier.position
        self._holds.setdefault(self._key(carrier), []).append(unit)
        self.game.roster.refresh(unit)
        self._show(carrier)

    def unload_next(self, carrier: SimUnit, index: int = 0) -> bool:
        """Put a passenger down, by default the first. Returns whether there was one, and ground to put it on."""
        ground, hold = self.game.ground, self.aboard(carrier)
        x, y = ground.free_spot(carrier.position, 0, Mobility.NARROW)
        if not hold or (carrier.stats.flying and max(abs(x - carrier.x), abs(y - carrier.y)) > DROP_REACH):
            return False
        unit = hold.pop(index)
        unit.hidden, unit.container, unit.garrisoned = False, NOBODY, False
        self.game.roster.refresh(unit)
        self.game.roster.teleport(unit, (x, y) if carrier.stats.flying else rallies.exit_point(carrier, unit.type))
        rallies.send(self.game, unit, carrier)
        self._show(carrier)
        return True

    def on_removed(self, unit: SimUnit) -> None:
        """Passengers leave a bunker or a landed command center alive, and die with anything else."""
        game = self.game
        if unit.container != NOBODY:
            carrier = game.slots[unit.container]
            if unit in self.aboard(carrier):
                self.aboard(carrier).remove(unit)
                self._show(carrier)
        elif is_nydus(unit) and (ends := self._ends(unit)):
            for passenger in self.aboard(unit):
                passenger.container = ends[0].slot
        else:
            while unit.stats.structure and not (unit.stats.flying or is_nydus(unit)) and self.unload_next(unit):
                pass
            killer = game.slots[unit.attacker] if unit.attacker != NOBODY else None
            for passenger in self._holds.pop(self._key(unit), ()):
                game.roster.kill(passenger, killer)

    def _key(self, carrier: SimUnit) -> int:
        return carrier.owner if is_nydus(carrier) else carrier.tag

    def _ends(self, nydus: SimUnit) -> list[SimUnit]:
        player = self.game.players.get(nydus.owner)
        return [unit for unit in player.units.values() if is_nydus(unit)] if player else []

    def _show(self, carrier: SimUnit) -> None:
        hold = self.aboard(carrier)
        for end in self._ends(carrier) if is_nydus(carrier) else [carrier]:
            end.cargo_used = sum(unit.stats.cargo_size for unit in hold)
            end.passenger_count = min(len(hold), MAX_PASSENGERS)
            for index, unit in enumerate(hold[:MAX_PASSENGERS]):
                end.passengers[index] = unit.slot

"""Transports that carry part of an attack past the enemy's wall, into its main."""

from ...layers.geometry import Point, nearest, within
from ...layers.reactive.scene import Scene
from ...layers.unit import Unit
from .build import Build
from .places import Places

DROP_ROLE = "drop"
FETCH_CELLS = 30
"""From how far a waiting transport calls its passengers."""

BAIL_OUT_LIFE = 0.4
BOOST_CELLS = 30
ESCORT_CELLS = 25


class Drops:
    """Medivacs load at home and stay to heal. Overlords are slow, so they lift their load over the main's cliff."""

    def __init__(self, build: Build) -> None:
        self._build = build
        self._outbound: set[int] = set()
        self.landed: set[int] = set()
        """Those that have been carried, and fight on their own in the main."""

    def command(self, scene: Scene, places: Places, units: list[Unit]) -> list[Unit]:
        """Returns the units that are neither transports nor boarding one."""
        build = self._build
        if not build.transport:
            return units
        is_overlord = build.transport == "OverlordTransport"
        pickup = places.ledge if is_overlord else places.front
        transports = scene.view.named(build.transport)
        if is_overlord:
            _morph_overlords(scene, build.transports, pickup)
        free = [unit for unit in units if unit not in transports]
        for transport in transports:
            self.landed.update(one.tag for one in transport.proto.passengers)
            escorted = [unit for unit in within(free, transport.pos, ESCORT_CELLS) if unit.tag in self.landed]
            if not transport.proto.passengers:
                self._outbound.discard(transport.tag)
            elif transport.proto.cargo_space_taken >= transport.kind.type.cargo_space:
                self._outbound.add(transport.tag)
            if transport.tag in self._outbound:
                _deliver(scene, transport, places.landing)
            elif escorted and not is_overlord:
                scene.commands.attack(transport, nearest(escorted, transport.pos).pos)
            elif abs(transport.pos - pickup) > 2:
                scene.commands.move(transport, pickup)
            else:
                boarding = self._board(scene, transport, free)
                free = [unit for unit in free if unit not in boarding]
        return free

    def _board(self, scene: Scene, transport: Unit, free: list[Unit]) -> list[Unit]:
        near = within(free, transport.pos, FETCH_CELLS)
        near = [unit for unit in near if unit.kind.name == self._build.passenger and unit.tag not in self.landed]
        room = transport.kind.type.cargo_space - transport.proto.cargo_space_taken
        boarding = sorted(near, key=lambda unit: abs(unit.pos - transport.pos))[:room]
        for unit in boarding:
            scene.commands.give(unit, "SMART", transport)
        return boarding


def _deliver(scene: Scene, transport: Unit, landing: Point) -> None:
    is_medivac, cells = transport.kind.name == "Medivac", abs(transport.pos - landing)
    if scene.view.terrain.can_walk(transport.pos) and (cells < 2 or transport.life_share < BAIL_OUT_LIFE):
        scene.cast(transport, "UNLOADALLAT_MEDIVAC" if is_medivac else "UNLOADALLAT_OVERLORD", transport)
    elif not (is_medivac and cells < BOOST_CELLS and scene.cast(transport, "EFFECT_MEDIVACIGNITEAFTERBURNERS")):
        scene.commands.move(transport, landing)


def _morph_overlords(scene: Scene, count: int, pickup: Point) -> None:
    """They set out at once, since their flight takes as long as the lair."""
    view = scene.view
    lack = count - len(view.named("OverlordTransport", "TransportOverlordCocoon"))
    price = view.prices["OverlordTransport"][0]
    can_morph = (
        view.tech.issuperset(price.requires) and view.minerals >= price.minerals and view.vespene >= price.vespene
    )
    for overlord in sorted(view.named("Overlord"), key=lambda unit: abs(unit.pos - pickup))[: max(0, lack)]:
        scene.roles.take(overlord, DROP_ROLE)
        if abs(overlord.pos - pickup) > 2:
            scene.commands.move(overlord, pickup)
        elif can_morph:
            scene.commands.give(overlord, price.ability)
            can_morph = False

"""Who fits into which transport."""

from .unit import Unit


def rides(units: list[Unit]) -> dict[int, Unit]:
    """By tag, the transport among the units that each walker among them is to board. Those with no room are left out.

    The largest are placed first, each in the nearest transport that has room.
    """
    room = {unit: unit.kind.type.cargo_space - unit.proto.cargo_space_taken for unit in units if unit.kind.is_transport}
    walkers = [unit for unit in units if unit.kind.type.cargo_size and unit.kind.speed and not unit.kind.is_flying]
    placed = {}
    for walker in sorted(walkers, key=lambda unit: (-unit.kind.type.cargo_size, unit.tag)):
        size = walker.kind.type.cargo_size
        if fitting := [transport for transport, free in room.items() if free >= size]:
            transport = placed[walker.tag] = min(fitting, key=lambda one: abs(one.pos - walker.pos))
            room[transport] -= size
    return placed

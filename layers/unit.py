"""A unit as one observation shows it."""

from collections.abc import Iterable, Sequence

from s2clientprotocol import raw_pb2

from ..common.immutable import Immutable
from .geometry import Point
from .kinds import UNKNOWN, UnitKind

HIDDEN, VISIBLE, CLOAKED = raw_pb2.Hidden, raw_pb2.Visible, raw_pb2.Cloaked


class Unit(Immutable):
    """What every step needs is copied from the message. The rest is read when asked for."""

    __slots__ = ("kind", "pos", "proto", "seen_loop", "tag")

    def __init__(self, proto: raw_pb2.Unit, kind: UnitKind, seen_loop: int) -> None:
        pos = proto.pos
        self.proto = proto
        """The API's own message, for fields such as `health`, `shield` and `facing`."""
        self.kind = kind
        """Its type, with the `name`, ranges, speed and value."""
        self.tag: int = proto.tag
        """The game's id for it, which python-sc2 uses too."""
        self.pos: Point = complex(pos.x, pos.y)
        """Its place as a complex number, x + yj, so that `abs(a.pos - b.pos)` is a distance."""
        self.seen_loop = seen_loop
        """The loop of the observation that showed it."""

    def __repr__(self) -> str:
        return f"{self.kind.name}({self.pos.real:.1f}, {self.pos.imag:.1f})"

    @property
    def is_ready(self) -> bool:
        """Whether it is finished. An undetected enemy reports no progress, and counts as finished."""
        return self.proto.build_progress >= 1 or self.is_hidden

    @property
    def loops_until_ready(self) -> float:
        """How long it still has to build or warp in."""
        return (1 - self.proto.build_progress) * self.kind.type.build_loops

    @property
    def is_hidden(self) -> bool:
        """Cloaked or burrowed, and not detected."""
        return self.proto.display_type == HIDDEN or self.proto.cloak == CLOAKED

    @property
    def is_cloaked(self) -> bool:
        """Cloaked or burrowed, so that it can be attacked only while a detector is near."""
        return self.is_hidden or self.proto.is_burrowed or self.proto.cloak == raw_pb2.CloakedDetected

    @property
    def is_visible(self) -> bool:
        """In sight and detected, so that it can be attacked."""
        return self.proto.display_type == VISIBLE and self.proto.cloak != CLOAKED

    @property
    def is_working(self) -> bool:
        """Finished, and powered if it needs power. An enemy in the fog is taken to be powered."""
        needs_power = "needs_power" in self.kind.type.traits and self.is_visible
        return self.is_ready and (not needs_power or self.proto.is_powered)

    @property
    def life(self) -> float:
        """Health and shields. Full for a unit whose vitals the game withholds."""
        return self.proto.health + self.proto.shield or self.kind.type.health + self.kind.type.shields

    @property
    def life_share(self) -> float:
        """Its health and shields as a share of the most that it can have, from 0 to 1."""
        proto = self.proto
        most = proto.health_max + proto.shield_max
        return (proto.health + proto.shield or self.life) / most if most else 1.0

    @property
    def energy(self) -> float:
        """0 for a unit that has none."""
        return self.proto.energy

    @property
    def cooldown_loops(self) -> float:
        """Until its weapon is ready. The game tells this only of our own units."""
        return self.proto.weapon_cooldown

    @property
    def orders(self) -> Sequence[raw_pb2.UnitOrder]:
        """Its queue of orders. The game tells this only of our own units."""
        return self.proto.orders

    @property
    def current_order(self) -> raw_pb2.UnitOrder | None:
        """In the real game, a dug-in unit keeps the order that dug it in ahead of its attack."""
        orders = self.proto.orders
        return orders[-1 if self.kind.is_army and not self.kind.speed else 0] if orders else None

    def is_doing(self, ability: str) -> bool:
        """Whether it has an order of the ability, which goes by python-sc2's name, such as `"ATTACK"`."""
        wanted = self.kind.abilities.get(ability)
        orders = self.proto.orders
        return bool(orders) and wanted in [order.ability_id for order in orders]

    def has_buff(self, *buffs: int) -> bool:
        """Whether it has any of the buffs with these ids, such as `BuffId.STIMPACK.value`."""
        worn = self.proto.buff_ids
        return bool(worn) and not set(buffs).isdisjoint(worn)

    def passenger(self, inside: raw_pb2.PassengerUnit, kinds: dict[int, UnitKind]) -> "Unit":
        """One of the units that it carries."""
        stated = {field.name: figure for field, figure in inside.ListFields()}
        proto = raw_pb2.Unit(pos=self.proto.pos, alliance=self.proto.alliance, build_progress=1, **stated)
        return Unit(proto, kinds.get(inside.unit_type, UNKNOWN), self.seen_loop)

    def range_against(self, other: "Unit") -> float:
        """Negative when it cannot hit the other."""
        if "tall" in other.kind.type.traits:
            return max(self.kind.air_range, self.kind.ground_range)
        return self.kind.air_range if other.kind.is_flying else self.kind.ground_range


class FoggedUnit(Unit):
    """An enemy that the game shows in the fog or on high ground, mostly for having fired. It cannot be targeted."""

    __slots__ = ()

    @property
    def is_visible(self) -> bool:
        return False

    @property
    def is_ready(self) -> bool:
        return not self.kind.is_structure or self.proto.build_progress >= 1


def gap(unit: Unit, other: Unit) -> float:
    """Between their edges, as ranges are."""
    return abs(unit.pos - other.pos) - unit.kind.type.radius - other.kind.type.radius


def value(units: Iterable[Unit]) -> float:
    return sum([unit.kind.value for unit in units])


def supply(units: Iterable[Unit]) -> float:
    return sum([unit.kind.type.supply for unit in units])

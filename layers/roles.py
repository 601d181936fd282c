"""Who commands each of our units: one registry that the three layers and the user's own code share."""

from collections import defaultdict
from collections.abc import Iterable
from enum import StrEnum
from typing import Protocol

from .unit import Unit


class Role(StrEnum):
    """CARL's own roles."""

    MINERALS = "minerals"
    GAS = "gas"
    SQUAD = "squad"
    GUARD = "guard"
    """Meets a raid, so that the squads need not turn for it."""
    CLEARER = "clearer"
    """Clears whatever denies one of our next bases."""
    HUNTER = "hunter"
    """Goes for a last structure that walkers cannot reach."""
    EXPLORER = "explorer"
    """Away from its squad on a mission to scout or to search."""
    OPERATION = "operation"
    """Held by an operation until that ends, and lent to no job."""
    UPKEEP = "upkeep"
    """Structures, larvae, queens and overlords."""

    # Jobs, for which a unit is borrowed from one of the roles above.
    BUILDER = "builder"
    REPAIRER = "repairer"
    WORKER_SCOUT = "worker scout"
    WORKER_DEFENCE = "worker defence"
    WORKER_STACK = "worker stack"
    SCOUT_FOLLOWER = "scout follower"
    HOME_SCOUT = "home scout"
    PICKET = "picket"
    DOOR_KEEPER = "door keeper"
    BUNKER_CREW = "bunker crew"
    ROCK_BREAKER = "rock breaker"
    FREEING_SUPPLY = "freeing supply"


LENDERS = frozenset(
    (Role.MINERALS, Role.GAS, Role.SQUAD, Role.GUARD, Role.CLEARER, Role.HUNTER, Role.EXPLORER, Role.UPKEEP)
)
NOT_JOBS = LENDERS | {Role.OPERATION}


class Tagged(Protocol):
    """A `Unit` of CARL's or of python-sc2's."""

    @property
    def tag(self) -> int: ...


class Roles:
    """A unit has one role. It keeps that while it is out of sight, as in a transport or a gas building."""

    def __init__(self) -> None:
        self.taken: dict[int, str] = {}
        """By tag, the role of each unit that the user has taken."""
        self.busy: set[int] = set()
        """The units that are taken or have a job, and so neither mine nor follow a mission."""
        self.on_operation: dict[int, int] = {}
        """By tag, the id of the squad of each unit that an operation holds."""
        self._own: dict[int, Unit] = {}
        self._roles: dict[int, Role] = {}
        self._members: dict[Role, dict[int, None]] = defaultdict(dict)
        """In the order in which they joined."""
        self._squad_ids: dict[int, int] = {}

    def take(self, unit: Tagged | int, role: str = "user") -> None:
        """CARL gives the unit no more commands until it is released. The role is any name of your own."""
        tag = tag_of(unit)
        self.unassign(tag)
        self.taken[tag] = str(role)
        self.busy.add(tag)

    def release(self, unit: Tagged | int) -> None:
        """Give a unit that was taken back to CARL."""
        if self.taken.pop(tag := tag_of(unit), None) is not None:
            self.busy.discard(tag)

    def of(self, unit: Tagged | int) -> str | None:
        """None for a unit that is not ours or is dead, and for a new fighter until the squads next form."""
        tag = tag_of(unit)
        if (role := self.taken.get(tag, self._roles.get(tag))) is not None or tag not in self._own:
            return role
        kind = self._own[tag].kind
        return Role.MINERALS if kind.is_worker else None if kind.is_army else Role.UPKEEP

    def squad_of(self, unit: Tagged | int) -> int | None:
        """The `id` of its squad."""
        return self._squad_ids.get(tag := tag_of(unit)) or self.on_operation.get(tag)

    def units(self, role: str) -> list[Unit]:
        """Those in sight that have one of your roles, or a `Role` of CARL's."""
        own = self._own
        if not isinstance(role, Role):
            return [own[tag] for tag, held in self.taken.items() if held == role and tag in own]
        if role in (Role.MINERALS, Role.UPKEEP):
            return [unit for tag, unit in own.items() if self.of(tag) is role]
        return [own[tag] for tag in self._members[role] if tag in own]

    def update(self, own: dict[int, Unit], dead: Iterable[int]) -> None:
        self._own = own
        for tag in dead:
            self.release(tag)
            self.unassign(tag)

    def tags(self, role: Role) -> list[int]:
        """Of those that were assigned the role, in sight or not."""
        return list(self._members[role])

    def has(self, tag: int, role: Role) -> bool:
        return self._roles.get(tag) is role

    def assign(self, tag: int, role: Role) -> None:
        """How CARL gives a role. A unit that the user has taken stays the user's."""
        if self._roles.get(tag) is not role and tag not in self.taken:
            self.unassign(tag)
            self._roles[tag], self._members[role][tag] = role, None
            if role not in NOT_JOBS:
                self.busy.add(tag)

    def unassign(self, tag: int) -> None:
        if (role := self._roles.pop(tag, None)) is not None:
            del self._members[role][tag]
            self._squad_ids.pop(tag, None)
            self.on_operation.pop(tag, None)
            self.busy.discard(tag)

    def reassign(self, role: Role, tags: Iterable[int]) -> None:
        """Make these the only units with the role."""
        members, wanted = self._members[role], dict.fromkeys(tags)
        if members.keys() != wanted.keys():
            for tag in [tag for tag in members if tag not in wanted]:
                self.unassign(tag)
            for tag in [tag for tag in wanted if tag not in members]:
                self.assign(tag, role)

    def dismiss(self, role: Role) -> list[Unit]:
        """Take the role from all that have it, and say which of them are in sight."""
        if not self._members[role]:
            return []
        dismissed = self.units(role)
        self.reassign(role, ())
        return dismissed

    def form_squads(self, squad_ids: dict[int, int]) -> None:
        """By tag, the squad of every unit that is in one."""
        self.reassign(Role.SQUAD, squad_ids)
        self._squad_ids = {tag: squad for tag, squad in squad_ids.items() if tag not in self.taken}

    def form_operations(self, squad_ids: dict[int, int]) -> None:
        """The same for the units that operations hold."""
        self.reassign(Role.OPERATION, squad_ids)
        self.on_operation = {tag: squad for tag, squad in squad_ids.items() if tag not in self.taken}

    def is_idle_transport(self, unit: Unit) -> bool:
        """One that belongs in no squad, as an overlord does not, and that nobody is using."""
        return unit.kind.is_transport and self.of(unit) is Role.UPKEEP


def tag_of(unit: Tagged | int) -> int:
    return int(getattr(unit, "tag", unit))  # type: ignore[arg-type]
